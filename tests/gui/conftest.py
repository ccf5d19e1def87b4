import multiprocessing

import pytest
from PySide6.QtCore import QSettings

from tests.gui.user import User


def settings_in(folder):
    return QSettings(str(folder / "window.ini"), QSettings.Format.IniFormat)


@pytest.fixture(scope="session", autouse=True)
def empty_clipboard(qapp):
    """The offscreen clipboard would free a copied picture after Python has ended, and crash."""
    yield
    qapp.clipboard().clear()


@pytest.fixture(scope="module")
def shared_user(qapp, tmp_path_factory):
    """Workers take a while to start, so the tests of a module share one window."""
    before = set(multiprocessing.active_children())
    user = User(settings_in(tmp_path_factory.mktemp("settings")))
    yield user
    user.leave()
    assert set(multiprocessing.active_children()) <= before, "a worker outlived its window"


@pytest.fixture
def user(shared_user, qtbot):
    """Someone at a settled window on the Asia sample, with the default panels."""
    shared_user.start_over()
    return shared_user


@pytest.fixture
def launch(qtbot, tmp_path):
    """Starts fresh, empty windows, which share settings like successive runs of the program."""
    before, users = set(multiprocessing.active_children()), []

    def launch():
        users.append(User(settings_in(tmp_path)))
        return users[-1]

    yield launch
    for user in users:
        user.leave()
    assert set(multiprocessing.active_children()) <= before, "a worker outlived its window"
