"""The joint posterior of the selected variables, likeliest combination first."""

from collections.abc import Sequence

from bnexplorer.gui.shell.shell import Shell
from bnexplorer.gui.widgets.grid import Cell
from bnexplorer.gui.widgets.query_page import QueryPage
from bnexplorer.gui.widgets.ranking import PERCENT, Bar, Column, chance_cell
from bnexplorer.model import Evidence, Node
from bnexplorer.model.display import format_chance
from bnexplorer.workers.analyses import Combination, Combinations, likeliest_combinations
from bnexplorer.workers.live_query import Question

MOST_SHARING_ROOM = 4


class JointPage(QueryPage[Combinations]):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell, "Joint posterior")
        self.start(likeliest_combinations)
        shell.workspace.selection_changed.connect(self.reconsider)

    def ask(self) -> Question | str:
        state, selection = self.shell.state, self.shell.workspace.selection
        chosen = selection if len(selection) > 1 else state.targets
        variables = [name for name in chosen if state.network.node(name).has_states]
        if len(variables) < 2:
            return "Select a few variables, with Ctrl and a click on each; or pin several targets."
        return state.network, state.evidence, variables

    def present(self, result: Combinations) -> None:
        states, best = result.likeliest[0]
        network = self.shell.state.network
        named = ", ".join(Evidence(zip(result.variables, states, strict=True)).describe(network))
        text = f"Most probable, at {format_chance(best)}: {named}."
        if len(result.likeliest) < result.count:
            text += f" These are the likeliest {len(result.likeliest):,} of {result.count:,}."
        self.summary.setText(text)
        accent, nodes = self.shell.theme.accent, list(map(network.node, result.variables))
        columns = [_states_column(nodes, at) for at in range(len(nodes))]
        columns.append(
            Column(
                "Probability",
                lambda c: chance_cell(c[1]),
                lambda c: c[1],
                2 * PERCENT,
                lambda c: [Bar(0, c[1], accent)],
            )
        )
        self.grid.show_items(columns, result.likeliest, len(result.variables))


def _states_column(nodes: Sequence[Node], at: int) -> Column[Combination]:
    title, label = nodes[at].label, nodes[at].state_label
    width = title.ljust(10, "n") if len(nodes) > MOST_SHARING_ROOM else None
    return Column(
        title,
        lambda c: Cell(label(c[0][at]), value=c[0][at]),
        lambda c: label(c[0][at]).casefold(),
        width,
    )
