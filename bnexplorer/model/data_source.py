"""Which file a network's data is in, how to read it, and how to learn from it and test on it."""

import math
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path, PureWindowsPath

from msgspec import structs

from bnexplorer.model.errors import BNExplorerError, UnknownName
from bnexplorer.model.value import Value

Arc = tuple[str, str]
"""A parent and its child."""

METHODS = ("search", "naive-bayes", "tan")
DEFAULT_PRIOR = 0.5
"""Jeffreys' prior."""
FEW_CASES = 5
"""A row with fewer cases behind it than this says more about the prior than about the data."""


class ColumnUse(StrEnum):
    VARIABLE = "variable"
    NEW = "new"
    """When arcs are learned, it makes a variable of its own, even if it names the network's."""
    COUNTS = "counts"
    """How many cases each row stands for."""
    IGNORED = "ignored"


class ColumnMatch(Value, frozen=True):
    """How to read one column, where its title and cells do not say it themselves."""

    column: str
    use: ColumnUse = ColumnUse.VARIABLE
    variable: str = ""
    """If empty, the variable that the column's title names."""
    values: tuple[tuple[str, str], ...] = ()
    """Pairs of a cell's text and what to read in its place. An empty text is a missing value."""
    cuts: tuple[float, ...] = ()
    """For a numeric column that makes a new variable, the edges between its intervals."""


def check_seed(seed: int) -> None:
    if seed < 0:
        raise BNExplorerError("The seed cannot be below 0.")


class TableSettings(Value, frozen=True, kw_only=True):
    """How to learn the tables."""

    prior: float | None = None
    """Cases added to every entry: by default half of one, or none if there is a `weight`."""
    weight: float = 0
    """How many cases each row of the present tables is worth."""
    keep: tuple[str, ...] = ()
    """The variables whose tables are left alone."""
    iterations: int = 500
    """The most that EM may take."""
    seed: int = 0

    def __post_init__(self) -> None:
        if not (0 <= self.pseudocount < math.inf and 0 <= self.weight < math.inf):
            raise BNExplorerError("The prior and the weight must be numbers of 0 or more.")
        check_seed(self.seed)

    @property
    def pseudocount(self) -> float:
        return self.prior if self.prior is not None else 0 if self.weight else DEFAULT_PRIOR


class StructureSettings(Value, frozen=True, kw_only=True):
    """How to learn the arcs."""

    method: str = "search"
    score: str = "bic"
    equivalent_sample_size: float = 1
    """For BDeu."""
    target: str = ""
    """The class, for naive Bayes and TAN."""
    required: tuple[Arc, ...] = ()
    forbidden: tuple[Arc, ...] = ()
    tiers: tuple[tuple[str, ...], ...] = ()
    """No arc goes from a later tier to an earlier one. A variable in no tier is free."""
    max_parents: int | None = None
    effort: int = 1
    """How many times the search shakes up each part of its best graph."""
    seed: int = 0

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise UnknownName.among(f"There is no method {self.method!r}", self.method, METHODS)
        if self.method != "search" and not self.target:
            raise BNExplorerError("Naive Bayes and TAN need a target: the variable to predict.")
        if not 0 < self.equivalent_sample_size < math.inf:
            raise BNExplorerError("The equivalent sample size must be above 0.")
        if min(self.max_parents or 0, self.effort) < 0:
            raise BNExplorerError("The limit on parents and the effort cannot be below 0.")
        check_seed(self.seed)

    @property
    def is_constrained(self) -> bool:
        return bool(self.required or self.forbidden or self.tiers) or self.max_parents is not None


class ValidationSettings(Value, frozen=True, kw_only=True):
    targets: tuple[str, ...]
    folds: int = 0
    """With none, the network is tested as it is."""
    arcs: bool = False
    """Whether each fold learns the arcs as well as the tables."""
    path: str = ""
    """A file of held-out cases, to test on in place of the data."""
    worksheet: str = ""
    """The sheet that holds them: in that file, or else in the data's own workbook."""


class DataSource(Value, frozen=True):
    """A workspace's file of cases, and how to read it, learn from it and validate on it."""

    path: str
    worksheet: str = ""
    matches: tuple[ColumnMatch, ...] = ()
    structure: StructureSettings | None = None
    """How the arcs were last learned, if they were."""
    tables: TableSettings = TableSettings()
    validation: ValidationSettings | None = None
    """The last test, which a report repeats."""

    @property
    def tested(self) -> "DataSource":
        """The cases that the validation is on, which are read with the same matches."""
        test = self.validation
        if test is None or not (test.path or test.worksheet):
            return self
        return structs.replace(self, path=test.path or self.path, worksheet=test.worksheet)

    def renamed(self, new_name: Callable[[str], str]) -> "DataSource":
        """With other names for the variables."""

        def each(names: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(map(new_name, names))

        def ends(arcs: tuple[Arc, ...]) -> tuple[Arc, ...]:
            return tuple((new_name(parent), new_name(child)) for parent, child in arcs)

        arcs, test = self.structure, self.validation
        return structs.replace(
            self,
            matches=tuple(structs.replace(m, variable=new_name(m.variable)) for m in self.matches),
            structure=arcs
            and structs.replace(
                arcs,
                target=new_name(arcs.target),
                required=ends(arcs.required),
                forbidden=ends(arcs.forbidden),
                tiers=tuple(map(each, arcs.tiers)),
            ),
            tables=structs.replace(self.tables, keep=each(self.tables.keep)),
            validation=test and structs.replace(test, targets=each(test.targets)),
        )

    def describe(self) -> str:
        sheet = f", on the worksheet {self.worksheet!r}" if self.worksheet else ""
        return f"The cases are in {Path(self.path).name}{sheet}."

    def found_beside(self, workspace: Path | None) -> "DataSource":
        """A workspace that has been moved, perhaps to another system, finds its data beside it."""
        if workspace is None or Path(self.path).exists():
            return self
        beside = workspace.resolve().parent / PureWindowsPath(self.path).name
        return structs.replace(self, path=str(beside)) if beside.is_file() else self
