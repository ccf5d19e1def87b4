from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint

from bnexplorer.experiments.generator import Recipe, generate
from bnexplorer.gui.features.timing.history import TimingHistory
from bnexplorer.inference.comparison import Comparison
from bnexplorer.inference.timing import Timing
from bnexplorer.model import TooLarge
from bnexplorer.reports import timing
from bnexplorer.workspace.state import State


def steady(milliseconds, runs=3):
    return Timing((milliseconds / 1000,) * runs)


COMPARISON = Comparison(
    ve=steady(4),
    ctp_cold=steady(80),
    ctp_stored=steady(1),
    compilation=steady(10),
    trees_compiled=1,
    posteriors=1,
    all_posteriors=False,
    difference=0.0,
    pruned=7,
    messages_reused=2,
    recomputed=frozenset(),
    reused=frozenset(),
)


def test_each_verdict_says_which_ctp_it_is_about():
    assert timing.ve_in_brief(COMPARISON) == "4 ms, 7 nodes pruned"
    assert timing.ctp_in_brief(COMPARISON) == "80 ms cold, 1 ms with 2 messages reused"
    assert timing.verdict(COMPARISON) == "VE is 20× faster than cold CTP."
    stored = timing.verdict_with_stored_messages(COMPARISON)
    assert stored == "CTP with its stored messages is 4.0× faster than VE."


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"ctp_cold": Timing((0.003, 0.006, 0.009))}, "too close to call"),
        ({"ve": steady(4, runs=1), "ctp_cold": steady(6, runs=1)}, "too close to call"),
        ({"ctp_cold": Timing((0.003, 0.4))}, "too noisy to call"),
        ({"ctp_cold": Timing((5.0,), stopped_after=3)}, "VE is over 1,250× faster"),
        ({"ve": Timing((0.001,), stopped_after=3)}, "Time ran out"),
        ({"ctp_cold": Timing(refusal=TooLarge(9, 1))}, "Only VE fits"),
        ({"difference": 0.02}, "The answers differ by 2.0e-02."),
    ],
)
def test_no_verdict_comes_from_noise_or_an_unfinished_run(changes, expected):
    assert expected in timing.verdict(replace(COMPARISON, **changes))


def totals_after(comparison, questions):
    history = TimingHistory()
    for _ in range(questions):
        history.add("", comparison, tree=1, search_seconds=0)
    return history.summary()


def test_the_break_even_is_read_from_the_running_totals():
    assert totals_after(COMPARISON, 2).endswith("CTP 12 ms, with 10 ms to compile: VE is ahead.")
    assert totals_after(COMPARISON, 5).endswith("CTP has been ahead since question 4.")
    assert "since" not in totals_after(replace(COMPARISON, compilation=steady(10, runs=1)), 9)
    noisy = replace(COMPARISON, ctp_stored=Timing((0.001, 0.003, 0.005)))
    assert totals_after(noisy, 30).endswith("too close to call.")


def test_the_totals_say_when_they_leave_out_a_question():
    history = TimingHistory()
    for comparison in COMPARISON, replace(COMPARISON, ve=Timing((5.0,), stopped_after=3)):
        history.add("", comparison, tree=1, search_seconds=0)
    assert history.summary().startswith("Over the 1 question that both finished, VE took 4 ms")


def test_the_strip_folds_to_make_room_for_a_panel_below_it(user):
    strip = user.panel("timing")
    folded = strip.height()
    user.click(strip.fold)
    user.panel("orderings")
    assert not strip.unfolded and user.shell.panels.docks["timing"].height() == folded
    user.shell.panels.docks["orderings"].close()


def test_the_strip_is_one_line_alive_without_a_target_and_its_points_name_their_questions(user):
    user.open(State.of(user.state.network))
    panel = user.panel("timing")
    assert panel.height() < 2.2 * panel.fontMetrics().lineSpacing()
    assert panel.subject.isVisible() and "The answers agree" in panel.verdict.text()
    assert all(each.text() in each.toolTip() for each in (panel.ve, panel.ctp))
    user.click_title("Lung cancer")
    user.click_state("Smoker", "yes")
    user.click(panel.fold)
    assert [row[0] for row in panel.details.grid.texts()] == [
        "VE",
        "CTP, cold",
        "CTP, stored",
    ]
    plot = panel.details.plots[0]
    plot.settle()
    assert plot.tip_at(QPoint(0, 40)).startswith("1. All posteriors, given no evidence")
    assert "Lung cancer, given Smoker = yes" in plot.tip_at(QPoint(plot.width(), 40))
    user.click(panel.fold)
    assert panel.height() < 2.2 * panel.fontMetrics().lineSpacing()


def test_timing_all_the_posteriors_can_be_stopped(user):
    user.shell.workspace.open(State.of(generate(Recipe(150, 3, 3))), "large")
    panel = user.shell.docks["timing"].reveal()
    comparison = user.shell.computations.comparison
    user.wait_until(lambda: comparison.running and panel.verdict.text() == "Timing…")
    assert panel.stop.isVisible()
    user.click(panel.stop, settle=False)
    assert (panel.verdict.text(), panel.stop.text()) == ("The timing was stopped.", "Time Again")
