import os
import signal
import threading
import time
from contextlib import closing

import pytest

from corpuscore.errors import Cancelled, LimitExceeded, Unavailable
from corpuscore.system.cancellation import cancelled_by
from corpuscore.system.pool import DeadlinePool
from tests.support.servers import wait_until


def test_a_pool_outlives_slow_work_a_crash_and_the_death_of_an_idle_process():
    with closing(DeadlinePool()) as pool:
        with pytest.raises(LimitExceeded, match="too long"):
            pool.run(0.2, time.sleep, 60)
        with pytest.raises(LimitExceeded, match="crashed"):
            pool.run(60, os._exit, 1)
        idle = pool.run(60, os.getpid)
        os.kill(idle, signal.SIGKILL)
        wait_until(lambda: not pool._pool.active)
        assert pool.run(60, os.getpid) not in (idle, os.getpid())
    with pytest.raises(Unavailable):
        pool.run(60, os.getpid)


def fragile(item):
    if item == "crash":
        os._exit(1)
    return sum(range(10**12)) if item == "slow" else int(item)


def test_an_item_of_a_batch_fails_alone():
    items = ["1", "crash", "2", "slow", "word", *map(str, range(100))]
    with closing(DeadlinePool(2)) as pool:
        found = list(pool.map(0.5, fragile, items, len))
    assert [item for item, _ in found] == items
    results = [result for _, result in found]
    assert [results[0], results[2], *results[5:]] == [1, 2, *range(100)]
    for at, cause in ((1, "crashed"), (3, "too long"), (4, "could not be read")):
        assert cause in str(results[at])


def killed_once(mark):
    if not mark.exists():
        mark.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return "read"


def test_a_lone_item_is_not_blamed_for_a_worker_that_was_killed(tmp_path):
    with closing(DeadlinePool()) as pool:
        ((_, result),) = pool.map(60, killed_once, [tmp_path / "mark"], lambda _: 1)
    assert result == "read"


def test_large_items_are_sent_a_few_at_a_time():
    taken = []
    items = (taken.append(n) or n for n in range(10))
    with closing(DeadlinePool()) as pool:
        assert next(pool.map(60, abs, items, lambda item: 2 << 20)) == (0, 0)
    assert len(taken) == 4


def test_a_cancelled_wait_frees_its_process():
    with closing(DeadlinePool()) as pool:
        threading.Timer(0.5, (stop := threading.Event()).set).start()
        with pytest.raises(Cancelled), cancelled_by(stop):
            pool.run(600, time.sleep, 600)
        assert pool.run(60, abs, -1) == 1
