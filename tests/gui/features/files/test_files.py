from dataclasses import replace

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from bnexplorer import load
from bnexplorer.gui.features.files.opening import open_file, recent_files
from bnexplorer.gui.features.files.saving import ACTIVITY as SAVING
from bnexplorer.gui.features.files.saving import save_as
from bnexplorer.gui.features.window import appearance
from bnexplorer.gui.shell.shell import OPENING
from bnexplorer.model import Case, Evidence
from bnexplorer.workspace.gallery import samples
from tests.gui.user import pick_file

ROUNDED = """network n {}
variable die { type discrete [3] { low, middle, high }; }
probability (die) { table 0.33, 0.33, 0.33; }
"""


def test_opening_lists_repairs_and_remembers_the_file(user, tmp_path):
    path = tmp_path / "dé.bif"
    path.write_text(ROUNDED)
    user.answer_dialogs(pick_file(path))
    user.choose("open")
    assert user.state.network.variables == ("die",)
    assert recent_files(user.shell) == [path]
    assert not user.shell.actions["undo"].isEnabled()
    user.click(user.message("repairs").buttons["Show"])
    dock = user.shell.docks["repairs"]
    assert dock.in_view and "die" in dock.panel.toPlainText()


def test_a_failed_open_leaves_the_work_untouched(user, tmp_path):
    path = tmp_path / "cut.bif"
    path.write_text(ROUNDED[:-20])
    user.click_state("Smoker", "yes")
    before = user.state
    open_file(user.shell, path)
    user.settle()
    assert "cut.bif" in user.message(OPENING).text
    assert user.state is before and user.shell.workspace.undo_label == "Smoker = yes"
    assert recent_files(user.shell) == []


def test_a_file_with_a_faulty_row_is_offered_with_that_row_unfinished(user, tmp_path):
    (path := tmp_path / "die.bif").write_text(ROUNDED.replace("0.33, 0.33;", "0.33, 3.3;"))
    open_file(user.shell, path)
    user.settle()
    assert "sums to 3.96" in user.message(OPENING).text
    user.click(user.message(OPENING).buttons["Open with Unfinished Rows"])
    assert user.state.drafts == {"die": {0: (0.33, 0.33, 3.3)}}
    assert "Row 1 in the table of die is unfinished" in user.state.unfinished
    assert user.shell.docks["editor"].in_view


def test_save_as_never_replaces_an_imported_file_that_holds_more(user, tmp_path):
    (path := tmp_path / "die.bif").write_text(text := ROUNDED + "// From a worn die.\n")
    open_file(user.shell, path)
    user.settle()
    save_as(user.shell, path)
    user.settle()
    assert "choose another name" in user.message(SAVING).text and path.read_text() == text
    assert "Save As…" in user.message(SAVING).buttons


def test_a_dropped_file_opens(user, tmp_path):
    path = tmp_path / "die.bif"
    path.write_text(ROUNDED)
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    rest = (Qt.DropAction.CopyAction, data, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(user.window, QDragEnterEvent(QPointF(9, 9), *rest))
    QApplication.sendEvent(user.window, QDropEvent(QPointF(9, 9), *rest))
    user.settle()
    assert user.shell.workspace.path == path


def test_the_gallery_opens_a_sample_with_its_question(user):
    def second(dialog):
        dialog.titles.setCurrentRow(1)
        dialog.accept()

    user.answer_dialogs(second)
    user.choose("gallery")
    user.wait_until(lambda: user.shell.workspace.title == samples()[1].title)
    assert (user.state.evidence, user.state.targets) == (
        samples()[1].evidence,
        samples()[1].targets,
    )


def test_a_stored_case_is_offered_and_not_applied(user):
    case = Case("A smoker", Evidence({"Smoker": "yes"}))
    user.open(replace(user.state.network, cases=[case]))
    assert not user.state.evidence
    user.click(user.message("cases").buttons["Apply"])
    assert user.state.evidence == case.evidence and user.message("cases") is None


def test_save_as_says_what_would_be_lost_before_writing(user, tmp_path):
    path, warnings = tmp_path / "asia.uai", []

    def press(text):
        def reply(box):
            warnings.append((box.text(), path.exists()))
            next(b for b in box.buttons() if text in b.text()).click()

        return reply

    user.answer_dialogs(pick_file(path), press("Cancel"))
    user.choose("save_as")
    assert not path.exists()
    user.answer_dialogs(pick_file(path), press("Save"))
    user.choose("save_as")
    assert [("name" in text, existed) for text, existed in warnings] == [(True, False)] * 2
    assert load(path).sizes == user.state.network.sizes


def test_closing_waits_for_a_save_and_stays_open_if_it_fails(launch, tmp_path):
    source = tmp_path / "die.bif"
    source.write_text(ROUNDED)
    user = launch()
    user.open(load(source))
    save_as(user.shell, tmp_path / "no such folder" / "die.bif")
    assert not user.window.close() and user.message(SAVING).error
    save_as(user.shell, tmp_path / "copy.bif")
    assert user.window.close()
    assert load(tmp_path / "copy.bif").nodes == user.state.network.nodes


def test_theme_and_panels_are_remembered(launch):
    first = launch()
    appearance.choose(first.shell, "dark")
    first.shell.docks["timing"].close()
    first.window.close()
    second = launch()
    assert second.shell.theme.dark
    assert second.shell.docks["timing"].isHidden()
    second.shell.actions["reset_panels"].trigger()
    assert not second.shell.docks["timing"].isHidden()


def test_resetting_the_panels_takes_back_the_room_that_one_took(launch):
    user = launch()
    canvas = user.shell.canvas
    before = canvas.height()
    user.shell.docks["repairs"].reveal()
    user.wait_until(lambda: canvas.height() < before - 50)
    user.choose("reset_panels")
    assert abs(canvas.height() - before) < 20


def test_a_file_that_loads_behind_a_dialog_waits_for_its_answer(user, tmp_path):
    (path := tmp_path / "die.bif").write_text(ROUNDED)
    asia = user.state.network

    def reply(dialog):
        open_file(user.shell, path)
        user.settle()
        pick_file(tmp_path / "asia.bnx")(dialog)

    user.answer_dialogs(reply)
    user.choose("save_as")
    user.wait_until(lambda: user.shell.workspace.path == path)
    assert load(tmp_path / "asia.bnx").variables == asia.variables


def test_a_menu_about_the_old_work_closes_when_a_file_opens(user, tmp_path):
    (path := tmp_path / "die.bif").write_text(ROUNDED)
    user.shell.open_menu("Smoker", user.window.geometry().center())
    open_file(user.shell, path)
    user.settle()
    assert user.shell.workspace.path == path and not QApplication.activePopupWidget()
