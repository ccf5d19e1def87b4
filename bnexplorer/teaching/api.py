"""From a query to its walk."""

from bnexplorer.model import Network, Observed, TooLarge
from bnexplorer.teaching.building import Building
from bnexplorer.teaching.comparison import SideBySide
from bnexplorer.teaching.elimination import Eliminating
from bnexplorer.teaching.frames import Caption, NetworkPicture, TreePicture
from bnexplorer.teaching.notation import shortfall
from bnexplorer.teaching.propagation import Propagating
from bnexplorer.teaching.pruning import Pruning
from bnexplorer.teaching.walk import Asked, Kind, Notice, Query, Walk


def make_walk(network: Network, query: Query, budget: int) -> Walk:
    """The walk, or a notice in its place. `query.tree` is required if its kind needs one."""
    kind, evidence, target, tree = query.kind, query.evidence, query.target, query.tree
    if tree and kind is Kind.BUILDING:
        return Building(network, tree, query.subject)
    if target is None:
        sentence = "Click a variable's name to make it the target."
        return Notice(network, Caption("No target", sentence), NetworkPicture())
    if isinstance(evidence.get(target), Observed) or len(network.states(target)) == 1:
        sentence = f"The state of {target} is known. Click another variable to ask about it."
        return Notice(network, Caption("Nothing to compute", sentence), NetworkPicture())
    if kind is Kind.PRUNING:
        return Pruning(network, budget, evidence, target, query.subject)

    def ve() -> Walk:
        try:
            return Eliminating(network, budget, evidence, target, query.first)
        except TooLarge as error:
            return Notice(network, Caption("Too large", shortfall("VE", error)), NetworkPicture())

    def ctp() -> Walk:
        assert tree is not None
        try:
            return Propagating(network, budget, tree, Asked(evidence, target), query.earlier)
        except TooLarge as error:
            largest = frozenset([max(range(len(tree.cliques)), key=tree.cells)])
            picture = TreePicture(largest, tags=dict.fromkeys(largest, "largest"), focus=largest)
            caption = Caption("The tree does not fit", shortfall("CTP", error))
            return Notice(network, caption, NetworkPicture(), picture)

    if kind is Kind.BOTH:
        return SideBySide(ve(), ctp())
    return ve() if kind is Kind.ELIMINATION else ctp()
