"""What the writers share: fitting a network to what a format can hold, and saying what is lost."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, product

from bnexplorer.model import Case, Evidence, FormatError, Network, Node
from bnexplorer.model.progress import checkpoint


@dataclass(frozen=True)
class Capacity:
    """What a format can hold. Each function of text gives the nearest text that it can."""

    format_name: str
    holds_case: Callable[[Case], bool]
    variable_name: Callable[[str], str] = str
    state_name: Callable[[str], str] = str
    prose: Callable[[str], str] = str

    def losses(self, network: Network) -> list[str]:
        fitted = self.fit(network)
        pairs = list(zip(network.nodes, fitted.nodes, strict=True))
        variables = [(old.name, new.name) for old, new in pairs]
        states = [each for old, new in pairs for each in zip(old.states, new.states, strict=True)]
        prose = [network.name, network.description]
        prose += [text for node in network.nodes for text in (node.title, node.description)]
        found = [
            f"{self.format_name} cannot hold some {kind} names, which change: {listing(changes)}."
            for kind, names in (("variable", variables), ("state", states))
            if (changes := [f"{old!r} to {new!r}" for old, new in names if old != new])
        ]
        if any(self.prose(text).strip() != text.strip() for text in prose):
            found.append(f"{self.format_name} cannot hold the control characters in the text.")
        if cases := [repr(case.name) for case in network.cases if not self.holds_case(case)]:
            found.append(f"{self.format_name} cannot hold these cases: {listing(cases)}.")
        return found

    def fit(self, network: Network) -> Network:
        """The network as the format can hold it. Raises if a probability would change."""
        if not network.nodes:
            raise FormatError(f"{self.format_name} cannot hold a network with no variables.")
        if network.evidence_carriers:
            raise FormatError(
                f"{self.format_name} cannot hold tables with evidence built in, such as that of "
                f"{network.variables[min(network.evidence_carriers)]!r}; save as UAI instead."
            )
        names = _renaming(network.variables, self.variable_name)
        states = {node.name: _renaming(node.states, self.state_name) for node in network.nodes}
        nodes = [
            replace(
                node,
                name=names[node.name],
                states=tuple(states[node.name].values()),
                parents=tuple(names[parent] for parent in node.parents),
                title=self.prose(
                    node.title or (node.name if names[node.name] != node.name else "")
                ),
                description=self.prose(node.description),
            )
            for node in network.nodes
        ]
        cases = [
            Case(
                self.prose(case.name),
                Evidence(
                    (names[v], states[v][state]) for v, state in case.evidence.observed.items()
                ),
            )
            for case in filter(self.holds_case, network.cases)
        ]
        name, description = self.prose(network.name), self.prose(network.description)
        return Network(nodes, name=name, description=description, cases=cases)


def only_observations(case: Case) -> bool:
    return 0 < len(case.evidence.observed) == len(case.evidence)


def identifier(name: str) -> str:
    """The nearest name of ASCII letters, digits and underscores that starts with a letter."""
    name = re.sub(r"\W", "_", name, flags=re.ASCII)
    return name if name[:1].isalpha() else f"x{name}"


def listing(items: Iterable[str]) -> str:
    """The first few distinct items."""
    distinct = list(dict.fromkeys(items))
    more = f" and {len(distinct) - 3:,} more" if len(distinct) > 3 else ""
    return ", ".join(distinct[:3]) + more


def row_texts(node: Node, separator: str = " ") -> Iterator[str]:
    """Each row, in the fewest digits that read back as the same numbers."""
    checkpoint()
    return (separator.join(map(repr, row.tolist())) for row in node.table)


def row_keys(network: Network, node: Node, spell: Callable[[str], str]) -> Iterator[str]:
    return map(", ".join, product(*(map(spell, network.states(name)) for name in node.parents)))


def document(lines: Iterable[str]) -> str:
    return "\n".join(lines) + "\n"


def _renaming(names: Sequence[str], nearest: Callable[[str], str]) -> dict[str, str]:
    """Distinct new names. One that the format can hold never changes."""
    taken = {name for name in names if nearest(name) == name}
    suffixes = count(2)
    renaming = {}
    for name in names:
        new = stem = nearest(name) or "x"
        while new != name and new in taken:
            new = f"{stem}_{next(suffixes)}"
        taken.add(new)
        renaming[name] = new
    return renaming
