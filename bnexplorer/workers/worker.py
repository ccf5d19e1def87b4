"""Heavy work, one job at a time and in another process. The newest request wins.

Threads would not do: they share the interpreter's lock, so they stall painting and spoil timings.
"""

import itertools
import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

from bnexplorer.model import BNExplorerError, Cancelled
from bnexplorer.model.display import number_style
from bnexplorer.workers import pool
from bnexplorer.workers.pool import ProcessPool, WorkerProcess
from bnexplorer.workers.process import Reply, Request, WorkerFailed
from bnexplorer.workers.serialization import unpickled
from bnexplorer.workspace.events import Event, Loop

CANCEL_TIMEOUT = 1.5
"""Seconds that a cancelled job gets to reach a checkpoint before its process is ended."""

_job_ids = itertools.count(1)


@dataclass(frozen=True)
class Activity:
    """A kind of background work. Each id has a worker of its own."""

    id: str
    label: str = field(compare=False)
    """What the status bar says while it runs."""


class Job:
    """One request. Its events fire on the loop's thread, and none fires after `ended`."""

    def __init__(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        self.id = next(_job_ids)
        self.function = function
        self.arguments = arguments
        self.active = True
        self.cancelled = False
        self.ends_process = False
        """Whether its process is stopped afterwards, so that its memory is given back at once."""
        self.process: WorkerProcess | None = None
        """While it runs."""
        self.result: Event[[Any]] = Event()
        """What the function returned; or, from a generator, each value that it yields."""
        self.progress: Event[[str, float | None]] = Event()
        self.failed: Event[[BNExplorerError]] = Event()
        """Not for a job that was cancelled, or replaced by a newer one."""
        self.ended: Event[[]] = Event()

    def _receive(self, reply: Reply, content: Any) -> None:
        if not self.active:
            return
        if reply is Reply.RESULT:
            self.result.emit(content)
        elif reply is Reply.PROGRESS:
            self.progress.emit(*content)
        else:
            self.active = False
            if reply is Reply.FAILED and not isinstance(content, Cancelled):
                self.failed.emit(content)
            self.ended.emit()


class Worker:
    """Runs picklable functions one at a time, each in a process from the pool."""

    def __init__(self, loop: Loop, processes: ProcessPool) -> None:
        self.loop = loop
        self._processes = processes
        self._job: Job | None = None
        self._queue: SimpleQueue[Job | None] = SimpleQueue()
        self._closed = False
        self._child: WorkerProcess | None = None
        """The process that runs the current job, or that ran the last."""
        self._dispatcher = threading.Thread(target=self._dispatch_jobs, daemon=True)
        self._dispatcher.start()
        self.submitted: Event[[Job]] = Event()

    @property
    def busy(self) -> bool:
        return self._job is not None and self._job.active

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Job:
        """Run `function(*arguments)` in place of whatever the worker is doing."""
        self.cancel()
        job = self._enqueue(Job(function, arguments))
        self.submitted.emit(job)
        return job

    def run_if_idle(self, function: Callable[[], None]) -> None:
        """Housekeeping, which replaces nothing and is not announced."""
        if not self.busy:
            self._enqueue(Job(function, ()))

    def cancel(self) -> None:
        if (job := self._job) and job.active:
            if child := job.process:
                child.cancel(job.id)
            job.cancelled = True
            job._receive(Reply.DONE, None)

    def close(self) -> None:
        """End the job and the pool's idle processes. No event fires from here on."""
        self._closed = True
        if job := self._job:
            job.active = False
        self._queue.put(None)
        if job and (child := job.process):
            child.process.kill()
        self._dispatcher.join()
        self._processes.stop_idle()

    def _enqueue(self, job: Job) -> Job:
        job.active = not self._closed
        self._job = job
        self._queue.put(job)
        return job

    def _dispatch_jobs(self) -> None:
        """The dispatcher thread: starting, pickling and waiting all stay off the loop's thread."""
        while job := self._next_job():
            if not job.active:
                continue
            try:
                self._deliver(job, *self._run(job))
            except (EOFError, OSError, MemoryError):
                problem = "The computation's process was stopped, perhaps for lack of memory."
                self._deliver(job, Reply.FAILED, WorkerFailed(problem))
            except Exception as error:
                problem = f"The computation could not be passed to its process: {error!r}."
                self._deliver(job, Reply.FAILED, WorkerFailed(problem))

    def _next_job(self) -> Job | None:
        while True:
            try:
                return self._queue.get(timeout=pool.IDLE_TIMEOUT)
            except Empty:
                self._processes.stop_long_idle()

    def _run(self, job: Job) -> tuple[Reply, Any]:
        """The job's last reply. Its process is free again by then, for a job that follows on."""
        child = self._child = job.process = self._processes.take(self._child)
        last = None
        try:
            last = self._relay_replies(job, child)
            return last or (Reply.DONE, None)
        finally:
            job.process = None
            if last and not job.ends_process:
                self._processes.give_back(child)
            else:
                child.stop()

    def _relay_replies(self, job: Job, child: WorkerProcess) -> tuple[Reply, Any] | None:
        """Pass on the replies until the last. None if a cancelled job does not stop in time."""
        child.send(Request(job.id, job.function, job.arguments, number_style()))
        deadline = math.inf  # A process that is still starting up is never given up on.
        while not self._closed and time.monotonic() < deadline:
            if not job.active:
                child.cancel(job.id)  # It may have been cancelled before it had a process.
            if child.pipe.poll(0.05):
                reply, content = unpickled(child.pipe.recv_bytes)
                if reply in (Reply.DONE, Reply.FAILED):
                    return reply, content
                if reply is Reply.STARTED:
                    deadline = time.monotonic() + CANCEL_TIMEOUT
                else:
                    self._deliver(job, reply, content)
            if job.active and deadline < math.inf:
                deadline = time.monotonic() + CANCEL_TIMEOUT
        return None

    def _deliver(self, job: Job, reply: Reply, content: Any) -> None:
        if job.active:
            self.loop.post(partial(job._receive, reply, content))
