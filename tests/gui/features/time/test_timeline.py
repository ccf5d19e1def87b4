from dataclasses import replace

import pytest
from PySide6.QtWidgets import QApplication

from bnexplorer import Evidence, Inference, Network, RuledOut
from bnexplorer.gui.features.time import panel as panel_module
from bnexplorer.gui.shell.modes import Mode
from bnexplorer.model import CPT
from bnexplorer.model.annotation import NodeAnnotation
from bnexplorer.model.display import format_chance
from bnexplorer.temporal.timeline import Estimate
from bnexplorer.workspace.commands import exploring
from bnexplorer.workspace.documents import read_sample
from bnexplorer.workspace.state import State


@pytest.fixture
def panel(user):
    user.open(read_sample("umbrella"))
    user.wait_until(lambda: user.window.findChild(panel_module.TimelinePanel))
    panel = user.window.findChild(panel_module.TimelinePanel)
    panel.estimate.setCurrentIndex(0)
    panel.chooser.one_slice.setChecked(True)
    user.settle()
    return panel


def on_canvas(user):
    return set(user.shell.canvas.figure().layout.positions)


def test_a_static_network_has_no_timeline(user):
    assert not any(p.isVisible() for p in user.window.findChildren(panel_module.TimelinePanel))
    assert not user.shell.actions["timeline"].isEnabled()


def test_a_click_on_a_cell_observes_it_and_the_estimates_follow(user, panel):
    user.click_cell(panel.grid, 1, 7)
    menu = QApplication.activePopupWidget()
    [no] = [action for action in menu.actions() if action.text().startswith("no")]
    user.click(menu, menu.actionGeometry(no).center())
    assert user.state.evidence.observed["Umbrella[6]"] == "no"
    inference = Inference(user.state.network)
    inference.set_evidence(user.state.evidence)
    rain, umbrella = panel.grid.texts()
    assert umbrella[7] == "no"
    assert rain[5] == f"yes: {format_chance(inference.posteriors('Rain[4]')['Rain[4]'][0])}"


def test_filtering_and_the_sequence(user, panel):
    panel.estimate.setCurrentText(Estimate.FILTERED)
    user.settle()
    assert panel.grid.texts()[0][1:3] == ["yes: 81.8 %", "yes: 88.3 %"]
    forecast, past, _ = panel.plots[0].sketch(user.shell.theme).marks
    assert (
        list(past.xs) == [0, 1, 2, 3, 4] and forecast.dashed and list(forecast.xs) == [4, 5, 6, 7]
    )
    panel.estimate.setCurrentText(Estimate.SEQUENCE)
    user.settle()
    assert panel.grid.texts()[0][1:] == ["yes", "yes", "no", "yes", "yes", "", "", ""]
    user.click_cell(panel.grid.names, 1)
    assert user.state.target.startswith("Umbrella") and panel.grid.texts()[0][3] == "no"


def test_the_slider_travels_along_a_long_unrolled_network(user, panel):
    panel.slices.setValue(100)
    user.click(panel.chooser.one_slice)
    panel.chooser.slider.setValue(70)
    in_view = user.shell.canvas.visible_variables()
    assert "Umbrella[70]" in in_view and len(in_view) < 30


def test_the_graph_shows_one_slice_or_all_and_each_node_once_to_edit(user, panel):
    panel.chooser.slider.setValue(5)
    user.settle()
    assert on_canvas(user) == {"Rain[4]", "Rain[5]", "Umbrella[5]"}
    user.shell.set_mode(Mode.EDIT)
    user.settle()
    assert on_canvas(user) == {"Rain", "Umbrella"}
    user.shell.set_mode(Mode.EXPLORE)
    user.settle()
    user.click(panel.chooser.one_slice)
    assert len(on_canvas(user)) == 16 and len(user.state.evidence) == 5


def test_a_series_is_loaded_in_one_step(user, panel, tmp_path, monkeypatch):
    (path := tmp_path / "days.csv").write_text("Umbrella\n" + "no\n?\n" * 6)
    monkeypatch.setattr(panel_module, "ask_what_to_open", lambda *_: path)
    before = user.state
    user.click(panel.load)
    assert user.state.evidence == Evidence({f"Umbrella[{t}]": "no" for t in range(0, 12, 2)})
    assert panel.slices.value() == 12
    user.choose("undo")
    assert user.state.evidence == before.evidence and panel.slices.value() == 8


def test_a_slice_with_a_finding_stays(user, panel):
    panel.slices.setValue(2)
    assert "finding on Umbrella[2]" in user.message("refused").text and panel.slices.value() == 8


def test_cells_use_the_labels_and_never_round_to_certainty(user, panel):
    rain, umbrella = user.state.model.nodes
    umbrella = replace(umbrella, annotation=NodeAnnotation(state_labels=("seen", "unseen")))
    rain = replace(rain, local=CPT([1, 1e-20]))
    user.open(State.of(Network([rain, umbrella], slices=3)))
    user.shell.do(exploring.set_evidence, Evidence({"Umbrella[2]": RuledOut("no")}))
    panel.estimate.setCurrentText(Estimate.FILTERED)
    user.settle()
    rains, umbrellas = panel.grid.texts()
    assert umbrellas[3] == "≠ unseen"
    assert rains[1] == f"yes: {format_chance(1, rest=1e-20)}" != f"yes: {format_chance(1)}"
