import multiprocessing
import os
import subprocess
import sys
import time
from contextlib import closing, suppress

import psutil
import pytest

from bnexplorer.model import TooLarge
from bnexplorer.workspace import lane as lane_module
from bnexplorer.workspace.lane import Lane
from tests.oracle import random_network
from tests.workspace import jobs


@pytest.fixture(scope="module")
def lane():
    lane = Lane(jobs.Loop())
    yield lane
    lane.close()


def heard(job):
    events = []
    job.result.connect(events.append)
    job.failed.connect(events.append)
    return events


def finish(lane, *request):
    events = heard(lane.submit(*request))
    lane.loop.run_until(lambda: not lane.busy)
    return events


def hang(lane):
    """The process that is now stuck."""
    pids = []
    lane.submit(jobs.hang).progress.connect(lambda pid, _: pids.append(int(pid)))
    lane.loop.run_until(lambda: pids)
    return pids[0]


def test_a_generator_streams_from_another_process_that_has_no_qt(lane):
    assert finish(lane, jobs.count, 3) == [0, 1, 2]
    assert finish(lane, os.getpid) != [os.getpid()]
    assert finish(lane, jobs.has_qt) == [False]


def test_the_newest_request_wins(lane):
    superseded = [heard(lane.submit(jobs.count, limit)) for limit in range(1, 30)]
    assert finish(lane, jobs.count, 2) == [0, 1]
    assert not any(superseded)


def test_a_job_reports_progress_and_stops_at_a_checkpoint(lane):
    worker, reports = finish(lane, os.getpid), []
    lane.submit(jobs.work_politely).progress.connect(lambda *report: reports.append(report))
    lane.loop.run_until(lambda: reports)
    assert reports == [("Working", 0.5)]
    assert finish(lane, os.getpid) == worker


def test_a_job_without_checkpoints_loses_its_process(lane, monkeypatch):
    monkeypatch.setattr(lane_module, "PATIENCE", 0.2)
    worker = hang(lane)
    assert finish(lane, jobs.count, 1) == [0]
    assert not psutil.pid_exists(worker)


def test_the_network_and_what_is_kept_stay_in_the_worker(lane):
    network = random_network(1)
    [(first, copy)], [second] = (finish(lane, jobs.visits, network) for _ in range(2))
    assert (first, second) == (1, (2, copy))
    assert finish(lane, jobs.visits, random_network(2))[0][0] == 1


def test_errors_come_back_as_themselves(lane):
    [error] = finish(lane, jobs.refuse)
    assert isinstance(error, TooLarge) and error.needed == 10


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ((jobs.exhaust_memory,), "ran out of memory"),
        ((os._exit, 9), "process was stopped"),
        ((lambda: None,), "could not be passed"),
    ],
)
def test_the_lane_outlives_a_failure_and_sends_the_network_again(lane, request_, cause):
    network = random_network(3)
    finish(lane, jobs.visits, network)
    [error] = finish(lane, *request_)
    assert cause in str(error)
    assert finish(lane, jobs.visits, network)[0][0] == 1


def test_a_lane_starts_on_first_use_and_closes_in_mid_job():
    before, lane = multiprocessing.active_children(), Lane(jobs.Loop())
    assert multiprocessing.active_children() == before
    hang(lane)
    lane.close()
    assert multiprocessing.active_children() == before


def test_an_idle_worker_goes_unless_it_is_kept_and_the_lane_carries_on(monkeypatch):
    monkeypatch.setattr(lane_module, "LINGER", 0.01)
    with closing(Lane(jobs.Loop())) as keeping, closing(Lane(jobs.Loop())) as lane:
        keeping.keeps_worker = True
        kept, [idle] = finish(keeping, os.getpid), finish(lane, os.getpid)
        deadline = time.monotonic() + 60
        while psutil.pid_exists(idle):
            assert time.monotonic() < deadline
            time.sleep(0.01)
        assert finish(lane, jobs.count, 2) == [0, 1]
        assert finish(keeping, os.getpid) == kept


def test_a_worker_ends_when_its_parent_is_killed(pytestconfig):
    program = (
        "from bnexplorer.workspace.lane import Lane; from tests.workspace import jobs\n"
        "lane = Lane(jobs.Loop())\n"
        "lane.submit(jobs.hang).progress.connect(lambda pid, _: print(pid, flush=True))\n"
        "lane.loop.run_until(lambda: False)"
    )
    command = [sys.executable, "-c", program]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=pytestconfig.rootpath) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
        try:
            parent.communicate(timeout=30)  # The pipe closes only when the worker is gone too.
        finally:
            with suppress(psutil.NoSuchProcess):
                worker.kill()
