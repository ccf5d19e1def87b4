"""Files that are written in the background, and must not be lost on the way."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from bnexplorer.gui.dialogs import confirm
from bnexplorer.gui.shell import Shell


def write_in_turn(
    shell: Shell, activity: str, path: Path, work: Callable[[], Any], then: Callable[[Any], object]
) -> None:
    """Run `work` for the file at `path`. Until it ends, closing the window asks first."""

    def may_close() -> bool:
        question = f"{path.name} is not written yet. Close without it?"
        return confirm(shell, question, [], "Close Anyway")

    def start() -> None:
        if shell.computations.lane(activity).busy:  # A new job in a lane would end the last.
            shell.loop.post(start, 0.1)
        else:
            job = shell.run(activity, work, then=then)
            job.ended.connect(partial(shell.closing_guards.remove, may_close))

    shell.closing_guards.append(may_close)
    start()
