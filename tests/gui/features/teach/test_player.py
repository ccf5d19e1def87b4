import csv
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from bnexplorer.experiments.generator import Recipe, generate
from bnexplorer.graphs.clique_tree import compile_tree
from bnexplorer.gui.features.teach import saving
from bnexplorer.gui.shell.modes import Mode
from bnexplorer.gui.widgets.cpt_grid import CptGrid
from bnexplorer.model import Evidence
from bnexplorer.teaching.frames import PortState
from bnexplorer.workspace.commands.tables import set_rows
from bnexplorer.workspace.documents import read_sample
from tests import oracle
from tests.gui.user import pick_file
from tests.teaching.walking import TEXTBOOK


@pytest.mark.parametrize("keys", ["F6", "F7", "F9", "Ctrl+F9", "Shift+F9"])
def test_stepping_back_restores_each_step_and_the_end_is_the_posterior(lecturer, keys):
    lecturer.press(keys)
    seen = []
    for _ in range(4):
        seen.append((lecturer.words(), lecturer.numbers()))
        lecturer.press("Right")
    assert len({words for words, _ in seen}) == 4
    for earlier in reversed(seen):
        lecturer.click(lecturer.player.transport.back)
        assert (lecturer.words(), lecturer.numbers()) == earlier
    lecturer.press("End")
    assert lecturer.numbers() == lecturer.posterior()


def test_playing_runs_to_the_end_and_the_scrubber_goes_back(lecturer):
    transport = lecturer.player.transport
    lecturer.press("F7")
    transport.speed.setCurrentText("16×")
    lecturer.press("Space")
    assert transport.playing
    lecturer.user.wait_until(lambda: not transport.playing)
    assert lecturer.words().startswith("Normalise")
    transport.scrubber.setValue(1)
    lecturer.wait()
    assert lecturer.words().startswith("Instantiate")
    lecturer.press("Ctrl+Right", "Ctrl+Right")
    assert lecturer.words().startswith("Multiply")


def test_a_click_on_a_node_says_why_it_is_kept_or_pruned(lecturer):
    lecturer.press("F6")
    lecturer.click_name("X-ray")
    assert "X-ray ← TB or cancer ← Lung cancer" in lecturer.words()
    lecturer.click_name("Dyspnoea")
    assert "barren" in lecturer.words()


def test_d_separation_follows_clicks_on_names_and_states(lecturer):
    lecturer.user.open(replace(read_sample("student"), evidence=Evidence()))
    lecturer.press("Shift+F6")
    assert "Difficulty" not in lecturer.stage.panes[0].step.picture.dependent
    lecturer.click_name("Difficulty")
    assert "blocked. Grade is a collider" in lecturer.words()
    lecturer.click_state("Letter", "weak")
    assert "is open" in lecturer.words() and "Letter has a finding" in lecturer.words()
    lecturer.press("End")
    assert "A path still joins Intelligence and Difficulty" in lecturer.words()


def test_a_clicked_ordering_shows_its_cost_and_can_be_undone(lecturer):
    lecturer.user.open(replace(lecturer.user.state, evidence=Evidence(), target="Dyspnoea"))
    lecturer.press("F7")
    lecturer.click_name("Smoker")
    assert "Summing Smoker" in lecturer.words()
    joint = oracle.joint(lecturer.user.state.network)
    assert lecturer.numbers() == pytest.approx(np.einsum(joint, range(8), [3, 4]).ravel())
    lecturer.click_name("TB or cancer")
    costs = {row[0]: int(row[1]) for row in lecturer.playback.tables.pages[-1].listing.rows}
    assert costs["This ordering"] > costs["Weighted min-fill"]
    lecturer.click_name("X-ray")
    assert "X-ray is not left" in lecturer.player.transport.status.text()
    lecturer.press("Ctrl+Z", "End")
    assert lecturer.player.options.ordering.text() == "Smoker"
    assert lecturer.numbers() == lecturer.posterior()


def test_a_typed_ordering_serves_every_walk_and_its_table_is_saved(lecturer, tmp_path):
    options, user = lecturer.player.options, lecturer.user
    user.open(replace(read_sample("student"), evidence=Evidence(), target="Job"))
    lecturer.press("F7")
    lecturer.enter(options.ordering, "C, D, Q")
    assert "no variable 'Q'" in user.message("refused").text and options.ordering.hasFocus()
    lecturer.enter(options.ordering, "C, D, I, H, G, S, L")
    lecturer.click(options.prune, QPoint(8, options.prune.height() // 2))
    lecturer.press("F8", "Ctrl+Right", "Ctrl+Right", "Right", "Right", "Right")
    assert "Eliminating Happy" in lecturer.words()
    lecturer.press("F7")
    lecturer.save("save_walk_table", tmp_path / "table.csv")
    header, *rows = csv.reader((tmp_path / "table.csv").read_text("utf-8-sig").splitlines())
    assert header[:5] == ["Step", "Variable", "Factors used", "Scope", "New factor"]
    assert tuple(row[1] for row in rows) == TEXTBOOK


def test_a_click_while_building_shows_a_subtree_and_a_dragged_clique_stays(lecturer):
    lecturer.press("F8")
    lecturer.click_name("Bronchitis")
    pane = lecturer.tree_pane
    assert pane.step.picture.lit == pane.step.boxes_of(["Bronchitis"])
    before, start = pane.step.centre(0), pane.to_widget().map(pane.step.rects[0].center()).toPoint()
    QTest.mousePress(pane, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(pane, start + QPoint(40, 20))
    QTest.mouseRelease(pane, Qt.MouseButton.LeftButton, pos=start + QPoint(40, 20))
    dropped = pane.step.centre(0)
    lecturer.click_name("Smoker")
    assert pane.step.centre(0) == pytest.approx(dropped) != before


def test_messages_can_be_read_and_survive_all_but_evidence_behind_them(lecturer):
    lecturer.press("F9", "End")
    tree, network = lecturer.playback.graphs.tree, lecturer.user.state.network
    sent = lecturer.ports(PortState.FRESH)
    [from_x_ray] = [p for p in sent if p[0] == tree.home[network.index("X-ray")]]
    lecturer.click_port(from_x_ray)
    assert lecturer.numbers() == [0.98, 0.05]

    lecturer.click_state("X-ray", "normal")
    emptied = lecturer.ports(PortState.EMPTIED)
    assert from_x_ray in emptied and lecturer.ports(PortState.REUSED) == sent - emptied != set()
    lecturer.click_port(from_x_ray)
    assert lecturer.player.transport.status.text() == "That port is empty"
    lecturer.press("End")
    assert lecturer.ports(PortState.FRESH) == emptied

    lecturer.click_name("Dyspnoea")
    lecturer.press("End")
    assert 0 < len(lecturer.ports(PortState.FRESH)) < len(sent)
    assert lecturer.numbers() == lecturer.posterior()
    lecturer.enter(lecturer.player.options.ordering, "TB or cancer")
    lecturer.press("End")
    assert lecturer.playback.graphs.tree != tree and not lecturer.ports(PortState.REUSED)


def test_a_table_opens_to_be_read_and_a_step_without_one_keeps_no_room(lecturer):
    stage = lecturer.stage
    lecturer.press("F6")
    assert stage.panes[0].width() == stage.width() and not stage.board_view.isVisible()
    lecturer.press("End")
    lecturer.click(stage.board_view, QPoint(30, 30))
    assert stage.reader.isVisible() and lecturer.numbers() == lecturer.posterior()
    lecturer.press("T")
    assert stage.panes[0].width() == stage.width()
    lecturer.press("T")
    assert stage.board_view.isVisible()


def test_no_numbers_are_shown_for_other_findings_or_unfinished_rows(lecturer):
    lecturer.press("F7", "End")
    lecturer.user.shell.actions["clear_all_findings"].trigger()
    assert lecturer.playback.slide is None and lecturer.playback.tables is None
    lecturer.user.shell.do(set_rows, "Smoker", {0: (0.3, 0.6)})
    lecturer.wait()
    assert "Smoker is unfinished" in lecturer.words() and not lecturer.numbers()
    lecturer.press("Ctrl+Z", "End")
    assert lecturer.numbers() == lecturer.posterior()


def test_without_a_target_the_first_click_chooses_one(lecturer):
    lecturer.user.choose("clear_targets")
    lecturer.press("F7")
    assert lecturer.words().startswith("No target")
    lecturer.click_name("Smoker")
    lecturer.press("End")
    assert lecturer.user.state.target == "Smoker" and lecturer.numbers() == lecturer.posterior()


def test_presenting_and_walking_give_the_window_back_as_it_was(lecturer):
    shell = lecturer.user.shell

    def looks():
        docks = {name for name, dock in shell.docks.items() if dock.isVisible()}
        header = lecturer.stage.reader.grid.horizontalHeader()
        return docks, shell.theme.name, shell.mode, header.fontMetrics().height()

    before = looks()
    lecturer.press("F11", "F7")
    assert looks()[:3] == (set(), "high-contrast", Mode.TEACH)
    least = shell.window.minimumSizeHint()
    assert least.width() <= 1280 and least.height() <= 720
    lecturer.press("R", "Esc")
    assert shell.canvas.isVisible() and looks()[:2] == (set(), "high-contrast")
    lecturer.press("Esc")
    assert looks() == before


def test_the_button_that_starts_a_presentation_offers_to_leave_it(lecturer):
    lecturer.press("F7")
    button = lecturer.teaching.walk_bar.present
    for text, presenting in ("Leave", True), ("Present", False):
        lecturer.click(button)
        assert button.text() == text
        assert lecturer.user.shell.actions["presentation_mode"].isChecked() == presenting


def test_the_tables_of_the_panels_grow_with_the_type_and_shrink_again(lecturer):
    grid = lecturer.user.panel("inspector").findChild(CptGrid)

    def sizes():
        return grid.columnWidth(0), grid.columnWidth(1), grid.rowHeight(0)

    before = sizes()
    lecturer.press("F11")
    assert all(large > small for large, small in zip(sizes(), before, strict=True))
    lecturer.press("F11")
    assert sizes() == pytest.approx(before, abs=1)


def test_a_saved_walk_has_the_tables_of_each_step(lecturer, tmp_path):
    lecturer.press("F7")
    lecturer.save("save_step", tmp_path / "step.svg")
    lecturer.save("save_walk", tmp_path / "walk.pdf")
    lecturer.save("save_walk", tmp_path / "walk.gif")
    assert "Pruning drops 3 variables" in (tmp_path / "step.svg").read_text("utf-8")
    pages = [
        " ".join(page.extract_text().split()) for page in PdfReader(tmp_path / "walk.pdf").pages
    ]
    assert "0.98" in pages[1] and "0.02" not in pages[1]  # The X-ray's table, instantiated.
    assert all(number in pages[2] for number in ("0.5", "0.99", "0.495"))  # Inputs and product.
    state = lecturer.user.state
    assert f"{oracle.posteriors(state.network, state.evidence)[state.target][0]:.4f}" in pages[-1]
    with Image.open(tmp_path / "walk.gif") as image:
        assert (image.n_frames, image.size) == (len(pages), (1280, 720))
    lecturer.user.choose("copy_picture")
    assert QApplication.clipboard().image().size().toTuple() == (2560, 1440)
    QApplication.clipboard().clear()


def test_a_walk_too_long_or_misnamed_leaves_no_file(lecturer, tmp_path, monkeypatch):
    monkeypatch.setitem(saving.MOST_STEPS, ".gif", 5)
    lecturer.press("F7")
    for name, cause in ("walk.gif", "and at most 5"), ("walk.png", "must end in .pdf or .gif"):
        lecturer.save("save_walk", tmp_path / name)
        assert cause in lecturer.user.message(saving.ACTIVITY).text
    assert not list(tmp_path.iterdir())


def test_a_cancelled_save_leaves_no_file(lecturer, tmp_path):
    user, progress = lecturer.user, []
    user.open(generate(Recipe(variables=150, mean_parents=1, mean_states=2, seed=1)))
    lecturer.press("F8")
    worker = user.shell.computations.worker(saving.ACTIVITY)

    def watch(job):
        job.progress.connect(lambda _, done: progress.append(done))

    worker.submitted.connect(watch)
    user.answer_dialogs(pick_file(tmp_path / "walk.pdf"))
    user.shell.actions["save_walk"].trigger()
    user.wait_until(lambda: any(progress))
    worker.cancel()
    worker.submitted.disconnect(watch)
    # The worker takes this up only once the first job has stopped.
    lecturer.save("save_walk", tmp_path / "walk.png")
    assert "must end in .pdf or .gif" in user.message(saving.ACTIVITY).text
    assert not list(tmp_path.iterdir()) and not user.shell.closing_guards


def test_a_message_covers_none_of_the_player(lecturer):
    banner, transport = lecturer.user.shell.banner, lecturer.player.transport
    lecturer.press("F7")
    before = transport.y()
    lecturer.enter(lecturer.player.options.ordering, "Nobody")
    foot = transport.mapToGlobal(transport.rect().bottomLeft())
    assert banner.height() and foot.y() < banner.mapToGlobal(QPoint()).y()
    lecturer.enter(lecturer.player.options.ordering, "Smoker")
    assert transport.y() == before


def test_a_complete_ordering_is_handed_to_explore_when_asked(lecturer):
    options, user = lecturer.player.options, lecturer.user
    user.open(replace(read_sample("student"), evidence=Evidence(), target="Job"))
    lecturer.press("F8")
    lecturer.enter(options.ordering, "G, I, S")
    assert not options.use.isEnabled()
    lecturer.enter(options.ordering, "G, I, S, L, H, C, D")
    taught = lecturer.playback.graphs.tree
    assert user.state.ordering is None
    lecturer.click(options.use)
    lecturer.press("Esc")
    explored = compile_tree(user.state.network, ordering=user.state.ordering)
    assert explored.cliques == taught.cliques != compile_tree(user.state.network).cliques
    lecturer.press("Ctrl+Z")
    assert user.state.ordering is None


def test_a_large_graph_is_followed_unless_that_is_turned_off(lecturer):
    lecturer.user.open(generate(Recipe(variables=150, mean_parents=1, mean_states=2, seed=1)))
    lecturer.press("F8", "Right", "Right")
    pane = lecturer.stage.panes[0]
    assert pane.visible_area().contains(pane.step.focus())
    assert not pane.visible_area().contains(pane.step.bounds())
    lecturer.press("F")
    assert pane.visible_area().contains(pane.step.bounds())
    lecturer.press("F")


def test_the_keyboard_chooses_what_to_sum_out_and_reads_a_port(lecturer):
    def pick(key, option):
        def reply(dialog):
            assert option in dialog.comboBoxItems()
            dialog.setTextValue(option)
            dialog.accept()

        lecturer.user.answer_dialogs(reply)
        lecturer.press(key)
        lecturer.user.window.activateWindow()
        lecturer.user.wait_until(QApplication.focusWidget)

    lecturer.press("F9", "M")
    assert lecturer.player.transport.status.text() == "No port holds a message"
    lecturer.press("End")
    pick("M", "C2→C6")
    assert lecturer.numbers() == [0.98, 0.05]
    lecturer.press("F7")
    pick("N", "TB or cancer")
    assert "Summing TB or cancer" in lecturer.words()
