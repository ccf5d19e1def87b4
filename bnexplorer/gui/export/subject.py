"""What a figure is of, and the work that is left before it can be drawn."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from bnexplorer.graphs.clique_tree import CliqueTree, compile_tree
from bnexplorer.gui.canvas import Display, Figure, NodeStyle, View
from bnexplorer.gui.export.devices import ExportError
from bnexplorer.inference.api import Inference
from bnexplorer.inference.compile import with_strategy_arcs
from bnexplorer.layout.arrangement import USUAL_SPACE, Layout, layout_network, refitted
from bnexplorer.layout.footprint import NAMES_ONLY, UNABRIDGED, Room, Size
from bnexplorer.layout.grid import MOST_ON_A_GRID
from bnexplorer.layout.trees import layout_tree
from bnexplorer.model import Position
from bnexplorer.model.progress import checkpoint
from bnexplorer.reports.style import Part
from bnexplorer.workspace.state import State


@dataclass(frozen=True)
class FigureRequest:
    """A figure that may still lack its posteriors, its layout or its tree."""

    figure: Figure
    ordering: tuple[str, ...] | None = None
    moved: Mapping[str, Position] = field(default_factory=dict)
    """Where the user has put nodes."""
    only: frozenset[str] | None = None
    """Show just these variables, or the cliques that hold them, laid out afresh."""

    @classmethod
    def of(
        cls, state: State, view: View, part: Part = Part.WHOLE, fill_in: bool = False
    ) -> "FigureRequest":
        state.network.check(state.evidence)
        targets, relevance = frozenset(state.targets), state.relevance
        display = Display(
            evidence=state.evidence, targets=targets, relevance=relevance, fill_in=fill_in
        )
        whole = cls(Figure(state.network, view, display), state.ordering, state.positions)
        return whole.relevant_part() if part is Part.RELEVANT else whole

    def relevant_part(self) -> "FigureRequest":
        if (relevance := self.figure.display.relevance) is None:
            raise ExportError("The relevant part depends on a target, and none is given.")
        return replace(self, only=relevance.kept)

    def finish(self, probabilities: bool = True, space: Size | None = None) -> Figure:
        """The figure with every name and number, and without the window's passing marks.

        It is laid out for a `space`. With none, it keeps the window's arrangement if it has one.
        """
        figure = replace(self.figure, style=NodeStyle.BARS)
        network, display = figure.network, figure.display
        if not network.nodes:
            raise ExportError("This network has no variables to draw.")
        shown = [name for name in network.variables if self.only is None or name in self.only]
        display = self._answered(shown if probabilities and figure.view is not View.CLIQUES else [])
        figure = replace(figure, display=replace(display, selection=frozenset(), changes={}))
        if figure.view is View.CLIQUES or (figure.view is View.MORAL and display.fill_in):
            tree = figure.tree or compile_tree(with_strategy_arcs(network), ordering=self.ordering)
            figure = replace(figure, tree=tree)
        if figure.view is View.CLIQUES and figure.tree:
            return replace(figure, tree_layout=replace(self._tree_layout(figure, space), rest=None))
        layout = self._layout(UNABRIDGED if probabilities else NAMES_ONLY, space)
        return replace(figure, layout=replace(layout, rest=None))

    def _answered(self, wanted: list[str]) -> Display:
        """The display with these posteriors. Raises if the evidence is impossible."""
        display = self.figure.display
        if display.impossible or not display.posteriors:
            # Even where no posterior is shown, asking for one tests the evidence.
            wanted = wanted or list(display.evidence)[:1]
        posteriors = {} if display.impossible else dict(display.posteriors)
        if missing := [name for name in wanted if name not in posteriors]:
            inference = Inference(self.figure.network, ordering=self.ordering)
            inference.set_evidence(display.evidence)
            for done, (name, posterior) in enumerate(inference.answers(missing)):
                checkpoint("Computing posteriors", done / len(missing))
                posteriors[name] = posterior
        return replace(display, posteriors=posteriors)

    def _layout(self, room: Room, page: Size | None) -> Layout[str]:
        network, layout, space = self.figure.network, self.figure.layout, page or USUAL_SPACE
        if self.only is not None:
            return layout_network(network, space, automatic=True, only=self.only, room=room)
        if self.moved:
            return refitted(
                network, layout or layout_network(network).moved(self.moved), room, space
            )
        # A large graph's layout is slow to make, and would be much the same for any space.
        keep = room.rows if len(network.nodes) > MOST_ON_A_GRID else page is None
        if layout and (keep or len(layout.positions) < len(network.nodes)):
            return refitted(network, layout, room, space)
        return layout_network(network, space, room=room)

    def _tree_layout(self, figure: Figure, page: Size | None) -> Layout[int]:
        network, tree, shown = figure.network, figure.tree, figure.tree_layout
        space = page or USUAL_SPACE
        assert tree is not None
        if self.only is not None:
            variables = set(map(network.index, self.only))
            held = [clique & variables for clique in tree.cliques]
            # A clique adds nothing if a neighbour holds more of the same variables.
            wanted = {
                c
                for c, neighbours in enumerate(tree.neighbours)
                if held[c] and not any(held[c] < held[n] for n in neighbours)
            }
            return layout_tree(network, tree, space, only=wanted, room=UNABRIDGED)
        if shown and (shown.dragged or (shown.packed and not page)) and _is_complete(tree, shown):
            return shown
        only = shown.positions if shown and shown.positions else None
        return layout_tree(network, tree, space, only=only, room=UNABRIDGED)


def _is_complete(tree: CliqueTree, layout: Layout[int]) -> bool:
    """Whether each clique shows all its variables. A packed one is sized for its parent too."""
    if layout.packed:
        return len(layout.positions) == len(layout.parents)
    return all(len(tree.cliques[clique]) <= layout.room.chips for clique in layout.positions)
