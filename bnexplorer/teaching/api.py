"""From a query to its walk."""

from collections.abc import Callable

from bnexplorer.graphs.clique_tree import clique_name
from bnexplorer.model import Kind, Network, TooLarge
from bnexplorer.model.display import format_bytes, plural
from bnexplorer.model.lesson import ExerciseKind, WalkKind
from bnexplorer.teaching.building import BuildingWalk
from bnexplorer.teaching.calibration import CalibrationWalk
from bnexplorer.teaching.comparison import ComparisonWalk
from bnexplorer.teaching.elimination import EliminationWalk
from bnexplorer.teaching.exercises import ExerciseWalk
from bnexplorer.teaching.frames import Caption, NetworkPicture, TreePicture
from bnexplorer.teaching.independence import SeparationWalk
from bnexplorer.teaching.notation import counted
from bnexplorer.teaching.propagation import PropagationWalk
from bnexplorer.teaching.pruning import PruningWalk
from bnexplorer.teaching.walk import Notice, Walk, WalkContext, WalkQuery


def make_walk(network: Network, query: WalkQuery, budget: int) -> Walk:
    """The walk or exercise, or a notice in its place."""
    context, kind = WalkContext(network, query, budget), query.kind
    if kind is WalkKind.BUILDING:
        return BuildingWalk(context)
    if kind is WalkKind.CALIBRATION:
        return _ctp(context, CalibrationWalk)
    if caption := _unanswerable(context):
        return Notice(context, caption)
    if isinstance(kind, ExerciseKind):
        return ExerciseWalk(context, kind)
    if kind is WalkKind.SEPARATION:
        return SeparationWalk(context)
    if kind is WalkKind.PRUNING:
        return PruningWalk(context)
    if kind is WalkKind.BOTH:
        return ComparisonWalk(_ve(context), _ctp(context, PropagationWalk))
    return _ve(context) if kind is WalkKind.ELIMINATION else _ctp(context, PropagationWalk)


def _unanswerable(context: WalkContext) -> Caption | None:
    target, model = context.query.target, context.model
    if target is None:
        return Caption("No target", "Click a variable's name to make it the target.")
    node, other = model.node(target), "Click another variable to ask about it."
    structural = context.query.kind in (WalkKind.SEPARATION, ExerciseKind.INDEPENDENT)
    if target in context.evidence.observed or (len(node.states) == 1 and not structural):
        reason = f"The state of {node.label} is known."
        if node.kind is Kind.UTILITY:
            reason = f"{node.label} is a utility, and so has no posterior."
        return Caption("Nothing to compute", f"{reason} {other}")
    if structural and len(model.nodes) - len(context.evidence.observed) < 2:
        return Caption("Nothing to test", "d-separation needs two variables that are unobserved.")
    return None


def _ve(context: WalkContext) -> Walk:
    try:
        return EliminationWalk(context, context.first)
    except TooLarge as error:
        return Notice(context, Caption("Too large", _shortfall("VE", error)))


def _ctp(context: WalkContext, walk: Callable[[WalkContext], Walk]) -> Walk:
    try:
        return walk(context)
    except TooLarge as error:
        tree = context.tree
        largest = max(range(len(tree.cliques)), key=tree.cells)
        members, lit = tree.cliques[largest], frozenset([largest])
        picture = TreePicture(lit, focus=lit)
        sentence = (
            f"{_shortfall('CTP', error)} Its largest clique has "
            f"{plural(len(members), 'variable')} and {counted(tree.cells(largest), 'cell')}."
        )
        formula = (f"{clique_name(largest)} = ", *context.notation.set_of(members))
        caption = Caption("The tree does not fit", sentence, formula)
        return Notice(context, caption, NetworkPicture(), picture)


def _shortfall(engine: str, error: TooLarge) -> str:
    """It names the engine, since the other may well answer."""
    needed, budget = format_bytes(error.needed), format_bytes(error.budget)
    return f"{engine} needs {needed} of memory, over the budget of {budget}."
