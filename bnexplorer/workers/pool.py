"""Worker processes, which activities take in turn."""

import multiprocessing
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ctypes import c_longlong
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path

import psutil

from bnexplorer.workers.process import Request, serve
from bnexplorer.workers.serialization import Serializer

IDLE_TIMEOUT = 120
"""Seconds that an idle process stays, holding its memory, in case there is another job."""

MOST_IDLE = 2

_starting = threading.Lock()


@contextmanager
def _worker_environment() -> Iterator[None]:
    """The variables that a new process should inherit. Other programs that we open should not."""
    # BLAS's own threads would fight the other workers for cores, and spoil their timings.
    wanted = {"OPENBLAS_NUM_THREADS"}
    try:
        folder = Path.cwd()
    except FileNotFoundError:  # It was deleted, and no process can start without one.
        os.chdir(folder := Path(os.sep))
    if folder not in [Path(entry).absolute() for entry in sys.path]:
        wanted.add("PYTHONSAFEPATH")  # or a user's statistics.py would be imported for Python's
    with _starting:
        added = wanted - os.environ.keys()
        os.environ.update(dict.fromkeys(added, "1"))
        try:
            yield
        finally:
            for name in added:
                del os.environ[name]


@_worker_environment()
def _start_serving(pipe: Connection, cancelled_job: c_longlong) -> BaseProcess:
    """Processes forked from one server share its modules, so each starts at once and is small."""
    arguments = pipe, cancelled_job
    if sys.platform == "linux":  # Forking is unsafe on macOS, and unknown on Windows.
        server = multiprocessing.get_context("forkserver")
        server.set_forkserver_preload(["bnexplorer.workers.computations"])
        # Its socket is in the temporary folder, whose path may be too long, or which was emptied.
        with suppress(OSError, EOFError):
            forked = server.Process(target=serve, args=arguments, daemon=True)
            forked.start()
            return forked
    spawn = multiprocessing.get_context("spawn")
    spawned = spawn.Process(target=serve, args=arguments, daemon=True)
    spawned.start()
    return spawned


class WorkerProcess:
    """A child process that runs one job at a time, and the pipe to it."""

    def __init__(self, low_priority: bool) -> None:
        self._cancelled_job = multiprocessing.RawValue(c_longlong, 0)
        self.pipe, far_end = multiprocessing.Pipe()
        self.process = _start_serving(far_end, self._cancelled_job)
        far_end.close()
        self._lower_priority(low_priority)
        self._serializer = Serializer()

    def send(self, request: Request) -> None:
        for part in self._serializer.pickled(request):
            self.pipe.send_bytes(part)

    def cancel(self, job_id: int) -> None:
        """Have the job stop at its next checkpoint. Any thread may call this."""
        self._cancelled_job.value = job_id

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()

    def _lower_priority(self, low_priority: bool) -> None:
        """Run below the window's priority, so that the window never waits for a core."""
        with suppress(psutil.Error):  # If it has died, the pipe will tell.
            process = psutil.Process(self.process.pid)
            if sys.platform != "win32":
                process.nice(process.nice() + (15 if low_priority else 10))
            elif low_priority:
                process.nice(psutil.IDLE_PRIORITY_CLASS)
            else:
                process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)


class ProcessPool:
    """Holds the idle processes, and starts another only if all are busy. Any thread may use it."""

    def __init__(self, low_priority: bool = False, permanent: bool = False) -> None:
        self._low_priority = low_priority
        self._permanent = permanent
        self._idle: dict[WorkerProcess, float] = {}
        """With the time at which each fell idle, the latest last."""
        self._lock = threading.Lock()

    def take(self, preferred: WorkerProcess | None = None) -> WorkerProcess:
        """An idle process, `preferred` if possible since it holds its caches; or a new one."""
        while True:
            with self._lock:
                if not self._idle:
                    break
                child = preferred if preferred and preferred in self._idle else [*self._idle][-1]
                del self._idle[child]
            if child.process.is_alive():
                return child
            child.stop()
        return WorkerProcess(self._low_priority)

    def give_back(self, child: WorkerProcess) -> None:
        with self._lock:
            self._idle[child] = time.monotonic()
        self.stop_idle(but=MOST_IDLE)

    def stop_idle(self, but: int = 0) -> None:
        """Stop the idle processes, except for the few most recently used."""
        with self._lock:
            surplus = [*self._idle][: max(0, len(self._idle) - but)]
            for child in surplus:
                del self._idle[child]
        for child in surplus:
            child.stop()

    def stop_long_idle(self) -> None:
        if not self._permanent:
            with self._lock:
                recent = sum(time.monotonic() - at < IDLE_TIMEOUT for at in self._idle.values())
            self.stop_idle(but=recent)
