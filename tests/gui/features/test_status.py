from PySide6.QtWidgets import QLabel


def test_a_passing_message_stands_beside_the_counts(user):
    bar, width = user.window.statusBar(), user.window.width()
    counts, notice = (bar.findChild(QLabel, name) for name in ("counts", "notice"))
    bar.clearMessage()
    user.settle()
    before = bar.grab().copy(0, 0, counts.width(), bar.height()).toImage()
    user.shell.notify(text := "Saved a file with a long name. " * 20)
    user.settle()
    assert bar.grab().copy(0, 0, counts.width(), bar.height()).toImage() == before
    assert notice.text() == text and notice.x() >= counts.geometry().right()
    assert user.window.width() == width
