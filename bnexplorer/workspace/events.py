"""How the workspace talks to whoever shows it, without knowing the toolkit."""

import sys
from collections.abc import Callable
from typing import Generic, ParamSpec, Protocol

P = ParamSpec("P")


class Event(Generic[P]):
    """Listeners, called in the order in which they subscribed.

    One that raises is reported and the rest still hear, or they would go on showing old numbers.
    """

    def __init__(self) -> None:
        self._listeners: list[Callable[P, object]] = []

    def connect(self, listener: Callable[P, object]) -> None:
        self._listeners.append(listener)

    def disconnect(self, listener: Callable[P, object]) -> None:
        self._listeners.remove(listener)

    def emit(self, *args: P.args, **kwargs: P.kwargs) -> None:
        for listener in tuple(self._listeners):
            try:
                listener(*args, **kwargs)
            except Exception as error:
                sys.excepthook(type(error), error, error.__traceback__)


class Loop(Protocol):
    """The event loop of the thread that owns the workspace."""

    def post(self, callback: Callable[[], None], delay: float = 0) -> None:
        """Call back on the loop's thread after `delay` seconds. Any thread may post."""
