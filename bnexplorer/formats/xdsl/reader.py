"""Reading XDSL."""

import math
import re
from itertools import accumulate, zip_longest

import numpy as np

from bnexplorer.formats.reading.builder import AGRUM_ORDER, Builder, unsupported
from bnexplorer.formats.reading.family import Declaration, EntryOrder, ParsedFamily
from bnexplorer.formats.reading.markup import Element, XmlFile, root_tag
from bnexplorer.formats.reading.numbers import UNSIGNED, parse_count, parse_number, parse_numbers
from bnexplorer.formats.writing.text import unicode_identifier
from bnexplorer.formats.xdsl.conventions import (
    ROLES,
    SAMPLES,
    STATE_CODE,
    from_prose,
    strength_order,
)
from bnexplorer.formats.xdsl.drawings import Drawings
from bnexplorer.model import (
    DiagnosticRole,
    Domain,
    Equation,
    FormatError,
    Intervals,
    Kind,
    Labels,
    LaggedParent,
    Network,
    NoisyGate,
    Numbers,
    WeightedSum,
)
from bnexplorer.model.annotation import Properties
from bnexplorer.model.domain import LABELS

_KINDS = {"decision": Kind.DECISION, "utility": Kind.UTILITY, "mau": Kind.UTILITY}
_CODE = re.compile(r"F\d+")
_TERM = re.compile(rf"(^[-+]?|[-+])(?:({UNSIGNED})\*)?([^\W\d]\w*)(?:\*({UNSIGNED}))?")


def recognise(text: str) -> bool:
    return root_tag(text) == "smile"


def read(text: str) -> Network:
    return _XdslReader(text).read()


class _XdslReader:
    def __init__(self, text: str) -> None:
        source = XmlFile(text)
        self.root, self.builder = source.root, Builder(source)
        self.genie = self.root.first("extensions/genie")
        self.order = EntryOrder.PARENTS_THEN_CHILD
        self.anchors: set[str] = set()

    def read(self) -> Network:
        root, builder = self.root, self.builder
        self._read_header()
        elements = root.all("nodes/*")
        for element in elements:
            self._declare(element)
        Drawings(self.genie, builder)
        for element in elements:
            parents = element.text("parents").split()
            self._read_local(element, builder.family(element.attribute("id"), parents))
        self._read_transitions(root.first("dynamic"))
        self._read_costs()
        for number, case in enumerate(root.all("cases/case"), 1):
            findings = dict(map(self._finding, case.all("evidence")))
            builder.add_case(case.attribute("name") or f"Case {number}", findings)
        return builder.build()

    def _read_header(self) -> None:
        root, genie, builder = self.root, self.genie, self.builder
        builder.name = genie.attribute("name") if genie.tag else root.attribute("id")
        builder.description = from_prose(genie.text("comment"))
        builder.annotate(properties=_properties(root.first("properties")))
        usual_id = unicode_identifier(builder.name or "Network")
        root.expect(version="1.0", id=usual_id, numsamples=SAMPLES, discsamples=SAMPLES)
        genie.expect(version="1.0", faultnameformat="nodestate")
        genie.skip("plate")  # It is drawn anew around the temporal nodes.
        if genie.attribute("app").startswith("aGrUM"):
            self.order = EntryOrder.REVERSED_PARENTS_THEN_CHILD
            builder.repairs.append(AGRUM_ORDER)

    def _declare(self, element: Element) -> None:
        name, timing = element.attribute("id"), element.attribute("dynamic")
        is_equation = element.tag == "equation"
        states = element.all("discretization/interval" if is_equation else "state")
        domain = _equation_domain(element) if is_equation else _domain(element)
        ids = [state.attribute("label" if is_equation else "id") for state in states]
        if isinstance(domain, Labels):
            names = [given or f"State{number}" for number, given in enumerate(ids)]
        else:
            domain.check(name, len(states) or 1)
            names = [given or plain for given, plain in zip_longest(ids, domain.state_names())]
        kind = _KINDS.get(element.tag, Kind.CHANCE)
        variable = Declaration(name, names, kind=kind, domain=domain, temporal=timing == "plate")
        self.builder.declare(variable)
        if timing == "anchor":
            self.anchors.add(name)
        role = ROLES.get(element.attribute("diagtype"), DiagnosticRole.AUXILIARY)
        element.expect(ranked="false" if role is DiagnosticRole.AUXILIARY else "true")
        labels, faulty, properties = [], [], list(_properties(element))
        for each, state in zip(names, states, strict=False):
            if is_code := _CODE.fullmatch(label := state.attribute("label")):
                properties.append((STATE_CODE + each, label))
            labels.append("" if is_code or label == each else label)
            if state.attribute("fault") == "true":
                faulty.append(each)
        variable.annotate(
            role=role,
            faulty_states=tuple(faulty),
            state_labels=tuple(labels) if any(labels) else (),
            properties=tuple(properties),
        )

    def _read_local(self, element: Element, family: ParsedFamily) -> None:
        name = family.child.name
        match element.tag:
            case "cpt":
                family.set_table(element.numbers("probabilities"), self.order)
            case "utility":
                family.set_table(element.numbers("utilities"), self.order)
            case "deterministic":
                family.set_function(element.text("resultingstates").split())
            case "noisymax":
                self._read_noisy_max(element, family)
            case "mau":
                family.set(WeightedSum(_weights(element, family)))
            case "equation" if not family.lags:
                defined, _, expression = element.text("definition").partition("=")
                if defined.strip() != name:
                    raise FormatError(f"The equation of {name!r} must start with '{name}='.")
                arguments = tuple(parent.name for parent in family.parents)
                rejects = self.root.attribute("rejectoutliers") == "true"
                family.set(Equation(expression.strip(), arguments, rejects))
            case "decision":
                pass
            case other:
                raise unsupported(name, f"a {other!r} node", "change it to a table in GeNIe")

    def _read_noisy_max(self, element: Element, family: ParsedFamily) -> None:
        name, sizes = family.child.name, family.sizes
        parameters = family.sized("noisy-MAX", element.numbers("parameters"), sum(sizes) + 1)
        rows = parameters.reshape(sum(sizes) + 1, -1)
        strengths = list(map(parse_count, element.text("strengths").split()))
        strengths = strengths or [state for size in sizes for state in range(size)]
        links = []
        for parent, size, end in zip(family.parents, sizes, accumulate(sizes), strict=True):
            states = strengths[end - size : end]
            if sorted(states) != list(range(size)) or len(strengths) != sum(sizes):
                raise FormatError(
                    f"The strengths of {name!r} do not order the states of {parent.name!r}."
                )
            links.append(rows[end - size + np.argsort(states)])
        family.set_gate("max", links, rows[-1], strongest_first=True)
        assert isinstance(family.local, NoisyGate)
        if strengths != [state for link in family.local.links for state in strength_order(link)]:
            self.builder.omissions.append("the order of the parents' states in noisy-MAX nodes")

    def _read_transitions(self, dynamic: Element) -> None:
        """A table of order k has the ordinary parents, then those of each lag from 1 to k."""
        builder = self.builder
        builder.slices = max(1, parse_count(dynamic.attribute("numslices", "10")))
        latest: dict[str, ParsedFamily] = {}
        ordered = [(parse_count(each.attribute("order")), each) for each in dynamic.all("*")]
        for lag, element in sorted(ordered, key=lambda pair: pair[0]):
            name = builder.variable(element.attribute("id")).name
            before = latest.get(name, builder.families[name])
            parents = [each for each in before.lagged_parents if each.name not in self.anchors]
            parents += [LaggedParent(each, lag) for each in element.text("parents").split()]
            if lag == max([1, *(parent.lag for parent in parents)]):
                latest[name] = builder.transition(name, parents)
                self._read_local(element, latest[name])
                continue
            # GeNIe has a table for every order up to the highest, with or without an arc.
            self._read_local(element, same := builder.subfamily(name, [p.name for p in parents]))
            if same.local != before.local:
                raise FormatError(f"The table of order {lag} of {name!r} has no arc of that order.")
        for name, family in builder.families.items():
            anchored = any(parent.name in self.anchors for parent in family.parents)
            if anchored and family.child.temporal and name not in latest:
                raise FormatError(f"{name!r} has an anchor for a parent, but no table without it.")

    def _read_costs(self) -> None:
        for element in self.root.all("observationcost/node"):
            variable = self.builder.variable(element.attribute("id"))
            costs = element.numbers("cost")
            if len(set(costs.tolist())) == 1 and 0 <= costs[0] < math.inf:
                variable.annotate(cost=float(costs[0]))
            else:
                self.builder.omissions.append(f"the conditional cost of {variable.name!r}")

    def _finding(self, evidence: Element) -> tuple[str, str]:
        name, state = evidence.attribute("node"), evidence.attribute("state")
        if number := evidence.attribute("slice"):
            name = f"{name}[{number}]"
        return name, state


def _properties(element: Element) -> Properties:
    return tuple((each.attribute("id"), each.text()) for each in element.all("property"))


def _domain(element: Element) -> Domain:
    if edges := element.text("intervals"):
        return Intervals(tuple(parse_numbers(edges).tolist()))
    values = element.text("pointvalues")
    return Numbers(tuple(parse_numbers(values).tolist())) if values else LABELS


def _equation_domain(element: Element) -> Intervals:
    definition = element.first("definition")
    lower = parse_number(definition.attribute("lower") or "-inf")
    upper = parse_number(definition.attribute("upper") or "inf")
    ends = [
        parse_number(each.attribute("upper")) for each in element.all("discretization/interval")
    ]
    if not ends:
        return Intervals.within(lower, upper)
    return Intervals((lower, *ends))


def _weights(element: Element, family: ParsedFamily) -> tuple[float, ...]:
    """Those of a multi-attribute utility, which lists them or has a linear expression."""
    name, advice = family.child.name, "make it a weighted sum of utilities in GeNIe"
    if any(parent.kind is not Kind.UTILITY for parent in family.parents):
        raise unsupported(name, "a utility whose weights depend on another node", advice)
    if not (expression := "".join(element.text("expression").split()).rpartition("=")[2]):
        return tuple(element.numbers("weights").tolist())
    weights = dict.fromkeys((parent.name for parent in family.parents), 0.0)
    terms = _TERM.findall(expression)
    if _TERM.sub("", expression) or any(term[2] not in weights for term in terms):
        raise unsupported(name, "a utility that is not linear in its parents", advice)
    for sign, before, parent, after in terms:
        weights[parent] += float(sign + (before or "1")) * float(after or "1")
    return tuple(weights.values())
