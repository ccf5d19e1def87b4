"""The Help menu."""

from importlib.metadata import version

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMessageBox

from bnexplorer.gui.shell import Shell

GESTURES = {
    "Click a state": "observe it; click again to clear it",
    "Click a title": "select the node and make it the target",
    "Click the pin": "keep it a target while you ask about others",
    "Drag a node": "move it",
    "Drag the background": "pan; the wheel zooms",
    "Right-click": "everything that can be done with a node",
    "Point at a pruned node": "see why it is pruned",
    "Click Edit": "double-click to add a node, and drag from its dot to draw an arc",
}


def install(shell: Shell) -> None:
    def tell(title: str, text: str) -> None:
        box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, parent=shell.window)
        box.finished.connect(box.deleteLater)
        box.open()

    rows = "".join(f"<tr><td><b>{a}</b></td><td>{b}</td></tr>" for a, b in GESTURES.items())
    table = f'<table cellspacing="8" style="white-space: nowrap">{rows}</table>'
    shell.add_action("Help/help", "&Gestures", lambda: tell("Gestures", table), "F1")
    about = shell.add_action(
        "Help/about",
        "&About BN Explorer",
        lambda: tell(
            "About",
            f"<h3>BN Explorer {version('bnexplorer')}</h3>"
            "<p>Exact inference for discrete Bayesian networks.</p>"
            "<p>Its two engines follow Nevin L. Zhang, “Computational Properties of Two Exact "
            "Algorithms for Bayesian Networks”.</p>",
        ),
    )
    about.setMenuRole(QAction.MenuRole.AboutRole)
