import numpy as np
import pytest
import xlsxwriter
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from bnexplorer import Evidence, load, load_data, sample
from bnexplorer.data.sampling import sample_table
from bnexplorer.gui.features.data.page import DataPage
from bnexplorer.gui.shell.modes import Mode
from bnexplorer.gui.shell.shell import OPENING
from bnexplorer.model.data_source import ColumnUse
from bnexplorer.reports.contents import write_report
from bnexplorer.reports.context import ReportRequest
from bnexplorer.reports.outline import Chart, Section
from bnexplorer.workspace.commands import exploring
from bnexplorer.workspace.documents import read_file, write_file
from tests.gui.user import click_entry, pick_file


def open_data(user, path):
    user.answer_dialogs(pick_file(path))
    user.choose("open_data")
    page = user.window.findChild(DataPage)
    user.wait_until(lambda: page.session.current)
    user.settle()
    return page


def open_sample(user, tmp_path, missing=0):
    sample_table(user.state.network, 3000, missing, 0, Evidence()).save(tmp_path / "cases.csv")
    return open_data(user, tmp_path / "cases.csv")


def pick(user, box, value):
    box.setCurrentIndex(box.findData(value))
    box.activated.emit(box.currentIndex())
    user.settle()


def learn(user, page, method):
    user.choose("learn")
    pick(user, page.learn.panel.form.method, method)
    user.click(page.learn.panel.start)
    user.wait_until(lambda: not page.learn.panel.busy)
    user.settle()


def test_columns_and_values_are_matched_saved_and_undone(user, tmp_path):
    (tmp_path / "cases.csv").write_text("id;Tobacco;Dyspnoea\nA;y;yes\nB;no;no\nC;y;\n")
    page = open_data(user, tmp_path / "cases.csv")
    tab = page.columns.panel
    assert [row[1] for row in tab.grid.texts()] == ["Left out", "New variable", "Dyspnoea"]
    user.click_cell(tab.grid, 1)
    pick(user, tab.editor.read_as, "Smoker")
    assert "no state 'y'" in tab.problem.text() and not page.learn.panel.start.isEnabled()
    user.click_cell(tab.editor.values, 0)
    click_entry(QApplication.activePopupWidget(), "yes")
    user.settle()
    assert tab.problem.isHidden() and tab.editor.values.texts()[0] == ["y", "yes", "2"]
    write_file(user.state, {}, tmp_path / "a.bnx")
    assert read_file(tmp_path / "a.bnx").data == user.state.data
    user.choose("undo")
    assert not tab.problem.isHidden()


def test_intervals_are_drawn_on_the_histogram_and_other_data_starts_new_work(user, tmp_path):
    rows = [f"{age},{'yes' if age >= 60 else 'no'}" for age in range(100)] * 3
    (tmp_path / "people.csv").write_text("\n".join(["Age,Retired", *rows]))
    page = open_data(user, tmp_path / "people.csv")
    editor = page.columns.panel.editor
    editor.count.setValue(2)
    user.click(editor.equal_counts)
    assert editor.cuts.text() == "50"
    view, box = editor.histogram.view, editor.histogram.item.vb

    def at(age):
        return view.mapFromScene(box.mapViewToScene(QPointF(age, 3)))

    def drag(start, end):
        QTest.mousePress(view.viewport(), Qt.MouseButton.LeftButton, pos=start)
        QTest.mouseMove(view.viewport(), end)
        QTest.mouseRelease(view.viewport(), Qt.MouseButton.LeftButton, pos=end)
        user.settle()

    drag(at(50), at(60))
    drag(at(20), at(20))
    assert editor.cuts.text() == "20; 60"
    drag(at(20), QPoint(-40, -40))
    assert not user.shell.workspace.modified
    learn(user, page, "search")
    assert user.state.network.states("Age") == ("below 60", "60 or more")
    assert user.shell.workspace.title == "people" and user.shell.workspace.modified


def test_undoing_an_unrelated_graph_brings_back_the_old_work_and_its_file(user, tmp_path):
    workspace, before = user.shell.workspace, user.state
    workspace.mark_saved(before, tmp_path / "asia.bnx", "print")
    (tmp_path / "people.csv").write_text("Age,Retired\n" + "20,no\n70,yes\n" * 9)
    page = open_data(user, tmp_path / "people.csv")
    page.session.set_match("Age", cuts=(60.0,))
    user.settle()
    learn(user, page, "search")
    assert workspace.path is None and workspace.fingerprint is None
    user.choose("undo")
    assert user.state.network is before.network and not workspace.modified
    assert (workspace.path, workspace.fingerprint) == (tmp_path / "asia.bnx", "print")
    assert page.session.match("Age").cuts == (60,)
    user.choose("redo")
    assert "Retired" in user.state.network and workspace.path is None and workspace.modified


def test_learning_that_ends_behind_a_dialog_waits_for_its_answer(user, tmp_path):
    asia = user.state.network
    (tmp_path / "people.csv").write_text("Old,Retired\n" + "no,no\nyes,yes\n" * 9)
    panel = open_data(user, tmp_path / "people.csv").learn.panel

    def reply(dialog):
        panel.start.click()
        user.settle()
        QTest.qWait(500)  # The graph grows arc by arc before it is adopted.
        pick_file(tmp_path / "asia.bnx")(dialog)

    user.choose("learn")
    pick(user, panel.form.method, "search")
    user.answer_dialogs(reply)
    user.choose("save_as")
    user.wait_until(lambda: "Retired" in user.state.network)
    assert load(tmp_path / "asia.bnx").variables == asia.variables


def test_held_out_cases_come_from_another_sheet_or_file(user, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "cases.xlsx") as book:
        for name, cases in (("Training", 20), ("Test", 3)):
            book.add_worksheet(name).write_column(0, 0, ["Smoker", *["yes"] * cases])
    (tmp_path / "more.csv").write_text("Smoker\nyes\nno\n")
    page = open_data(user, tmp_path / "cases.xlsx")
    learn(user, page, "tables")
    user.choose("validate")
    tab = page.validate.panel

    def validated(way, file=""):
        pick(user, tab.way, way)
        if file:
            user.answer_dialogs(pick_file(tmp_path / file))
        user.click(tab.start)
        return tab.note.text()

    assert "on 3 cases. The cases are in cases.xlsx, on the worksheet" in validated("sheet:Test")
    assert "on 2 cases. The cases are in more.csv" in validated("file", "more.csv")
    assert "on 20 cases. If it learned from these very cases" in validated("file", "cases.xlsx")
    pick(user, tab.way, "tables")
    assert tab.view.isHidden()
    validated("data")
    page.worksheet.textActivated.emit("Test")
    user.settle()
    assert tab.view.isHidden() and page.session.preview.rows == 3


def test_stopping_em_keeps_the_tables_so_far(user, tmp_path):
    page = open_sample(user, tmp_path, missing=0.3)
    user.choose("learn")
    pick(user, page.learn.panel.form.method, "tables")
    before, show_curve = user.state, page.learn.panel.curve.show_curve

    def stop_at_the_first_point(curve, theme):
        show_curve(curve, theme)
        if curve and page.learn.panel.busy:
            page.learn.panel.stop.click()

    page.learn.panel.curve.show_curve = stop_at_the_first_point
    user.click(page.learn.panel.start)
    assert "had not converged after 1 iteration" in page.learn.panel.notes.text()
    assert user.state.network.node("Smoker").local.counts == (3000,)
    user.choose("undo")
    assert user.state == before


def test_a_learned_graph_is_compared_bootstrapped_and_undone_in_one_step(user, tmp_path):
    page = open_sample(user, tmp_path)
    before, grown = user.state, []
    page.growth.toggled.connect(lambda: grown.append(page.growth.isVisible()))
    learn(user, page, "search")
    arcs = page.learn.panel.arcs
    assert grown == [True, False] and "alike" in arcs.note.text()
    assert frozenset({"Smoker", "Bronchitis"}) in map(frozenset, user.shell.display.unsettled)
    arcs.resamples.setValue(3)
    user.click(arcs.bootstrap)
    [row] = [row for row in arcs.grid.texts() if set(row[:2]) == {"Smoker", "Bronchitis"}]
    assert row[2] == "unsettled" and row[4] == "100 %"
    user.choose("undo")
    assert user.state == before and not user.shell.display.unsettled


def test_em_draws_its_curve(user, tmp_path):
    page = open_sample(user, tmp_path, missing=0.3)
    learn(user, page, "tables")
    assert page.learn.panel.curve.isVisible() and (np.diff(page.learn.panel.curve.values) > 0).all()
    assert user.state.network.node("Smoker").local.counts == (3000,)


def test_other_data_starts_without_the_old_result_and_settings(user, tmp_path):
    page = open_sample(user, tmp_path)
    learn(user, page, "tan")
    (tmp_path / "people.csv").write_text("Age,Retired\n" + "20,no\n70,yes\n" * 9)
    open_data(user, tmp_path / "people.csv")
    user.choose("learn")
    form = page.learn.panel.form
    assert page.learn.panel.summary.isHidden() and "something else" in page.learn.panel.notes.text()
    assert page.learn.panel.arcs.isHidden()
    assert (form.method.currentData(), form.target.currentData()) == ("search", "Retired")


def test_stopping_keeps_the_graph_so_far(user, tmp_path):
    page = open_sample(user, tmp_path)
    user.choose("learn")
    pick(user, page.learn.panel.form.method, "search")
    user.click(page.learn.panel.start, settle=False)
    user.wait_until(page.growth.isVisible)
    user.click(page.learn.panel.stop)
    user.wait_until(lambda: not page.learn.panel.busy)
    assert user.state.data.structure and user.state.network.node("Smoker").local.counts


def test_a_bad_prediction_is_entered_and_the_validation_is_reported(user, tmp_path):
    page = open_sample(user, tmp_path)
    user.choose("validate")
    pick(user, page.validate.panel.target, "Bronchitis")
    user.click(page.validate.panel.start)
    view = page.validate.panel.view
    user.click_cell(view.worst, 0)
    _, actual, _, chance = view.worst.sheet().rows[0]
    assert len(user.state.evidence) == 7 and user.state.target == "Bronchitis"
    posterior = user.shell.display.posterior("Bronchitis")
    assert posterior[["yes", "no"].index(actual)] == pytest.approx(chance.value)
    request = ReportRequest(user.state, "", None, tmp_path / "a.html", [Section.VALIDATION])
    blocks = write_report(request).chapters[Section.VALIDATION].blocks
    assert blocks[1].sheet.texts() == view.summary.texts() and isinstance(blocks[-1], Chart)
    learn(user, page, "tables")
    user.choose("validate")
    assert view.isHidden() and page.validate.panel.way.currentData() == "tables"


def test_cases_are_sampled_into_a_file(user, tmp_path):
    user.answer_dialogs(lambda dialog: dialog.accept(), pick_file(tmp_path / "drawn.csv"))
    user.choose("sample_cases")
    drawn, wanted = load_data(tmp_path / "drawn.csv"), sample(user.state.network, 5000)
    assert [drawn.columns[0][r] for r in range(99)] == [wanted.columns[0][r] for r in range(99)]
    assert user.shell.mode is Mode.EXPLORE


def test_constraints_are_checked_as_they_are_typed_and_then_obeyed(user, tmp_path):
    def type_in(dialog):
        dialog.required.setPlainText("x-ray -> Smokr")
        QTest.keyClick(dialog, Qt.Key.Key_Return)
        assert "did you mean 'Smoker'" in dialog.problem.text()
        dialog.required.setPlainText("x-ray -> Smoker")
        QTest.keyClick(dialog, Qt.Key.Key_Return)

    page = open_sample(user, tmp_path)
    user.choose("learn")
    pick(user, page.learn.panel.form.method, "search")
    user.answer_dialogs(type_in)
    user.click(page.learn.panel.form.edit_constraints)
    learn(user, page, "search")
    assert "X-ray" in user.state.network.node("Smoker").parents


def test_figures_go_when_the_file_changes(user, tmp_path):
    page = open_sample(user, tmp_path)
    user.choose("validate")
    user.click(page.validate.panel.start)
    for changed in (False, True):
        if changed:
            (tmp_path / "cases.csv").write_text("Smoker\nyes\n")
        user.choose("explore_mode")
        user.choose("validate")
        assert page.validate.panel.view.isHidden() == changed


def test_closing_asks_while_a_spreadsheet_is_being_answered(user, tmp_path):
    (tmp_path / "cases.csv").write_text("Smoker\nyes\n")
    user.answer_dialogs(pick_file(tmp_path / "cases.csv"), pick_file(tmp_path / "out.csv"))
    user.shell.actions["answer_a_spreadsheet"].trigger()
    asked = []
    user.answer_dialogs(lambda box: (asked.append(box.text()), box.reject()))
    assert not user.window.close() and "out.csv is not written yet" in asked[0]
    user.settle()
    assert (tmp_path / "out.csv").exists()


def test_there_is_nothing_to_constrain_when_every_column_is_left_out(user, tmp_path):
    (tmp_path / "cases.csv").write_text("Smoker\nyes\nno\n")
    page = open_data(user, tmp_path / "cases.csv")
    page.session.set_match("Smoker", use=ColumnUse.IGNORED)
    user.choose("learn")
    assert page.session.current and not page.learn.panel.form.edit_constraints.isEnabled()


def test_the_graphs_targets_are_offered_while_there_are_several(user, tmp_path):
    page = open_sample(user, tmp_path)
    user.choose("validate")
    user.shell.do(exploring.toggle_pin, "Smoker")
    for target, offered in ("X-ray", True), ("Smoker", False):
        user.shell.ask_about(target)
        assert (page.validate.panel.target.itemText(0) == "The graph's targets") == offered


def test_leaving_a_wide_page_for_a_wide_panel_does_not_widen_the_window(user, tmp_path):
    user.window.resize(1152, 648)
    user.choose("why")
    page = open_sample(user, tmp_path)
    user.choose("validate")
    user.click(page.validate.panel.start)
    for mode in (Mode.EXPLORE, Mode.DATA, Mode.EDIT, Mode.DATA, Mode.DIAGNOSE):
        user.shell.set_mode(mode)
        user.settle()
        assert user.window.width() == 1152, mode


def test_an_empty_row_is_not_counted_as_a_case(user, tmp_path):
    (tmp_path / "cases.csv").write_text("Smoker;Dyspnoea\nyes;yes\n;\nno;no\n")
    preview = open_data(user, tmp_path / "cases.csv").session.preview
    assert preview.cases == 2 and not any(column.missing for column in preview.columns)


def test_a_file_of_cases_that_is_opened_as_a_network_is_one_click_from_data(user, tmp_path):
    (tmp_path / "cases.csv").write_text("Smoker,Dyspnoea\nyes,yes\nno,no\n")
    user.answer_dialogs(pick_file(tmp_path / "cases.csv"))
    user.choose("open")
    buttons = user.message(OPENING).findChildren(QPushButton)
    user.click(next(button for button in buttons if button.text() == "Open as Data"))
    session = user.window.findChild(DataPage).session
    user.wait_until(lambda: session.current)
    assert session.preview.matched == ["Smoker", "Dyspnoea"] and not user.message(OPENING)
