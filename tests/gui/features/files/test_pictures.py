import csv
import io

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

import bnexplorer
from bnexplorer.gui.export import save_widget
from bnexplorer.gui.export.figures import finish
from bnexplorer.gui.shell.writing import COPYING, SAVING_PICTURE, SAVING_TABLE
from bnexplorer.gui.theme import DARK, LIGHT
from bnexplorer.reports.outline import Section
from bnexplorer.reports.style import Style, Width
from bnexplorer.workspace.commands.exploring import toggle_observation
from bnexplorer.workspace.commands.tables import set_rows
from tests.gui.export.question import svg_texts
from tests.gui.user import choose_from_context_menu, pick_file
from tests.layout.networks import tangle


def press_save(user, path, prepare=lambda dialog: None):
    """Answer one of our dialogs, and the file dialog that follows."""

    def reply(dialog):
        prepare(dialog)
        user.answer_dialogs(pick_file(path))
        user.click(dialog.save, settle=False)

    user.answer_dialogs(reply)


def test_the_window_and_the_api_save_the_same_picture(user, tmp_path):
    user.shell.canvas.zoom_out()
    press_save(user, tmp_path / "window.svg")
    user.choose("save_picture")
    state = user.state
    bnexplorer.save_figure(
        state.network, tmp_path / "api.svg", evidence=state.evidence, targets=state.targets
    )
    assert (tmp_path / "window.svg").read_bytes() == (tmp_path / "api.svg").read_bytes()


@pytest.mark.parametrize("part", ["Selection", "What is visible", "Relevant to the targets"])
def test_a_part_is_saved(user, tmp_path, part):
    for _ in range(6):
        user.shell.canvas.zoom_in()
    user.shell.canvas.centre_on("Smoker")
    expected = {
        "Selection": {"Lung cancer"},
        "What is visible": set(user.shell.canvas.visible_variables()),
        "Relevant to the targets": {
            "Smoker",
            "Lung cancer",
            "Tuberculosis",
            "TB or cancer",
            "X-ray",
        },
    }[part]
    press_save(user, tmp_path / "a.svg", lambda dialog: dialog.part.setCurrentText(part))
    user.choose("save_picture")
    variables = set(user.state.network.variables)
    assert set(svg_texts(tmp_path / "a.svg")) & variables == expected != variables


def chosen_figures(user, *choices):
    """The part that the dialog offers first, and the figure for each part and width."""
    found = []

    def reply(dialog):
        found.append(dialog.part.currentText())
        for part, width in choices:
            dialog.part.setCurrentText(part)
            found.append(finish(dialog.subject(), Style(width)))
        dialog.reject()

    user.answer_dialogs(reply)
    user.choose("save_picture")
    return found


def test_a_picture_keeps_the_windows_arrangement_unless_it_is_for_a_page(user):
    user.open(tangle(30))
    _, natural, visible, column = chosen_figures(
        user,
        ("Whole graph", Width.NATURAL),
        ("What is visible", Width.COLUMN),
        ("Whole graph", Width.COLUMN),
    )
    shown = user.shell.canvas.figure().layout.positions
    assert natural.layout.positions == visible.layout.positions == shown != column.layout.positions


@pytest.mark.parametrize("tab", ["dag", "clique_tree"])
def test_a_close_up_is_saved_as_shown_or_whole_or_in_part(user, tab):
    user.open(tangle(140))
    user.shell.ask_about(user.state.network.variables[70])
    user.choose("close_up" if tab == "dag" else tab)
    canvas = user.shell.canvas
    user.wait_until(lambda: canvas.shows_part(canvas.view))
    pane = canvas.panes[canvas.view]
    pane.look_at(pane.scene.rects[len(pane.scene.rects) // 2].center(), 4)
    parts = "The part in this tab", "Whole graph", "What is visible"
    first, *figures = chosen_figures(user, *((part, Width.NATURAL) for part in parts))
    shown, whole, visible = (figure.scene().all_variables() for figure in figures)
    assert first == parts[0] and shown == pane.scene.all_variables()
    assert visible < shown < whole == set(user.state.network.variables)


def test_the_dialog_saves_tikz_in_a_font_with_short_labels(user, tmp_path):
    def choose(dialog):
        dialog.typeface.setCurrentText("Serif")
        user.click(dialog.switches["short_labels"], QPoint(8, 8), settle=False)

    press_save(user, tmp_path / "a.tex", choose)
    user.choose("save_picture")
    source = (tmp_path / "a.tex").read_text("utf-8")
    assert "\\rmfamily" in source and "{LC}" in source and "{Lung cancer}" in source
    assert user.shell.settings.value("picture/font") == "Serif"


def test_the_preview_follows_the_choices_and_copy_remembers_them(user):
    seen = []

    def reply(dialog):
        dialog.view.setCurrentText("Clique tree")
        for width in "Natural", "Column, 85 mm":
            dialog.menus["width"].setCurrentText(width)
            user.wait_until(lambda: dialog.preview)
            seen.append(dialog.summary.text()[:3])
        user.click(dialog.copy, settle=False)

    user.answer_dialogs(reply)
    user.choose("save_picture")
    assert seen[0] != seen[1] == "85 "
    cliques = QApplication.clipboard().image()
    user.choose("copy_picture")
    dag = QApplication.clipboard().image()
    assert dag != cliques and dag.width() == cliques.width() == pytest.approx(1004, abs=2)
    QApplication.clipboard().clear()


def test_a_failure_to_write_is_reported(user, tmp_path):
    (tmp_path / "a.png").symlink_to(tmp_path / "no such folder" / "a.png")
    press_save(user, tmp_path / "a.png")
    user.choose("save_picture")
    assert user.message(SAVING_PICTURE).error


def test_closing_asks_while_a_picture_is_being_written(user, tmp_path):
    press_save(user, tmp_path / "a.png")
    user.shell.actions["save_picture"].trigger()
    asked = []

    def stay(box):
        asked.append(box.text())
        box.button(QMessageBox.StandardButton.Cancel).click()

    user.answer_dialogs(stay)
    assert not user.window.close() and "a.png is not written yet" in asked[0]
    user.settle()
    assert (tmp_path / "a.png").exists() and not user.shell.closing_guards


@pytest.mark.parametrize("action", ["save_picture", "copy_picture", "write_report"])
def test_nothing_is_exported_while_a_row_is_unfinished(user, action):
    user.shell.do(set_rows, "Smoker", {0: (0.3, 0.6)})
    user.choose(action)
    assert "Smoker is unfinished" in user.message("refused").text


def test_a_picture_of_the_window(user, tmp_path):
    user.answer_dialogs(pick_file(tmp_path / "window"))
    user.shell.actions["save_window_picture"].trigger()
    user.wait_until(lambda: user.shell.computations.worker(SAVING_PICTURE).busy)
    save_widget(user.window, tmp_path / "direct.png")
    user.settle()
    assert (tmp_path / "window.png").read_bytes() == (tmp_path / "direct.png").read_bytes()
    assert QImage(str(tmp_path / "window.png")).width() == 2 * user.window.width()


@pytest.mark.parametrize("name", ["window.svg", "window.jpg"])
def test_a_picture_of_the_window_goes_by_its_suffix(user, tmp_path, name):
    user.answer_dialogs(pick_file(tmp_path / name))
    user.choose("save_window_picture")
    user.wait_until(lambda: (tmp_path / name).exists() or user.shell.banner.messages)
    if name.endswith(".svg"):
        # A style sheet draws its arrows as bitmaps; nothing larger may be one.
        assert "Smoker" in svg_texts(tmp_path / name, icon_size=16)
    else:
        assert "must end in .png, .svg or .pdf" in user.message(SAVING_PICTURE).text


def test_a_late_picture_does_not_replace_what_was_copied_since(user):
    user.shell.actions["copy_picture"].trigger()
    assert user.shell.computations.worker(COPYING).busy
    QApplication.clipboard().setText("newer")
    user.settle()
    assert QApplication.clipboard().text() == "newer"


def test_a_long_table_of_posteriors_is_copied_and_saved_by_a_worker(user, tmp_path):
    user.open(bnexplorer.generate(bnexplorer.Recipe(300, mean_parents=0.5, mean_states=4)))
    user.panel("all_posteriors").every_state.setChecked(True)
    grid, network = user.panel("all_posteriors").grid, user.state.network
    user.shell.do(toggle_observation, network.variables[0], network.nodes[0].states[0])
    user.settle()
    grid.horizontalHeader().sectionClicked.emit(2)
    QTest.keyClick(grid, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert user.shell.computations.worker(COPYING).busy
    user.settle()
    assert QApplication.clipboard().text() == grid.sheet().csv("\t")
    user.answer_dialogs(pick_file(tmp_path / "all.md"))
    choose_from_context_menu(grid.viewport(), "Save Table…")
    user.settle()
    assert (tmp_path / "all.md").read_text("utf-8") == grid.sheet().markdown()


def test_a_report_has_the_chosen_sections(user, tmp_path):
    def prepare(dialog):
        assert not dialog.boxes[Section.CASES].isEnabled()
        user.click(dialog.boxes[Section.GRAPHS], QPoint(8, 8), settle=False)

    press_save(user, tmp_path / "a.html", prepare)
    user.choose("write_report")
    html = (tmp_path / "a.html").read_text("utf-8")
    assert "53.3 %" in html and 'id="pruning"' in html and 'id="graphs"' not in html


def test_posteriors_copy_at_full_precision(user):
    grid, state = user.panel("posteriors").grid, user.state
    inference = bnexplorer.Inference(state.network, "ve")
    inference.set_evidence(state.evidence)
    choose_from_context_menu(grid.viewport(), "Copy Table As", "CSV")
    row = next(csv.DictReader(io.StringIO(QApplication.clipboard().text())))
    assert (row["Variable"], row["State"]) == ("Lung cancer", "yes")
    assert float(row["Prior"]) == pytest.approx(0.055, abs=1e-14)
    assert float(row["Posterior"]) == pytest.approx(
        inference.posteriors()["Lung cancer"][0], abs=1e-14
    )
    QTest.keyClick(grid, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.clipboard().text().startswith("Variable\tState\tPrior")


def timing_details(user):
    user.choose("ve_against_ctp")
    return user.panel("timing").details


def test_the_timing_table_and_plot_are_saved(user, tmp_path):
    panel = timing_details(user)
    user.click_state("Smoker", "yes")
    user.answer_dialogs(pick_file(tmp_path / "a.tex"))
    choose_from_context_menu(panel.grid.viewport(), "Save Table…")
    user.settle()
    assert (tmp_path / "a.tex").read_text("utf-8").count("\\\\\n") == 4

    before = panel.plots[0].grab().toImage()
    user.answer_dialogs(pick_file(tmp_path / "a.svg"))
    choose_from_context_menu(panel.plots[0].view.viewport(), "Save Picture…")
    user.settle()
    assert {"VE", "CTP cold", "Time of each question"} <= set(svg_texts(tmp_path / "a.svg"))
    assert panel.plots[0].grab().toImage() == before


def test_a_plot_is_copied_and_saved_light_by_a_worker(user, tmp_path):
    plot = timing_details(user).plots[0]
    plot.set_theme(DARK)
    choose_from_context_menu(plot.view.viewport(), "Copy Picture")
    assert user.shell.computations.worker(COPYING).busy
    user.settle()
    plot.set_theme(user.shell.theme)
    image = QApplication.clipboard().image()
    assert image.width() == 2010 and image.pixelColor(20, 20).name() == LIGHT.surface

    def choose_dpi(dialog):
        dialog.setIntValue(192)
        dialog.accept()

    user.answer_dialogs(pick_file(tmp_path / "a.png"), choose_dpi)
    choose_from_context_menu(plot.view.viewport(), "Save Picture…")
    assert user.shell.computations.worker(SAVING_PICTURE).busy
    user.settle()
    assert QImage(str(tmp_path / "a.png")).size().toTuple() == (1286, 760)


def test_a_cancelled_plot_leaves_no_file(user, tmp_path):
    user.answer_dialogs(pick_file(tmp_path / "a.pdf"))
    choose_from_context_menu(timing_details(user).plots[0].view.viewport(), "Save Picture…")
    user.shell.computations.worker(SAVING_PICTURE).cancel()
    user.answer_dialogs(pick_file(tmp_path / "b.pdf"))
    choose_from_context_menu(timing_details(user).plots[0].view.viewport(), "Save Picture…")
    user.settle()
    assert [path.name for path in tmp_path.iterdir()] == ["b.pdf"]


def test_a_table_is_saved_as_it_was_when_asked_for(user, tmp_path):
    grid = user.panel("all_posteriors").grid
    grid.horizontalHeader().sectionClicked.emit(2)
    shown = grid.texts()

    def change_then_pick(dialog):
        user.shell.do(toggle_observation, "Smoker", "no")
        user.wait_until(lambda: grid.texts() != shown)
        pick_file(tmp_path / "a.md")(dialog)

    user.answer_dialogs(change_then_pick)
    choose_from_context_menu(grid.viewport(), "Save Table…")
    user.settle()
    lines = (tmp_path / "a.md").read_text("utf-8").replace("\\", "").splitlines()[2:]
    assert [[text.strip() for text in line.split("|")[1:-1]] for line in lines] == shown


def test_a_table_of_an_unknown_kind_is_refused(user, tmp_path):
    user.answer_dialogs(pick_file(tmp_path / "a.xls"))
    choose_from_context_menu(user.panel("posteriors").grid.viewport(), "Save Table…")
    user.settle()
    assert "must end in .csv" in user.message(SAVING_TABLE).text
