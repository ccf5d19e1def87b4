"""Progress and cancellation, without a parameter on every function in between.

Long work calls `checkpoint` now and then. Whoever started it may listen with `monitored`,
and stop it by raising `Cancelled` from the listener.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Monitor = Callable[[str, float | None], None]

_monitor: ContextVar[Monitor | None] = ContextVar("monitor", default=None)


def checkpoint(activity: str = "", fraction: float | None = None) -> None:
    """Offer to stop. With an `activity`, also say what is going on and how far it has come."""
    if monitor := _monitor.get():
        monitor(activity, fraction)


@contextmanager
def monitored(monitor: Monitor) -> Iterator[None]:
    token = _monitor.set(monitor)
    try:
        yield
    finally:
        _monitor.reset(token)
