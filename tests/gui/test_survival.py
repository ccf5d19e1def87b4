"""The window outlives its workers and a lack of memory, with the user's work."""

import gc
import os
import sys
from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QWidget

from bnexplorer.gui.app import report_failure
from bnexplorer.gui.features.window import appearance
from tests import oracle

MORE_THAN_ANY_MACHINE_HAS = 2**58


def assert_posteriors_are_shown(user):
    for name, posterior in oracle.posteriors(user.state.network, user.state.evidence).items():
        np.testing.assert_allclose(user.shell.display.posteriors[name].distribution, posterior)


@pytest.mark.parametrize(
    ("disaster", "cause"),
    [
        ((os._exit, 9), "process was stopped"),
        ((np.ones, MORE_THAN_ANY_MACHINE_HAS), "ran out of memory"),
    ],
)
def test_a_lost_answer_is_explained_and_can_be_asked_for_again(user, monkeypatch, disaster, cause):
    worker = user.shell.answers.worker
    submit = worker.submit
    with monkeypatch.context() as patch:
        patch.setattr(worker, "submit", lambda *_: submit(*disaster))
        user.click_state("Smoker", "no")
    assert cause in user.message("trouble").text
    assert user.state.evidence.observed["Smoker"] == "no" and not user.shell.display.posteriors
    user.press("F5")
    assert user.message("trouble") is None
    assert_posteriors_are_shown(user)


def test_the_window_says_when_its_own_memory_runs_out(user, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", partial(report_failure, user.shell))
    before = user.state
    user.shell.loop.post(partial(np.ones, MORE_THAN_ANY_MACHINE_HAS))
    user.settle()
    assert user.message("failure").text.startswith("Memory ran out")
    assert user.state is before
    user.click_state("Smoker", "no")
    assert_posteriors_are_shown(user)


def test_no_widget_is_collected_while_qt_restyles_them_all(user):
    """A plot's discarded menus wait for the collector, and freeing one then would crash Qt."""

    class Witness(QWidget):
        def changeEvent(self, event):
            if event.type() is QEvent.Type.StyleChange:
                collecting.add(gc.isenabled())

    collecting, witness = set(), Witness()
    witness.ensurePolished()
    for theme in ("dark", "light"):
        appearance.choose(user.shell, theme)
    assert collecting == {False} and gc.isenabled()


def test_a_listener_that_fails_leaves_no_old_numbers_on_show(user, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", partial(report_failure, user.shell))
    changed = user.shell.workspace.changed
    monkeypatch.setattr(changed, "_listeners", [lambda _: 1 / 0, *changed._listeners])
    user.click_state("Smoker", "no")
    assert "ZeroDivisionError" in user.message("failure").text
    assert_posteriors_are_shown(user)
