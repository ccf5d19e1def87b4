<x:XMLBIF version="0.5" xmlns:x="urn:example"><x:network><x:variables>
<x:variable name="rain" type="DiscreteProbabilistic" xPos="10" yPos="20">
  <x:state name="yes"/><x:state name="no"/>
</x:variable>
<x:variable name="sun" type="DiscreteProbabilistic" xPos="200" yPos="20">
  <x:state name="low"/><x:state name="mid"/><x:state name="high"/>
</x:variable>
<x:variable name="grass" type="DiscreteProbabilistic" xPos="100" yPos="120">
  <x:description>Wet grass</x:description><x:state name="wet"/><x:state name="dry"/>
</x:variable>
</x:variables><x:conditionalDistributionSet>
<x:conditionalDistribution><x:owner name="rain"/>
  <x:parents></x:parents>
  <x:CPT>
    <x:dependentParentIndex index="0">0.2</x:dependentParentIndex>
    <x:dependentParentIndex index="1">0.8</x:dependentParentIndex>
  </x:CPT>
</x:conditionalDistribution>
<x:conditionalDistribution><x:owner name="sun"/>
  <x:parents></x:parents>
  <x:CPT>
    <x:dependentParentIndex index="0">0.5</x:dependentParentIndex>
    <x:dependentParentIndex index="1">0.3</x:dependentParentIndex>
    <x:dependentParentIndex index="2">0.2</x:dependentParentIndex>
  </x:CPT>
</x:conditionalDistribution>
<x:conditionalDistribution><x:owner name="grass"/>
  <x:parents><x:parent index="1" name="sun"/><x:parent index="0" name="rain"/></x:parents>
  <x:CPT>
    <x:dependentParentIndex index="0">0.9</x:dependentParentIndex>
    <x:dependentParentIndex index="1">0.1</x:dependentParentIndex>
    <x:dependentParentIndex index="2">0.3</x:dependentParentIndex>
    <x:dependentParentIndex index="3">0.7</x:dependentParentIndex>
    <x:dependentParentIndex index="4">0.8</x:dependentParentIndex>
    <x:dependentParentIndex index="5">0.2</x:dependentParentIndex>
    <x:dependentParentIndex index="6">0.25</x:dependentParentIndex>
    <x:dependentParentIndex index="7">0.75</x:dependentParentIndex>
    <x:dependentParentIndex index="8">0.6</x:dependentParentIndex>
    <x:dependentParentIndex index="9">0.4</x:dependentParentIndex>
    <x:dependentParentIndex index="10">0.05</x:dependentParentIndex>
    <x:dependentParentIndex index="11">0.95</x:dependentParentIndex>
  </x:CPT>
</x:conditionalDistribution>
</x:conditionalDistributionSet></x:network></x:XMLBIF>
