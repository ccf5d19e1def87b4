"""The modes, the panels that each shows, and the first screen."""

from itertools import permutations

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTabBar, QToolButton

from bnexplorer.gui.features.window import numbers
from bnexplorer.gui.features.window.welcome import Welcome
from bnexplorer.gui.shell.heights import share_height
from bnexplorer.gui.shell.modes import Mode
from bnexplorer.model import Evidence
from bnexplorer.model.display import NumberStyle, format_chance, set_number_style
from bnexplorer.workers.worker import Activity
from bnexplorer.workspace.commands import cases, exploring
from bnexplorer.workspace.documents import read_sample
from bnexplorer.workspace.dynamic import with_slices
from bnexplorer.workspace.preferences import saved_number_style


def on_show(user):
    return {name: dock.geometry() for name, dock in user.shell.docks.items() if dock.in_view}


def switch_to(user, mode):
    [button] = [
        b for b in user.window.menuBar().findChildren(QToolButton) if b.text() == mode.title
    ]
    user.click(button)
    assert user.shell.mode is mode and button.isChecked()


def test_each_mode_shows_its_own_panels_and_remembers_them(user):
    user.shell.docks["inspector"].close()
    user.panel("variables")
    explore = on_show(user)
    for mode in [*list(Mode)[1:], Mode.EDIT]:
        switch_to(user, mode)
        assert all(mode in user.shell.docks[name].placement.modes for name in on_show(user))
        assert "variables" not in on_show(user)
    switch_to(user, Mode.EXPLORE)
    assert on_show(user) == explore


def test_the_layouts_outlast_the_window_and_damaged_ones_are_ignored(launch):
    first = launch()
    first.shell.docks["timing"].close()
    first.shell.set_mode(Mode.EDIT)
    first.panel("notes")
    first.window.close()
    first.shell.settings.setValue("layouts/teach", "{damaged")
    second = launch()
    second.settle()
    assert set(on_show(second)) == {"posteriors"}
    second.shell.set_mode(Mode.TEACH)
    second.shell.set_mode(Mode.EDIT)
    second.settle()
    assert "notes" in on_show(second)


def test_asking_for_a_panel_goes_to_its_mode(user):
    user.panel("editor")
    assert user.shell.mode is Mode.EDIT and user.shell.docks["editor"].in_view


def test_empty_panels_take_no_room_and_the_graph_does_not_move(user):
    user.window.resize(1280, 720)
    user.open(user.state.network.revised())
    canvas = user.shell.canvas
    before = canvas.geometry()
    assert "evidence" not in on_show(user)
    assert canvas.width() * canvas.height() >= 0.6 * 1280 * 720
    user.click_state("Smoker", "no")
    user.click_title("Bronchitis")
    assert {"evidence", "posteriors", "inspector"} <= on_show(user).keys()
    assert canvas.geometry() == before


def test_a_wide_panel_has_room_and_gives_it_back(user):
    before = on_show(user)
    user.panel("all_posteriors")
    assert on_show(user)["all_posteriors"].width() == 560
    user.shell.docks["all_posteriors"].close()
    user.settle()
    assert on_show(user) == before


def test_a_dragged_height_stays(user):
    evidence = user.shell.docks["evidence"]
    line = QPoint(evidence.geometry().center().x(), evidence.geometry().bottom() + 1)
    handle, before = user.window.windowHandle(), evidence.height()
    QTest.mouseMove(handle, line)
    QTest.mousePress(handle, Qt.MouseButton.LeftButton, pos=line)
    QTest.mouseMove(handle, line + QPoint(0, 60))
    user.settle()
    QTest.mouseRelease(handle, Qt.MouseButton.LeftButton, pos=line + QPoint(0, 60))
    user.click_title("Smoker")
    assert evidence.height() == before + 60


def test_tabs_are_never_cut(user):
    for name in ("notes", "cases", "all_posteriors", "posteriors"):
        user.panel(name)
    bars = user.window.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly)
    [bar] = [bar for bar in bars if bar.isVisible() and bar.count() == 4]
    assert bar.elideMode() is Qt.TextElideMode.ElideNone and bar.sizeHint().width() <= bar.width()


@pytest.mark.parametrize(
    ("wishes", "heights"),
    [
        ([50, 100, 100], [50, 100, 450]),
        ([50, None, 100], [50, 450, 100]),
        ([50, None, 900], [50, 367, 183]),
        ([900, 900, 900], [150, 300, 150]),
    ],
)
def test_stacked_panels_share_the_height(wishes, heights):
    assert share_height(600, wishes, [1, 2, 1]) == heights


@pytest.mark.parametrize(
    ("way", "mode"),
    [("Start from Data", Mode.DATA), ("Draw a Network", Mode.EDIT), ("Take a Lesson", Mode.TEACH)],
)
def test_the_first_screen_offers_the_ways_in(user, way, mode):
    user.choose("welcome")
    welcome = user.window.findChild(Welcome)
    user.click(welcome.buttons[way])
    assert user.shell.mode is mode and not welcome.isVisible()
    user.start_over()
    assert not welcome.isVisible()


def test_the_style_of_numbers_reaches_panels_and_workers_and_is_saved(user, monkeypatch, tmp_path):
    for name in ("XDG_CONFIG_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    written = []
    try:
        numbers.choose(user.shell, NumberStyle.ONE_IN)
        user.shell.run(Activity("answers", ""), format_chance, 0.002, then=written.append)
        assert user.panel("posteriors").grid.texts()[1][1] == "1 in 18.2"
        assert user.panel("posteriors").grid.columnWidth(0) > 80, "the names still have room"
        assert written == ["1 in 500"] and saved_number_style() is NumberStyle.ONE_IN
    finally:
        set_number_style(None)


def test_the_inspector_has_room_for_a_short_table(user):
    user.open(user.state.network.revised())
    user.shell.workspace.select(["Smoker"])
    user.settle()
    inspector = user.panel("inspector")
    assert inspector.grid.visibleRegion().boundingRect().height() >= 2 * inspector.grid.rowHeight(0)


def test_no_change_of_mode_widens_the_window(user):
    user.window.resize(1152, 648)
    user.open(read_sample("umbrella"))
    user.panel("cases")
    for modes in permutations(Mode, 2):
        for mode in modes:
            user.shell.set_mode(mode)
            user.settle()
            assert user.window.width() == 1152, modes


def test_a_refusal_names_the_case_in_the_way_and_goes_with_an_undo(user):
    user.open(read_sample("umbrella"))
    user.shell.do(
        exploring.set_evidence,
        Evidence({"Rain[3]": user.state.network.states("Rain[3]")[0]}),
        "observe",
    )
    user.shell.do(cases.keep_case, "Monday")
    user.shell.do(exploring.clear_evidence)
    user.shell.do(lambda state: with_slices(state, 2))
    assert "The case 'Monday' has a finding on Rain[3]" in user.message("refused").text
    user.choose("undo")
    assert not user.message("refused")
