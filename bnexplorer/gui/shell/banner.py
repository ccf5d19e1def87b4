"""Messages at the foot of the graph, which never block the work."""

from collections.abc import Callable, Hashable, Mapping

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from bnexplorer.gui.theme import Theme, mix
from bnexplorer.gui.widgets.basic import button, column, flat_button, label, menu_text, row

MOST_BUTTONS_BESIDE = 2

Buttons = Mapping[str, Callable[[], object]]


class BannerMessage(QFrame):
    unfolding = Signal()

    def __init__(self, text: str, buttons: Buttons, error: bool, dismiss: Callable[[], None]):
        super().__init__()
        self.more = flat_button("", "Show the earlier messages", self.unfolding.emit)
        self.text, self.error = text, error
        self.setProperty("error", error)
        layout = row()
        layout.addSpacing(6)
        layout.addWidget(label(text, wrap=True), stretch=1)
        self.buttons = {name: button(menu_text(name), act) for name, act in buttons.items()}
        # Many buttons beside the text would leave it no room.
        below = row(None) if len(buttons) > MOST_BUTTONS_BESIDE else None
        for each in self.buttons.values():
            (layout if below is None else below).addWidget(each)
        layout.addWidget(self.more)
        layout.addWidget(flat_button("✕", "Dismiss", dismiss))
        self.setLayout(column(layout, *([] if below is None else [below]), margin=3, spacing=3))


class Banner(QWidget):
    """At most one message for each topic. Errors and the newest show, and the rest fold away."""

    resized = Signal(int)
    """With the height of the messages on show."""

    def __init__(self) -> None:
        super().__init__()
        self.messages: dict[Hashable, BannerMessage] = {}
        self._unfolded = False
        self._layout = column(spacing=0)
        self.setLayout(self._layout)

    def say(
        self, topic: Hashable, text: str, buttons: Buttons | None = None, *, error: bool = False
    ) -> None:
        self.dismiss(topic)
        self.messages[topic] = BannerMessage(
            text, buttons or {}, error, lambda: self.dismiss(topic)
        )
        self.messages[topic].unfolding.connect(self._unfold)
        self._layout.addWidget(self.messages[topic])
        self._unfolded = False
        self._fold()

    def dismiss(self, topic: Hashable) -> None:
        if message := self.messages.pop(topic, None):
            message.hide()
            message.deleteLater()
            self._fold()

    def clear(self) -> None:
        for topic in list(self.messages):
            self.dismiss(topic)

    def set_theme(self, theme: Theme) -> None:
        self.setStyleSheet(
            "".join(
                f'BannerMessage[error="{error}"] {{ background: {mix(theme.surface, colour, 0.12)};'
                f" border-left: 3px solid {colour}; border-top: 1px solid {theme.border}; }}"
                for error, colour in (("false", theme.accent), ("true", theme.danger))
            )
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit(max(self.contentsRect().height(), 0))

    def _unfold(self) -> None:
        self._unfolded = True
        self._fold()

    def _fold(self) -> None:
        messages = list(self.messages.values())
        folded = [each for each in messages[:-1] if not (each.error or self._unfolded)]
        for message in messages:
            message.more.setText(f"{len(folded)} more")
            message.more.setVisible(bool(folded) and message is messages[-1])
            message.setVisible(message not in folded)
