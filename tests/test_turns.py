"""Pages take turns, and a long one holds nobody up."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from perceptron_lab.server.turns import Turns


def test_short_jobs_run_one_at_a_time():
    turns, events = Turns(patience=60), []

    @turns.take()
    def job(_):
        events.append("in")
        time.sleep(0.002)
        events.append("out")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(job, range(16)))
    assert events == ["in", "out"] * 16


def test_a_job_that_goes_on_is_passed():
    turns = Turns(patience=0.01)
    with ThreadPoolExecutor() as pool, turns.take():
        assert pool.submit(turns.take()(lambda: "done")).result(timeout=30) == "done"


def test_a_job_that_fails_gives_up_its_turn():
    turns = Turns(patience=60)
    with pytest.raises(ZeroDivisionError), turns.take():
        _ = 1 / 0
    assert ThreadPoolExecutor().submit(turns.take()(lambda: "done")).result(timeout=30) == "done"
