"""Workers leave when they are asked to, and need not be killed."""

import signal
from functools import partial

import pytest

from arbiter.venues.pool import Worker

# As NumPy does when it is loaded.
START_THREADS = """\
import threading, time
for _ in range(8):
    threading.Thread(target=time.sleep, args=(600,), daemon=True).start()
"""


def worker_after(program):
    worker, task = Worker(1), partial(exec, program, {})
    worker.send(task)
    assert worker.next_event(task).result is None
    return worker


@pytest.mark.slow
def test_a_worker_with_threads_hears_the_signal():
    for _ in range(30):
        (worker := worker_after(START_THREADS)).close()
        assert worker.process.returncode == 0


def test_a_suspended_worker_is_woken_to_leave():
    (worker := worker_after("")).process.send_signal(signal.SIGSTOP)
    worker.close()
    assert worker.process.returncode == 0
