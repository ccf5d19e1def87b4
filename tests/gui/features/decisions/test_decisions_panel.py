"""The Decisions panel on the oil wildcatter."""

from bnexplorer.gui.canvas.nodes.readout import NodeReadout
from bnexplorer.model import Network
from bnexplorer.workspace.commands import exploring
from bnexplorer.workspace.documents import read_sample
from tests.inference.decisions.diagrams import decision, utility

MINUS = "\N{MINUS SIGN}"


def test_the_panel_appears_for_a_diagram_and_follows_the_choices(user):
    dock = user.shell.docks["decisions"]
    assert not dock.in_view
    user.open(read_sample("oil"))
    assert dock.in_view
    panel = user.panel("decisions")
    user.click_title("Test")
    assert panel.total.text() == "Expected utility 22.5"
    assert panel.grid.texts() == [["yes", "22.5", "100 %"], ["no", "20", "0 %"]]
    assert [row[0] for row in panel.risk.grid.texts()] == [f"{MINUS}80", f"{MINUS}10", "40", "190"]
    assert panel.information.grid.texts() == [["Oil", "32.5"]]
    assert user.shell.display.implied_arcs == {("Test", "Drill")}

    user.click_cell(panel.grid, 1)
    assert user.state.evidence.observed == {"Test": "no"}
    assert panel.total.text() == "Expected utility 20"
    user.click_cell(panel.grid, 1)
    user.click_title("Drill")
    policy = [row[:2] for row in panel.policy.grid.texts()]
    assert policy == [["closed", "yes"], ["open", "yes"], ["diffuse", "no"]]
    inspector = user.shell.docks["inspector"]
    assert not inspector.in_view  # The policy needs the height.
    user.click_title("Oil")
    assert inspector.in_view
    user.click(bar := panel.tabs.tabBar(), bar.tabRect(0).center())
    assert not inspector.in_view

    user.click_state("Seismic result", "diffuse")
    assert panel.total.text() == f"Expected utility {MINUS}10"
    assert user.shell.answers.posteriors["Drill"].distribution.tolist() == [0, 1]
    assert "Test cost" in user.state.relevance.barren
    user.click_state("Drill", "yes")
    assert panel.total.text() == f"Expected utility {MINUS}40.4878"
    user.open(read_sample("asia"))
    assert not dock.in_view and not user.shell.display.implied_arcs


def test_an_unfinished_diagram_says_what_it_lacks(user):
    user.open(Network([decision("Go", ["yes", "no"])]))
    panel = user.panel("decisions")
    assert "Add a utility node" in panel.grid.placeholder and panel.tabs.isHidden()
    user.open(Network([utility("Prize", [], [7])]))
    assert panel.total.text() == "Expected utility 7"
    assert panel.risk.grid.texts() == [["7", "100 %", "100 %"]]


def test_the_menus_value_of_information_is_in_utility_until_a_target_is_chosen(user):
    user.open(read_sample("oil"))
    user.shell.do(exploring.clear_targets)
    panel = user.panel("decisions")
    user.choose("value_of_information")
    assert panel.information.isVisible()
    panel.tabs.setCurrentIndex(0)
    user.click_title("Oil")
    user.choose("value_of_information")
    assert user.shell.docks["analysis"].in_view


def test_no_option_is_ticked_while_the_choice_waits_for_news(user):
    def ticked(name):
        return NodeReadout.of(user.state.network.node(name), user.shell.display).best()

    user.open(read_sample("oil"))
    assert ticked("Test") == [0] and ticked("Drill") == []
    user.click_state("Seismic result", "diffuse")
    assert ticked("Drill") == [1]
