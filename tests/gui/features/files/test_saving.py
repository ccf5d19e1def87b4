import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QPointF

from bnexplorer import load, save
from bnexplorer.formats import load_document
from bnexplorer.gui.features.files.opening import open_file, recent_files
from bnexplorer.gui.features.files.recovery import Recovery
from bnexplorer.gui.features.files.saving import ACTIVITY as SAVING
from bnexplorer.gui.features.files.saving import save_as
from bnexplorer.gui.features.graph.saved_view import current_view
from bnexplorer.workspace.backup import backups_in
from bnexplorer.workspace.commands import exploring
from bnexplorer.workspace.documents import read_file, read_sample
from tests.formats.bnx.test_bnx import VERSION_1
from tests.gui.user import pick_file

EDITS_AND_WAITS = """
import sys, pathlib
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
from bnexplorer.gui.features.files.opening import open_file
from bnexplorer.gui.features.files.recovery import Recovery
from tests.gui.user import User
app, path = QApplication([]), pathlib.Path(sys.argv[1])
user = User(QSettings(str(path.with_name("other.ini")), QSettings.Format.IniFormat))
Recovery(user.shell, path.with_name("recovery"))
open_file(user.shell, path)
user.settle()
user.panel("notes").insertPlainText("Not saved. ")
app.exec()
"""


def press(text):
    def reply(box):
        next(b for b in box.buttons() if b.text().replace("&", "") == text).click()

    return reply


def opened(user, path):
    open_file(user.shell, path)
    user.settle()
    return path


@pytest.fixture
def garden(tmp_path):
    return Path(shutil.copy(VERSION_1, tmp_path / "garden.bnx"))


@pytest.fixture
def asia(user, tmp_path):
    """The sample, saved as a workspace."""
    user.answer_dialogs(pick_file(tmp_path / "asia"))
    user.press("Ctrl+S")
    user.window.activateWindow()  # Offscreen, nothing hands the focus back after a dialog.
    user.settle()
    return tmp_path / "asia.bnx"


def test_the_mark_follows_edits_saves_and_undo(user, asia):
    assert user.window.windowTitle() == "asia.bnx[*]" and recent_files(user.shell) == [asia]
    user.click_state("Smoker", "yes")
    assert user.window.isWindowModified()
    user.press("Ctrl+S")
    assert not user.window.isWindowModified() and read_file(asia).evidence == user.state.evidence
    user.press("Ctrl+Z")
    assert user.window.isWindowModified()
    user.choose("redo")
    assert not user.window.isWindowModified()


def test_trying_findings_on_a_sample_is_not_work_but_moving_a_node_is(user):
    user.click_state("Smoker", "yes")
    assert not user.window.isWindowModified() and user.shell.may_discard()
    user.shell.do(exploring.move_nodes, {"Smoker": (0.0, 0.0)})
    user.answer_dialogs(press("Cancel"))
    assert not user.window.close()
    user.answer_dialogs(press("Save"), lambda dialog: dialog.reject())
    assert not user.window.close()


@pytest.mark.parametrize(("answer", "kept"), [("Save", True), ("Don't Save", False)])
def test_opening_the_same_file_again_asks_and_shows_what_is_on_disk(user, asia, answer, kept):
    user.click_state("Smoker", "yes")
    user.answer_dialogs(press(answer))
    opened(user, asia)
    assert ("Smoker" in user.state.evidence) is ("Smoker" in read_file(asia).evidence) is kept
    assert not user.window.isWindowModified()


def test_an_edit_made_during_a_save_is_still_unsaved(user, asia):
    user.click_state("Smoker", "yes")
    user.shell.actions["save"].trigger()
    user.click_state("Smoker", "no")
    assert user.window.isWindowModified()
    user.press("Ctrl+Z")
    assert not user.window.isWindowModified() and read_file(asia).evidence == user.state.evidence


@pytest.mark.parametrize("closing", [True, False])
def test_closing_or_replacing_the_work_waits_for_a_save(launch, garden, closing):
    user = launch()
    opened(user, garden)
    user.shell.do(exploring.clear_evidence)
    user.shell.actions["save"].trigger()
    assert user.window.close() if closing else user.shell.start_work(read_sample("asia"), "Asia")
    assert not read_file(garden).evidence


def test_undoing_back_to_other_work_during_a_save_leaves_each_its_own_file(user, asia):
    workspace, learned = user.shell.workspace, asia.with_name("learned.bnx")
    workspace.do_as_new_work(exploring.Edit("learn", read_sample("sprinkler")), "cases")
    save_as(user.shell, learned)
    workspace.undo()
    user.settle()
    assert "Smoker" not in read_file(learned).network
    assert workspace.path == asia and not workspace.modified


def test_notes_that_are_still_being_typed_are_saved(user, asia):
    user.choose("notes")
    user.type("See the survey")
    user.press("Ctrl+S")
    assert read_file(asia).notes == "See the survey"


def test_an_imported_file_is_left_alone_and_a_lossy_copy_is_no_save(user, tmp_path):
    source = tmp_path / "asia.bif"
    save(user.state.network, source)
    before = opened(user, source).read_bytes()
    user.click_state("Smoker", "yes")
    user.answer_dialogs(pick_file(tmp_path / "copy.net"), press("Save"))
    user.press("Ctrl+S")
    assert (tmp_path / "copy.net").exists() and source.read_bytes() == before
    assert user.window.isWindowModified() and user.shell.workspace.path == source


def test_a_format_that_holds_all_the_work_counts_as_saved(user, tmp_path):
    user.open(user.state.network)
    user.click_title("Smoker")
    user.shell.do(exploring.move_nodes, {"Smoker": (0.0, 0.0)})
    user.answer_dialogs(pick_file(tmp_path / "asia.bif"))
    user.choose("save_as")
    assert load(tmp_path / "asia.bif").node("Smoker").position == (0, 0)
    assert not user.window.isWindowModified()
    assert "'Visit to Asia' to 'Visit_to_Asia'" in user.message("adjusted").text


def test_a_file_that_changed_on_disk_is_overwritten_only_on_request(user, asia):
    shutil.copy(VERSION_1, asia)
    user.click_state("Smoker", "yes")
    user.answer_dialogs(press("Save"))
    assert not user.window.close() and asia.read_bytes() == VERSION_1.read_bytes()
    user.click(user.message(SAVING).buttons["Overwrite It"])
    assert "Smoker" in read_file(asia).evidence and not user.window.isWindowModified()


def test_the_view_comes_back(launch, garden):
    user = launch()
    opened(user, garden)
    stored = load_document(garden).view
    assert current_view(user.shell) == stored
    for tab, graph in ((1, "moral"), (2, "cliques"), (0, "dag")):
        user.shell.canvas.set_tab(tab)
        user.settle()
        pane, camera = user.shell.canvas.panes[graph], stored.cameras[graph]
        offset = pane.visible_area().center() - QPointF(*camera.centre)
        assert pane.zoom == camera.zoom and offset.manhattanLength() < 3
        assert current_view(user.shell).cameras == stored.cameras


def test_work_survives_a_kill_and_is_not_offered_while_its_window_lives(launch, garden):
    folder, root = garden.with_name("recovery"), Path(__file__).parents[4]
    user = launch()
    Recovery(user.shell, folder)
    process = subprocess.Popen([sys.executable, "-c", EDITS_AND_WAITS, garden], cwd=root)
    try:
        user.wait_until(lambda: any(backup.label.path for backup in backups_in(folder)))
        user.open(read_sample("asia"))
        assert user.message("recovery") is None
    finally:
        process.kill()
        process.wait()
    assert user.window.close()

    user = launch()
    Recovery(user.shell, folder)
    user.click(user.message("recovery").buttons["Recover"])
    assert user.state.notes == "Not saved. " + read_file(garden).notes
    assert user.window.isWindowModified() and len(backups_in(folder)) == 1
    user.choose("save")
    assert read_file(garden).notes == user.state.notes
    user.wait_until(lambda: not backups_in(folder))


def test_a_backup_is_discarded_only_on_request(launch, garden):
    user = launch()
    Recovery(user.shell, garden.parent)
    for answer, kept in (("Cancel", True), ("Discard", False)):
        user.answer_dialogs(press(answer))
        user.click(user.message("recovery").buttons["Discard…"])
        assert garden.exists() is kept


def test_a_backup_that_cannot_be_written_is_reported(launch, garden):
    user = launch()
    Recovery(user.shell, garden / "not a folder")
    opened(user, garden)
    user.shell.do(exploring.clear_evidence)
    user.wait_until(lambda: user.message("backup"))
    assert "would not survive a crash" in user.message("backup").text
