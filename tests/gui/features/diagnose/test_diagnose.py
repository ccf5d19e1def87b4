"""The Diagnose mode on Asia, against enumeration."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import bnexplorer
from bnexplorer.analysis import diagnosis
from bnexplorer.gui.canvas.display import View
from bnexplorer.gui.canvas.painter import Detail
from bnexplorer.gui.features.diagnose.page import DiagnosePage
from bnexplorer.gui.features.diagnose.typing_box import FindingBox, suggestions
from bnexplorer.gui.shell.modes import Mode
from bnexplorer.model import (
    DiagnosticRole,
    InRange,
    Intervals,
    Intervened,
    Network,
    Node,
    Observed,
    RuledOut,
)
from bnexplorer.model.display import format_chance, format_points
from bnexplorer.workspace.commands import exploring
from bnexplorer.workspace.commands.diagnosis import Assignment, guess_roles, set_roles
from bnexplorer.workspace.documents import read_sample
from bnexplorer.workspace.dynamic import as_saved
from tests import oracle

FAULT, TEST = DiagnosticRole.FAULT, DiagnosticRole.TEST
DISEASES = "Tuberculosis", "Lung cancer", "Bronchitis"


def diagnose(user, faults=DISEASES):
    user.shell.do(exploring.clear_evidence)
    if faults:
        user.shell.do(set_roles, dict.fromkeys(faults, Assignment(FAULT)))
    user.shell.set_mode(Mode.DIAGNOSE)
    user.wait_until(lambda: user.window.findChild(DiagnosePage))
    user.settle()
    return user.window.findChild(DiagnosePage)


def names(grid, column=0):
    return [row[column] for row in grid.texts()]


def chance(user, variable, evidence):
    return oracle.posteriors(user.state.network, evidence)[variable][0]


def test_one_click_enters_a_result_and_the_whole_screen_follows(user):
    page = diagnose(user)
    assert names(page.faults.grid, 1) == ["Bronchitis", "Lung cancer", "Tuberculosis"]
    row = names(page.tests.grid).index("X-ray")
    user.click(page.tests.grid.viewport(), page.tests.chips.chips(row)[0].center())
    evidence = user.state.evidence
    assert evidence.observed == {"X-ray": "abnormal"}
    assert names(page.tests.grid) == ["Dyspnoea"]
    for _, name, probability, change in page.faults.grid.texts():
        now = chance(user, name, evidence)
        assert (probability, change) == (
            format_chance(now),
            format_points(now - chance(user, name, {})),
        )
    reasons = user.panel("reasons")
    assert reasons.heading.text() == "Bronchitis = yes"
    user.click_cell(page.faults.grid, 1, 1)
    assert reasons.heading.text() == "Lung cancer = yes"
    assert reasons.grid.texts() == [["X-ray = abnormal", "+43.4"]]
    user.press("Ctrl+Z")
    assert "clearing X-ray" in page.faults.summary.text()
    assert page.faults.grid.texts()[1][3] == "\N{MINUS SIGN}43.4"


def test_typing_needs_no_click_first(user):
    page = diagnose(user)
    assert user.window.focusWidget() is page.box
    user.click(page.set_roles)
    assert user.window.focusWidget() is page.roles.filter
    user.click(page.roles.done)
    assert user.window.focusWidget() is page.box


def test_the_tests_are_ranked_for_the_ticked_faults_and_by_their_cost(user):
    page = diagnose(user)
    assert names(page.tests.grid) == ["Dyspnoea", "X-ray"] and page.tests.by_cost.isHidden()
    user.click_cell(page.faults.grid, 1, 0)
    assert names(page.tests.grid) == ["X-ray", "Dyspnoea"]
    user.shell.do(set_roles, {"X-ray": Assignment(TEST, cost=80), "Dyspnoea": Assignment(TEST)})
    user.settle()
    assert names(page.tests.grid) == ["Dyspnoea", "X-ray"] and names(page.tests.grid, 3) == [
        "0",
        "80",
    ]
    user.click(page.tests.by_cost)
    assert names(page.tests.grid) == ["X-ray", "Dyspnoea"]
    user.click(page.tests.by_cost)


def test_a_finding_is_typed_and_impossible_ones_leave_no_numbers(user):
    page = diagnose(user)
    for text in ("lung y", "tb no"):
        QTest.keyClicks(page.box, text)
        QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Return)
        user.settle()
    assert user.state.evidence.observed == {"Lung cancer": "yes", "TB or cancer": "no"}
    assert not (page.box.text() or page.faults.grid.texts() or page.tests.grid.texts())
    assert "cannot all hold" in page.faults.grid.placeholder


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("x normal", ("X-ray", Observed("normal"))),
        ("X-RAY != normal", ("X-ray", RuledOut("normal"))),
        ("age=45", ("Age", Observed("old"))),
        ("age >= 30", ("Age", InRange(low=30))),
        ("do(x-ray = normal)", ("X-ray", Intervened("normal"))),
        ("x != nor", None),
        ("rash pres", ("Presence of a rash", Observed("present"))),
        ("zebra", None),
    ],
)
def test_what_is_typed_suggests_the_finding_that_it_means(text, first):
    age = Node("Age", ["young", "old"], [], [0.5, 0.5], domain=Intervals((0, 40, 100)))
    rash = Node("Presence of a rash", ["absent", "present"], [], [0.5, 0.5])
    network = Network([age, rash, Node("X-ray", ["abnormal", "normal"], [], [0.1, 0.9])])
    assert next(iter(suggestions(network, text)), None) == first


def test_roles_are_set_in_the_mode_and_saved(user, tmp_path):
    page = diagnose(user, faults=())
    roles = page.roles
    assert page.currentWidget() is roles and not roles.done.isEnabled()
    user.click_cell(roles.grid, names(roles.grid).index("X-ray"))
    user.click(roles.buttons[TEST])
    roles.cost.setValue(25)
    user.click_cell(roles.grid, names(roles.grid).index("Smoker"))
    user.click(roles.buttons[FAULT])
    roles.states.item(0).setCheckState(Qt.CheckState.Unchecked)
    user.wait_until(lambda: user.message("refused"))
    assert roles.states.item(0).checkState() is Qt.CheckState.Checked
    assert user.shell.docks["reasons"].isHidden()  # or the buttons would move under the pointer
    user.click(roles.done)
    assert not user.shell.docks["reasons"].isHidden()
    assert names(page.faults.grid, 1) == ["Smoker"] and names(page.tests.grid) == ["X-ray"]
    bnexplorer.save(user.state.network, tmp_path / "roles.bnx")
    saved = bnexplorer.load(tmp_path / "roles.bnx")
    assert saved.node("X-ray").annotation.cost == 25
    assert saved.node("Smoker").annotation.faulty_states == ("yes",)


def test_roles_are_guessed_from_the_arcs_and_hold_in_every_slice():
    network = guess_roles(read_sample("burglary")).state.network
    faults = {node.name for node in network.nodes if node.annotation.role is FAULT}
    assert (
        faults == {"Burglary", "Earthquake"} and network.node("John calls").annotation.role is TEST
    )
    state = set_roles(read_sample("umbrella"), {"Rain[2]": Assignment(FAULT)}).state
    assert state.network.node("Rain[5]").annotation.role is FAULT
    assert as_saved(state).network.node("Rain").annotation.role is FAULT


def test_undo_in_the_box_takes_back_typing_or_else_the_finding(user):
    box = diagnose(user).findChild(FindingBox)
    user.click(box)
    user.type("ray abn")
    QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Return)
    assert user.state.evidence.observed == {"X-ray": "abnormal"}
    user.press("Ctrl+Z")
    assert not user.state.evidence and not box.text()
    user.press("Ctrl+Shift+Z")
    user.type("qq")
    user.press("Ctrl+Z")
    assert user.state.evidence and not box.text()


def test_a_diagnosis_is_kept_as_a_case_from_its_page(user):
    page = diagnose(user)
    user.shell.do(exploring.toggle_observation, "X-ray", "abnormal")
    user.answer_dialogs(lambda dialog: (dialog.setTextValue("Monday"), dialog.accept()))
    user.click(page.keep)
    kept = user.state.cases[-1]
    assert (kept.name, kept.evidence) == ("Monday", {"X-ray": Observed("abnormal")})


def test_the_graph_opens_on_the_leading_fault_and_can_be_read(user):
    user.open(read_sample("web-shop"))
    user.shell.do(guess_roles)
    page = diagnose(user, faults=())
    user.click(page.graph)
    pane = user.shell.canvas.panes[View.DAG]
    leading = diagnosis.diagnose(user.state.network, user.state.evidence).faults[0].variable
    (box,) = pane.scene.boxes_of([leading])
    assert pane.isVisible() and Detail.at(pane.zoom) is Detail.FULL
    assert pane.visible_area().contains(pane.scene.rects[box])
    user.click(page.graph)
    assert not pane.isVisible()
