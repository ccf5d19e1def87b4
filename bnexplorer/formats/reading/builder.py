"""The one place where what a reader found is checked, repaired and made into a network."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from bnexplorer.formats.limits import MAX_STATES, MAX_UNFINISHED_ROWS
from bnexplorer.formats.reading.family import Declaration, EntryCount, ParsedFamily
from bnexplorer.formats.reading.numbers import excerpt
from bnexplorer.formats.reading.reachability import reachable_rows
from bnexplorer.formats.reading.rows import CheckedRows, RowSums, check_gate, check_rows
from bnexplorer.formats.reading.source import ParsedFile
from bnexplorer.model import (
    CPT,
    BNExplorerError,
    Case,
    Domain,
    Evidence,
    Finding,
    FormatError,
    InvalidNetwork,
    Kind,
    LaggedParent,
    Local,
    Network,
    NetworkAnnotation,
    Node,
    NoisyGate,
    Transition,
)
from bnexplorer.model.editing import choose_intervals
from bnexplorer.model.local.decision import UTILITY_STATES
from bnexplorer.model.progress import checkpoint

STORED_EVIDENCE = "Stored evidence"
AGRUM_ORDER = (
    "aGrUM wrote this file, and lists rows in another order than the format defines; "
    "the tables were read as aGrUM reads them."
)

Drafts = dict[str, dict[int, tuple[float, ...]]]


class FaultyRows(FormatError):
    """A file's structure is sound, but some rows of its tables are wrong or missing."""

    def __init__(self, message: str, unfinished: tuple[Network, Drafts] | None = None) -> None:
        super().__init__(message)
        self.unfinished = unfinished
        """The network with those rows uniform, and what the file has in them."""


def unsupported(name: str, kind: str, advice: str) -> FormatError:
    return FormatError(f"{name!r} is {kind}, which BN Explorer cannot read; {advice}.")


class Builder:
    """A reader declares the variables, fills in a `family` for each, and calls `build`."""

    def __init__(self, source: ParsedFile, row_sums: RowSums = RowSums.ONE) -> None:
        self.name = ""
        self.description = ""
        self.annotation = NetworkAnnotation()
        self.slices = 10
        self.row_sums = row_sums
        self.repairs: list[str] = []
        self.omissions: list[str] = []
        """What was read but has no place in the model. The source knows what was never read."""
        self.variables: dict[str, Declaration] = {}
        self.families: dict[str, ParsedFamily] = {}
        self._transitions: dict[str, list[ParsedFamily]] = {}
        self.impossible_utilities: dict[ParsedFamily, tuple[NDArray[np.bool_], str]] = {}
        """The rows that a file gives no utility for, and the number that they have been given."""
        self._source = source
        self._cases: list[Case] = []
        self._stored = EntryCount()
        self._numbered_states = 0
        self._faulty: dict[ParsedFamily, CheckedRows] = {}

    def declare(self, variable: Declaration) -> Declaration:
        if variable.name in self.variables:
            raise FormatError(f"Two variables are named {variable.name!r}.")
        if variable.kind is Kind.UTILITY:
            variable.states = UTILITY_STATES
        if not variable.states:
            raise FormatError(f"{variable.name!r} has no states.")
        self.variables[variable.name] = variable
        return variable

    def quantify(self, variable: Declaration, domain: Domain) -> None:
        """Give its states their numbers, unless those are of a kind that the model cannot hold."""
        try:
            domain.check(variable.name, len(variable.states))
            variable.domain = domain
        except InvalidNetwork:  # Such as Netica's falling edges and infinite values.
            self.omissions.append(f"the numbers that the states of {variable.name!r} stand for")

    def numbered_states(self, count: int, prefix: str = "") -> list[str]:
        """Names for states of which the file gives only the number."""
        self._numbered_states += count
        if self._numbered_states > MAX_STATES:
            raise FormatError(f"The variables have more than the limit of {MAX_STATES:,} states.")
        return [f"{prefix}{index}" for index in range(count)]

    def variable(self, name: str) -> Declaration:
        if name not in self.variables:
            raise FormatError(f"A table mentions {excerpt(name)}, which is not a variable.")
        return self.variables[name]

    def names_in(self, words: list[str]) -> list[str]:
        """The variables in a list of words, from a file that does not quote names with spaces."""
        if all(map(self.variables.__contains__, words)):
            return words
        spelled = {tuple(name.split()): name for name in self.variables}
        readings: dict[int, list[str]] = {0: []}
        longest = max(map(len, spelled), default=1)
        for end in range(1, len(words) + 1):
            for start in range(max(0, end - longest), end):
                if start in readings and (name := spelled.get(tuple(words[start:end]))):
                    readings.setdefault(end, [*readings[start], name])
        return readings.get(len(words), words)

    def family(self, child: str, parents: Iterable[str]) -> ParsedFamily:
        """For the child's distribution; in a dynamic network, for that of slice 0."""
        family = self.subfamily(child, parents)
        if self.families.setdefault(child, family) is not family:
            raise FormatError(f"{child!r} has two tables.")
        checkpoint("Reading tables", len(self.families) / len(self.variables))
        return family

    def transition(self, child: str, parents: Sequence[LaggedParent]) -> ParsedFamily:
        """For the child's distribution in later time slices. Call it in order of rising lags."""
        family = self.subfamily(child, [parent.name for parent in parents])
        family.lags = [parent.lag for parent in parents]
        self._transitions.setdefault(child, []).append(family)
        return family

    def subfamily(self, child: str, parents: Iterable[str]) -> ParsedFamily:
        """One that is no part of the network, such as a branch of a tree."""
        members = list(map(self.variable, parents))
        return ParsedFamily(self.variable(child), members, self._stored, self._source.bookmark())

    def leave_unfilled(self, family: ParsedFamily, where: str = "") -> None:
        """Make up the numbers that the file does not give, and say so."""
        family.set_unfilled()
        result = "0" if family.child.kind is Kind.UTILITY else "uniform"
        self.repairs.append(f"{family.child.name!r} has no numbers{where}, so it is {result}.")

    def one_line(self, title: str) -> str:
        """Line breaks in a title only fit it to another tool's boxes."""
        if "\n" not in title:
            return title
        self.omissions.append("the line breaks in titles")
        return " ".join(title.split())

    def annotate(self, **fields: object) -> None:
        self.annotation = structs.replace(self.annotation, **fields)

    def add_case(self, name: str, findings: Mapping[str, Finding | str]) -> None:
        if findings:
            self._cases.append(Case(name, Evidence(findings)))

    def build(self) -> Network:
        """Raises `FaultyRows` if nothing else is wrong, and otherwise a plain `FormatError`."""
        if not self.variables:
            raise FormatError("The file declares no variables.")
        nodes = list(map(self._node, self.variables.values()))
        self.omissions += self._source.unread()
        network = Network(
            nodes,
            name=self.name,
            description=self.description,
            annotation=self.annotation,
            slices=self.slices,
            repairs=self.repairs,
            omissions=dict.fromkeys(self.omissions),
        )
        network, noted = choose_intervals(network), len(self.omissions)
        fault, drafts = self._unfinished_rows(network)
        self._check_impossible_utilities(network)
        network = network.revised(cases=[c for c in self._cases if self._fits(c, network)])
        if len(self.omissions) > noted:
            omissions = tuple(dict.fromkeys(self.omissions))
            network = replace(network, repairs=tuple(self.repairs), omissions=omissions)
        if fault:
            raise FaultyRows(fault, (network, drafts))
        return network

    def _node(self, variable: Declaration) -> Node:
        checkpoint()
        name = variable.name
        if name not in self.families and variable.kind is not Kind.DECISION:
            raise FormatError(f"{name!r} has no table.")
        family = self.families.get(name) or self.family(name, [])
        transitions = [
            Transition(tuple(later.lagged_parents), self._checked(later)[0])
            for later in self._transitions.get(name, ())
        ]
        # For a node with only longer lags, GeNIe's first transition repeats slice 0.
        if transitions[1:] and transitions[0] == Transition(
            tuple(family.lagged_parents), family.local
        ):
            del transitions[0]

        def node(local: Local, carries_evidence: bool = False) -> Node:
            return Node(
                name,
                variable.states,
                _names(family),
                local=local,
                domain=variable.domain,
                title=variable.title if variable.title != name else "",
                description=variable.description,
                position=variable.position,
                annotation=variable.annotation,
                carries_evidence=carries_evidence,
                temporal=variable.temporal,
                transitions=transitions,
            )

        if isinstance(family.local, CPT):
            with suppress(InvalidNetwork):  # Most tables need no other check than the model's own.
                return node(family.local)
        return node(*self._checked(family))

    def _checked(self, family: ParsedFamily) -> tuple[Local, bool]:
        """The distribution with valid rows, and whether it carries evidence."""
        local, child = family.local, family.child
        if local.kind is not child.kind:
            raise FormatError(f"{family.place()}The table of {child.name!r} does not fit its kind.")
        if isinstance(local, NoisyGate):
            return check_gate(family, local, self.repairs), False
        if not isinstance(local, CPT):
            return local, False
        checked = check_rows(child.name, local.table, self.row_sums, self.repairs)
        if checked.faulty.any():
            self._faulty[family] = checked
        # A blank row that cannot occur now may be reached by an intervention or after an edit.
        unfilled = local.unfilled or bool(checked.blank.any())
        return CPT(checked.table, unfilled), checked.carries_evidence

    def _unfinished_rows(self, network: Network) -> tuple[str, Drafts]:
        """The first fault in a row that matters, and the entries of all such rows."""
        first, drafts, count = "", Drafts(), 0
        for family, checked in self._faulty.items():
            faulty, name = checked.faulty, family.child.name
            if checked.blank.any():
                faulty = faulty & (~checked.blank | reachable_rows(network, _names(family)))
            if not (rows := np.flatnonzero(faulty)).size:
                self.omissions.append(f"which rows of {name!r} cannot occur")
                continue
            row, count = int(rows[0]), count + len(rows)
            fault = f"The {family.row_label(row)} of {name!r} {checked.fault(row)}."
            first = first or family.place() + family.faults.get(row, fault)
            if count > MAX_UNFINISHED_ROWS or family is not self.families[name]:
                raise FormatError(first)
            entries = np.nan_to_num(checked.original[rows], posinf=0, neginf=0)
            drafts[name] = dict(zip(rows.tolist(), map(tuple, entries.tolist()), strict=True))
        return first, drafts

    def _check_impossible_utilities(self, network: Network) -> None:
        for family, (rows, worth) in self.impossible_utilities.items():
            name = family.child.name
            self.omissions.append(f"which rows of {name!r} cannot occur")
            if (rows & reachable_rows(network, _names(family))).any():
                self.repairs.append(
                    f"Some rows of {network.node(name).label!r} are marked impossible, but can "
                    f"occur. They are given a utility of {worth}."
                )

    def _fits(self, case: Case, network: Network) -> bool:
        try:
            network.check(case.evidence)
        except BNExplorerError as error:
            self.repairs.append(f"The case {case.name!r} was left out. {error}")
            self.omissions.append(f"the case {case.name!r}")
            return False
        return True


def _names(family: ParsedFamily) -> list[str]:
    return [parent.name for parent in family.parents]
