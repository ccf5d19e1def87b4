"""The Analysis panel, on Asia, against enumeration."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from bnexplorer.gui.canvas.painter import Detail
from bnexplorer.gui.shell.writing import SAVING_PICTURE
from bnexplorer.model import Equation, Evidence, Intervals, Network, Node
from bnexplorer.model.display import format_chance, format_log10
from bnexplorer.workspace.commands import exploring
from bnexplorer.workspace.documents import read_sample
from tests import oracle
from tests.gui.user import choose_from_context_menu, pick_file
from tests.inference.compile.test_compile import noisy_or

TARGET = "Lung cancer"


def percent(network, evidence, variable=TARGET, state=0):
    return format_chance(oracle.posteriors(network, evidence)[variable][state])


def turn_to(user, action):
    user.choose(action)
    return user.panel("analysis").currentWidget()


def test_why_leaves_out_each_finding_and_follows_the_evidence(user):
    page = turn_to(user, "why")
    user.click_state("Smoker", "yes")
    network, evidence = user.state.network, user.state.evidence
    rows = page.grid.texts()
    assert rows[0][0] == "X-ray = abnormal" and rows[0][2].startswith("+")
    assert {finding: without for finding, without, _ in rows} == {
        finding.describe(name): percent(network, evidence.without(name))
        for name, finding in evidence.items()
    }
    page.states.activated.emit(1)
    assert page.grid.texts()[0][2] == rows[0][2].replace("+", "\N{MINUS SIGN}")
    page.states.activated.emit(0)


def test_a_ranking_is_saved_as_a_vector_chart(user, tmp_path):
    grid = turn_to(user, "why").grid
    user.answer_dialogs(pick_file(tmp_path / "why.svg"))
    choose_from_context_menu(grid.viewport(), "Save Chart…")
    assert user.shell.computations.worker(SAVING_PICTURE).busy
    user.settle()
    svg = (tmp_path / "why.svg").read_text("utf-8")
    assert "X-ray = abnormal" in svg and "<image" not in svg
    assert f"Effects of the findings: {TARGET} = yes" in svg and "blue raises" in svg


def test_the_graph_comes_close_enough_to_show_the_explanation(user):
    turn_to(user, "why")
    pane = user.shell.canvas.panes[user.shell.canvas.view]
    pane.look_at(pane.looking_at, 0.25)
    assert Detail.at(pane.zoom) < Detail.FULL
    turn_to(user, "most_probable_explanation")
    assert Detail.at(pane.zoom) is Detail.FULL


def test_a_page_says_what_it_lacks_and_keeps_no_old_numbers(user):
    page = turn_to(user, "why")
    user.click_state(TARGET, "yes")
    assert not page.grid.texts() and "is observed" in page.grid.placeholder
    user.choose("clear_all_findings")
    assert "Enter some findings" in page.grid.placeholder
    user.choose("clear_targets")
    assert "make it the target" in page.grid.placeholder
    user.click_title("Smoker")
    user.shell.do(exploring.set_evidence, Evidence({TARGET: "yes", "TB or cancer": "no"}))
    user.settle()
    assert not page.grid.texts() and not page.summary.text()
    assert "cannot all hold" in page.grid.placeholder


def test_only_the_page_in_view_computes_and_it_can_be_cancelled(user):
    why, explanation = turn_to(user, "why"), turn_to(user, "most_probable_explanation")
    user.shell.do(exploring.clear_finding, "Tuberculosis")
    explanation.query.worker.cancel()
    user.settle()
    assert why.query.result is None and not why.grid.texts()
    assert explanation.grid.placeholder == "Cancelled." and not user.shell.display.explanation
    user.click(explanation.again)
    assert len(explanation.grid.texts()) == 7


def test_what_next_foretells_what_one_click_then_does(user):
    page = turn_to(user, "value_of_information")
    assert page.grid.texts()[0][0] == "TB or cancer"
    user.click_cell(page.grid, [row[0] for row in page.grid.texts()].index("Smoker"))
    state, chance, foretold, _ = page.outcomes.texts()[1]
    assert chance == percent(user.state.network, user.state.evidence, "Smoker", 1)
    user.click_cell(page.outcomes, 1, 3)
    assert user.state.evidence.observed["Smoker"] == state and user.state.target == TARGET
    assert foretold == percent(user.state.network, user.state.evidence)
    assert "Smoker" not in [row[0] for row in page.grid.texts()]


def test_the_tornado_shows_a_real_change_and_leads_to_its_entry(user):
    page = turn_to(user, "sensitivity")
    network, entry = user.state.network, page.grid.items[0]
    node, ends = network.node(entry.variable), []
    for value in (entry.low, entry.high):
        table = node.table.copy()
        table[entry.row] = np.roll([value, 1 - value], entry.column)
        nodes = [replace(n, table=table) if n is node else n for n in network.nodes]
        ends.append(oracle.posteriors(Network(nodes), user.state.evidence)[TARGET][0])
    assert page.grid.texts()[0][2] == "{} to {}".format(*map(format_chance, sorted(ends)))
    exported = page.grid.sheet().csv().splitlines()[1].split(",")
    assert list(map(float, exported[-3:-1])) == pytest.approx(ends)
    user.click_cell(page.grid, 0)
    assert user.shell.workspace.selection == (entry.variable,) and user.state.target == TARGET
    assert user.shell.docks["editor"].in_view


def test_a_gates_link_leads_to_that_parameter_in_the_editor(user):
    user.open(noisy_or(2))
    user.click_title("gate")
    page = turn_to(user, "sensitivity")
    row = [texts[0] for texts in page.grid.texts()].index("gate = y\nif c1 = y alone")
    user.click_cell(page.grid, row)
    assert QApplication.focusWidget().currentIndex().data() == "0.3"


def test_the_explanation_is_on_the_graph_only_while_its_page_is_seen(user):
    page = turn_to(user, "most_probable_explanation")
    network, joint = user.state.network, oracle.joint(user.state.network, user.state.evidence)
    best = np.unravel_index(joint.argmax(), joint.shape)
    assert user.shell.display.explanation == {
        node.name: node.states[state]
        for node, state in zip(network.nodes, best, strict=True)
        if node.name not in user.state.evidence
    }
    assert format_log10(np.log10(joint.max() / joint.sum())) in page.summary.text()
    turn_to(user, "why")
    assert not user.shell.display.explanation


def test_an_explanation_never_outlives_its_network(user):
    turn_to(user, "most_probable_explanation")
    other = replace(user.state, network=Network([Node("Smoker", ["a", "b"], [], [[0.3, 0.7]])]))
    user.shell.workspace.open(replace(other, evidence=Evidence(), target=None), "other")
    assert not user.shell.display.explanation
    user.settle()
    assert user.shell.display.explanation == {"Smoker": "b"}


def test_the_joint_posterior_follows_the_selection(user):
    page = turn_to(user, "joint_posterior")
    assert "Select a few" in page.grid.placeholder
    user.shell.workspace.select(["Smoker", "Bronchitis"])
    user.settle()
    network, joint = user.state.network, oracle.joint(user.state.network, user.state.evidence)
    pair = np.einsum(joint, range(8), [network.index("Smoker"), network.index("Bronchitis")])
    shown = [probability for _, probability in page.grid.items]
    assert shown == pytest.approx(sorted(pair.ravel() / pair.sum(), reverse=True))
    assert "Smoker = yes, Bronchitis = yes" in page.summary.text()


def test_seeing_stands_beside_doing_and_a_click_intervenes(user):
    user.open(read_sample("simpson"))
    page = turn_to(user, "seeing_and_doing")
    assert page.causes.currentText() == "Treatment"
    assert [row[1:3] for row in page.grid.texts()] == [["78.0 %", "83.3 %"], ["82.6 %", "77.9 %"]]
    assert page.adjustment.text().startswith("Minimal adjustment set: Stone size.")
    assert user.shell.display.emphasis.lit == {"Treatment", "Stone size", "Success"}
    user.click_cell(page.grid, 1, 2)
    assert user.state.evidence.intervened == {"Treatment": "keyhole"}
    user.click_state("Stone size", "small")
    assert [row[3] for row in page.grid.texts()] == ["0", "0"]
    assert page.paths.texts()[0][0].endswith("blocked at Stone size")
    turn_to(user, "why")
    assert not user.shell.display.emphasis.lit


def test_an_analysis_starts_from_the_leading_state_and_has_room_for_its_labels(user):
    title = "A cause whose author gave it a very long title, " * 3
    cause = Node("cause", ["yes", "no"], [], [0.4, 0.6], title=title)
    user.open(Network([cause, Node("sign", ["on", "off"], ["cause"], [[0.3, 0.7], [0.1, 0.9]])]))
    user.click_title("sign")
    page = turn_to(user, "sensitivity")
    assert page.states.currentText() == "off"
    assert page.grid.rowHeight(0) > 3 * page.grid.fontMetrics().height()


@pytest.mark.parametrize("entry", [0.0001234, 1.234e-15])
def test_a_small_entry_is_not_cut_short(user, entry):
    user.open(Network([Node("Fault", ["yes", "no"], [], [[entry, 1 - entry]])]))
    user.click_title("Fault")
    tornado = turn_to(user, "sensitivity").grid
    assert tornado.columnWidth(1) >= tornado.fontMetrics().horizontalAdvance(f"{entry:.3g}") + 12
    assert tornado.texts()[0][1] == f"{entry:.3g}" and not user.shell.docks["inspector"].in_view


def test_seeing_and_doing_leaves_room_for_the_states_at_its_narrowest(user):
    page = turn_to(user, "seeing_and_doing")
    user.window.resizeDocks([user.shell.docks["analysis"]], [1], Qt.Orientation.Horizontal)
    user.settle()
    assert page.grid.columnWidth(0) >= page.grid.width_for("abnormal")


def test_sensitivity_says_that_it_passes_over_equations(user):
    halves = Intervals((0, 2, 4))
    user.open(
        Network([Node("X", ["low", "high"], [], local=Equation("Uniform(0, 4)"), domain=halves)])
    )
    user.click_title("X")
    assert "equations are not analysed" in turn_to(user, "sensitivity").grid.placeholder
