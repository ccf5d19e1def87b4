"""Exercises: a question with its answers hidden, marked by the engines, and then the working."""

from abc import ABC, abstractmethod
from collections.abc import Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from bnexplorer.graphs.clique_tree import clique_name
from bnexplorer.inference.core.steps import count_operations
from bnexplorer.inference.ctp import Port
from bnexplorer.inference.ve import Elimination
from bnexplorer.model import BNExplorerError
from bnexplorer.model.display import format_count, format_probability
from bnexplorer.model.lesson import ExerciseKind
from bnexplorer.teaching import typed
from bnexplorer.teaching.elimination import EliminationWalk, heuristic_plans
from bnexplorer.teaching.frames import (
    Caption,
    Frame,
    Listing,
    NetworkPicture,
    Picture,
    PortState,
    TreePicture,
)
from bnexplorer.teaching.independence import TRAILS, VERDICT, SeparationWalk
from bnexplorer.teaching.notation import (
    Term,
    counted,
    listed,
    port_name,
    probability_of,
)
from bnexplorer.teaching.propagation import PropagationWalk
from bnexplorer.teaching.pruning import PruningWalk
from bnexplorer.teaching.tables import FactorTables
from bnexplorer.teaching.walk import EarlierQuery, Moment, Walk, WalkContext

QUESTION, SOLUTION = "Question", "Solution"
_PLAIN = NetworkPicture(observable=False)


class UnfitExercise(BNExplorerError):
    """The scene gives this kind of exercise nothing to ask."""


class Marking(NamedTuple):
    correct: bool
    comment: str = ""


class Exercise(ABC):
    question: str
    solution: str
    working: Walk
    chapters: tuple[str, ...] = ()
    """The working starts at the first of these that it has, or else at its own start."""
    picture: Picture = _PLAIN
    solved_picture: Picture | None = None
    """For the solution, if the question's picture will not do."""
    tables: Sequence[Term] = ()
    """Those that the question needs."""

    def __init__(self, context: WalkContext) -> None:
        self._context, self._notation = context, context.notation
        self._x = context.target
        self._target = self._notation.label(self._x)

    @abstractmethod
    def mark(self, attempt: str) -> Marking:
        """Raises a `BNExplorerError` if the attempt cannot be read."""


class WhichArePruned(Exercise):
    chapters = ("The ancestral set",)

    def __init__(self, context: WalkContext) -> None:
        super().__init__(context)
        self.working = walk = PruningWalk(context)
        found = walk.found
        self._pruned = found.barren | found.separated
        self.question = (
            f"We want {self._target}{context.given}. Which variables are pruned, as barren or as "
            f"m-separated?{' An observed one does not count.' * bool(found.observed)}"
        )
        barren, separated = (
            ", ".join(self._notation.labels(names)) or "none"
            for names in (found.barren, found.separated)
        )
        self.solution = f"Barren: {barren}. M-separated: {separated}."
        self.solved_picture = replace(_PLAIN, barren=found.barren, separated=found.separated)

    def mark(self, attempt: str) -> Marking:
        named = set(typed.read_variables(self._context.model, attempt))
        return _compare(self._notation.labels(named - self._pruned), self._pruned - named, "pruned")


class AreTheyIndependent(Exercise):
    chapters = (TRAILS, VERDICT)

    def __init__(self, context: WalkContext) -> None:
        super().__init__(context)
        self.working = walk = SeparationWalk(context)
        self._independent, y = walk.independent, walk.subject or ""
        pair = f"{self._target} and {self._notation.label(y)}"
        self.question = f"Does the graph make {pair} independent{context.given}?"
        self.solution = (
            "Yes: they are d-separated." if walk.independent else "No: an open trail joins them."
        )
        ends = frozenset([y, context.network.variables[self._x]])
        self.picture = replace(_PLAIN, lit=ends, focus=ends)

    def mark(self, attempt: str) -> Marking:
        correct = typed.read_yes_or_no(attempt) == self._independent
        return Marking(correct, "" if correct else "Check each trail, and each collider on it.")


class WhatIsThePosterior(Exercise):
    def __init__(self, context: WalkContext) -> None:
        super().__init__(context)
        self.working = walk = EliminationWalk(context, context.first)
        notation, node = self._notation, context.network.nodes[self._x]
        self._probability = float(FactorTables(context).posterior(walk.plan.result)[0])
        asked = probability_of(f"{node.label} = {node.state_labels[0]}", context.described())
        self.question = f"What is {asked}? Give at least two significant digits."
        self.solution = f"{asked} = {format_probability(self._probability)}."
        self.tables = list(map(notation.uninstantiated, walk.plan.factors))

    def mark(self, attempt: str) -> Marking:
        error = typed.read_probability(attempt) - self._probability
        # Rounding to two significant digits can be off by this much.
        if abs(error) <= min(0.005, 0.05 * self._probability) * (1 + 1e-9):
            return Marking(True, self.solution)
        return Marking(False, f"That is too {'high' if error > 0 else 'low'}.")


class FindAnOrdering(Exercise):
    """The cost is the author's, or else the least of their ordering's and the heuristics'."""

    chapters = ("Sum out",)

    def __init__(self, context: WalkContext) -> None:
        super().__init__(context)
        plans = [self._plan(context.first), *heuristic_plans(context, self._x).values()]
        best = min(filter(None, plans), key=_multiplications)
        self._variables = best.ordering.variables
        if len(self._variables) < 2:
            raise UnfitExercise(f"{self._target} leaves fewer than two variables to put in order.")
        least, cost = _multiplications(best), context.query.cost
        if cost is not None and cost < least:
            raise UnfitExercise(
                f"No ordering is known within {counted(cost, 'multiplication')}: the best found "
                f"takes {format_count(least)}. Raise the cost, or retake the page with an "
                "ordering that meets it."
            )
        self._cost = least if cost is None else cost
        self.working = EliminationWalk(context, self._variables)
        self.question = (
            f"We want {self._target}{context.given}. Find an ordering of the "
            f"{len(self._variables):,} variables to sum out that takes at most "
            f"{counted(self._cost, 'multiplication')}. "
            "A product of k factors with N cells takes (k − 1) N."
        )
        order = ", ".join(map(self._notation.label, self._variables))
        self.solution = f"For example {order}, which takes {counted(least, 'multiplication')}."
        sizes = {name: f"{size:,} states" for name, size in self._sizes().items() if size != 2}
        self.question += " Variables have two states unless marked." if sizes else ""
        self.picture = replace(_PLAIN, tags=sizes, faded=self._unused(best))

    def mark(self, attempt: str) -> Marking:
        network = self._context.network
        order = list(map(network.index, typed.read_variables(network, attempt)))
        if missing := set(self._variables).difference(order):
            return Marking(False, f"That leaves out {listed(self._notation.labels(missing))}.")
        plan = self._plan(order)
        cost = _multiplications(plan)
        costliest = max(plan.steps[:-1], key=lambda step: step.multiplications)
        comment = f"Your ordering takes {counted(cost, 'multiplication')}"
        if cost > self._cost:
            name = listed(self._notation.labels(costliest.summed))
            comment += f", {format_count(costliest.multiplications)} of them at {name}"
        return Marking(cost <= self._cost, f"{comment}.")

    def _plan(self, first: Sequence[int]) -> Elimination:
        return self._context.ve().plan(self._x, first, prune=self._context.query.ordering.prune)

    def _sizes(self) -> dict[str, int]:
        network = self._context.network
        return {network.variables[v]: network.sizes[v] for v in (*self._variables, self._x)}

    def _unused(self, plan: Elimination) -> frozenset[str]:
        names = self._context.network.variables
        used = {names[factor.variable] for factor in plan.factors}
        return frozenset(names).difference(used, self._context.evidence)


class WhichMessagesAgain(Exercise):
    """The finding on the query's subject is new, or else the last one is."""

    def __init__(self, context: WalkContext) -> None:
        super().__init__(context)
        query, tree = context.query, context.tree
        findings = [name for name in query.evidence if name not in query.evidence.intervened]
        if not findings:
            raise UnfitExercise("To ask which messages must be sent again, enter a finding.")
        new = query.subject if query.subject in findings else findings[-1]
        before = EarlierQuery(query.evidence.without(new), query.target or "")
        self.working = walk = PropagationWalk(context, [before])
        if not walk.ports_before:
            raise UnfitExercise(
                "No message can be kept here: the tree is one clique, or it changes."
            )
        home, pivot = tree.home[context.network.index(new)], walk.plan.pivot
        self._again = frozenset(walk.sent)
        self.question = (
            f"CTP has found {self._target} at {clique_name(pivot)}, and kept its messages. Now "
            f"{clique_name(home)} absorbs {listed(context.described([new]))}. Which messages "
            f"must be sent again to find {self._target} anew?"
        )
        self.solution = (
            f"{', '.join(map(port_name, walk.sent))}: the path from the finding to the pivot."
            if walk.sent
            else "None: the finding is in the pivot, so no message towards it changes."
        )
        ports = dict.fromkeys(walk.ports_before, PortState.REUSED)
        self.picture = TreePicture(
            ports=ports,
            tags={home: "finding", pivot: "pivot"},
            focus=frozenset([pivot]).union(*walk.sent),
        )
        ports = ports | dict.fromkeys(walk.sent, PortState.EMPTIED)
        self.solved_picture = replace(self.picture, ports=ports, lit_edges=self._again)

    def mark(self, attempt: str) -> Marking:
        named = typed.read_ports(attempt)
        wrong = list(map(port_name, sorted(named - self._again)))
        return _compare(wrong, self._again - named, "sent again")


_EXERCISES: dict[ExerciseKind, type[Exercise]] = {
    ExerciseKind.PRUNED: WhichArePruned,
    ExerciseKind.INDEPENDENT: AreTheyIndependent,
    ExerciseKind.POSTERIOR: WhatIsThePosterior,
    ExerciseKind.ORDERING: FindAnOrdering,
    ExerciseKind.MESSAGES: WhichMessagesAgain,
}


class ExerciseWalk(Walk):
    """The question, with the mark for any attempt; then the solution; then the working."""

    def __init__(self, context: WalkContext, kind: ExerciseKind) -> None:
        super().__init__(context)
        self.exercise = exercise = _EXERCISES[kind](context)
        working, self.subject = exercise.working, exercise.working.subject
        starts = (working.chapters[c] for c in exercise.chapters if c in working.chapters)
        start = next(starts, 0)
        self._add(QUESTION, self._ask)
        self._add(SOLUTION, self._solve)
        self._shift = len(self.steps) - start
        self.chapters |= {c: n + self._shift for c, n in working.chapters.items() if n >= start}
        self.steps += working.steps[start:]

    def message(self, port: Port, step: int) -> Term | None:
        return self.exercise.working.message(port, step - self._shift)

    def summary(self) -> Listing | None:
        return self.exercise.working.summary()

    def _ask(self) -> Moment:
        exercise, attempt = self.exercise, self.context.query.attempt
        captions = [Caption(QUESTION, exercise.question)]
        if attempt:
            try:
                correct, comment = exercise.mark(attempt)
                captions.append(Caption("Correct" if correct else "Not yet", comment))
            except BNExplorerError as error:
                captions.append(Caption("Not understood", str(error)))
        return Moment(Frame(tuple(captions), (exercise.picture,)), exercise.tables)

    def _solve(self) -> Moment:
        caption = Caption(SOLUTION, self.exercise.solution)
        picture = self.exercise.solved_picture or self.exercise.picture
        return Moment(Frame((caption,), (picture,)), self.exercise.tables)


def _multiplications(plan: Elimination) -> int:
    return count_operations(plan.steps).multiplications


def _compare(wrong: Sequence[str], missing: Set[object], fate: str) -> Marking:
    """It names what is wrong, but only counts what is missing."""
    faults = [f"{listed(wrong)} {'is' if len(wrong) == 1 else 'are'} not {fate}."] * bool(wrong)
    faults += [f"{len(missing):,} more {'is' if len(missing) == 1 else 'are'} {fate}."] * bool(
        missing
    )
    return Marking(not faults, " ".join(faults))
