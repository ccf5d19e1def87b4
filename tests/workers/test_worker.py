import multiprocessing
import os
import subprocess
import sys
import time
from contextlib import closing, suppress

import psutil
import pytest

from bnexplorer.model import TooLarge
from bnexplorer.workers import pool
from bnexplorer.workers import worker as worker_module
from bnexplorer.workers.pool import ProcessPool
from bnexplorer.workers.worker import Worker
from tests.oracle import random_network
from tests.workers import jobs


@pytest.fixture(scope="module")
def worker():
    worker = Worker(jobs.Loop(), ProcessPool())
    yield worker
    worker.close()


def heard(job):
    events = []
    job.result.connect(events.append)
    job.failed.connect(events.append)
    return events


def finish(worker, *request):
    events = heard(worker.submit(*request))
    worker.loop.run_until(lambda: not worker.busy)
    return events


def hang(worker):
    """The process that is now stuck."""
    pids = []
    worker.submit(jobs.hang).progress.connect(lambda pid, _: pids.append(int(pid)))
    worker.loop.run_until(lambda: pids)
    return pids[0]


def test_a_generator_streams_from_another_process_that_has_no_qt(worker):
    assert finish(worker, jobs.count, 3) == [0, 1, 2]
    assert finish(worker, os.getpid) != [os.getpid()]
    assert finish(worker, jobs.has_qt) == [False]


def test_the_newest_request_wins(worker):
    superseded = [heard(worker.submit(jobs.count, limit)) for limit in range(1, 30)]
    assert finish(worker, jobs.count, 2) == [0, 1]
    assert not any(superseded)


def test_a_job_reports_progress_and_stops_at_a_checkpoint(worker):
    pid, reports = finish(worker, os.getpid), []
    worker.submit(jobs.work_politely).progress.connect(lambda *report: reports.append(report))
    worker.loop.run_until(lambda: reports)
    assert reports == [("Working", 0.5)]
    assert finish(worker, os.getpid) == pid


def test_a_job_without_checkpoints_loses_its_process(worker, monkeypatch):
    monkeypatch.setattr(worker_module, "CANCEL_TIMEOUT", 0.2)
    pid = hang(worker)
    assert finish(worker, jobs.count, 1) == [0]
    assert not psutil.pid_exists(pid)


def test_the_network_and_what_is_kept_stay_in_the_worker(worker):
    network = random_network(1)
    [(first, copy)], [second] = (finish(worker, jobs.visits, network) for _ in range(2))
    assert (first, second) == (1, (2, copy))
    assert finish(worker, jobs.visits, random_network(2))[0][0] == 1


def test_errors_come_back_as_themselves(worker):
    [error] = finish(worker, jobs.refuse)
    assert isinstance(error, TooLarge) and error.needed == 10


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ((jobs.exhaust_memory,), "ran out of memory"),
        ((os._exit, 9), "process was stopped"),
        ((lambda: None,), "could not be passed"),
    ],
)
def test_the_worker_outlives_a_failure_and_sends_the_network_again(worker, request_, cause):
    network = random_network(3)
    finish(worker, jobs.visits, network)
    [error] = finish(worker, *request_)
    assert cause in str(error)
    assert finish(worker, jobs.visits, network)[0][0] == 1


def test_a_worker_starts_on_first_use_and_closes_in_mid_job():
    before, worker = multiprocessing.active_children(), Worker(jobs.Loop(), ProcessPool())
    assert multiprocessing.active_children() == before
    hang(worker)
    worker.close()
    assert multiprocessing.active_children() == before


def test_an_idle_worker_goes_unless_it_is_kept_and_the_worker_carries_on(monkeypatch):
    monkeypatch.setattr(pool, "IDLE_TIMEOUT", 0.01)
    keeping = Worker(jobs.Loop(), ProcessPool(permanent=True))
    with closing(keeping), closing(Worker(jobs.Loop(), ProcessPool())) as worker:
        kept, [idle] = finish(keeping, os.getpid), finish(worker, os.getpid)
        deadline = time.monotonic() + 60
        while psutil.pid_exists(idle):
            assert time.monotonic() < deadline
            time.sleep(0.01)
        assert finish(worker, jobs.count, 2) == [0, 1]
        assert finish(keeping, os.getpid) == kept


def test_a_job_can_have_its_process_end_with_it(worker):
    [before] = finish(worker, os.getpid)
    worker.submitted.connect(end := lambda job: setattr(job, "ends_process", True))
    finish(worker, time.sleep, 0.2)
    worker.submitted.disconnect(end)
    assert not psutil.pid_exists(before) and finish(worker, jobs.count, 2) == [0, 1]


MISHAPS = {
    "a long temporary path": "tempfile.tempdir = tempfile.mkdtemp('long' * 30, dir=os.getcwd())",
    "temporary files cleared": "ask(); shutil.rmtree(multiprocessing.util.get_temp_dir())",
    "a script among the user's files": "open('statistics.py', 'w').close()",
    "the folder deleted": "os.rmdir(os.getcwd())",
}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no fork server")
@pytest.mark.parametrize("mishap", MISHAPS)
def test_workers_start_whatever_has_become_of_the_folders(mishap, tmp_path, pytestconfig):
    (folder := tmp_path / "work").mkdir()
    program = (
        "import multiprocessing.util, shutil, statistics, tempfile\n"
        "from tests.workers.test_worker import *\n"
        "sys.path[0] = os.getcwd()\n"
        f"os.chdir({str(folder)!r})\n"
        "ask = lambda: finish(Worker(jobs.Loop(), ProcessPool()), statistics.median, [1, 3, 4])\n"
        f"{MISHAPS[mishap]}\n"
        "print(ask())"
    )
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONSAFEPATH"}
    root = pytestconfig.rootpath
    printed = subprocess.check_output([sys.executable, "-c", program], env=environment, cwd=root)
    assert printed.strip() == b"[3]"


def test_a_worker_ends_when_its_parent_is_killed(pytestconfig):
    program = (
        "from bnexplorer.workers.pool import ProcessPool\n"
        "from bnexplorer.workers.worker import Worker; from tests.workers import jobs\n"
        "worker = Worker(jobs.Loop(), ProcessPool())\n"
        "worker.submit(jobs.hang).progress.connect(lambda pid, _: print(pid, flush=True))\n"
        "worker.loop.run_until(lambda: False)"
    )
    command = [sys.executable, "-c", program]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=pytestconfig.rootpath) as parent:
        pid = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
        try:
            parent.communicate(timeout=30)  # The pipe closes only when the worker is gone too.
        finally:
            with suppress(psutil.NoSuchProcess):
                pid.kill()


def test_activities_share_a_process_unless_they_run_at_once():
    processes, loop = ProcessPool(), jobs.Loop()
    with closing(Worker(loop, processes)) as first, closing(Worker(loop, processes)) as second:
        [pid] = finish(first, os.getpid)
        assert finish(second, os.getpid) == [pid]
        assert hang(first) == pid
        second.cancel()
        [other] = finish(second, os.getpid)
        assert other != pid and first.busy
    assert not psutil.pid_exists(pid) and not psutil.pid_exists(other)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has classes of priority")
def test_workers_yield_to_the_window(worker):
    with closing(Worker(jobs.Loop(), ProcessPool(low_priority=True))) as background:
        [usual], [low] = (finish(each, os.nice, 0) for each in (worker, background))
    assert min(os.nice(0) + 1, 19) <= usual <= low and (usual < low or low == 19)
