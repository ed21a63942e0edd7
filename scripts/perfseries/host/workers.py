# SPDX-License-Identifier: GPL-2.0
"""Run jobs at the same time, and take their results in order."""

import contextlib
import multiprocessing
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import Connection
from typing import TypeVar

from .proc import STOP_SIGNALS, Failure

Job = Callable[[], str]
Result = TypeVar("Result")


def _stop_quietly() -> None:
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: sys.exit(130))


@contextlib.contextmanager
def in_order(jobs: Sequence[Job]) -> Iterator[Iterator[Job]]:
    """For each job, a call that waits for it and returns or raises as it did.

    Processes and not threads, so that a job's children inherit only its locks.
    """
    with multiprocessing.get_context("fork").Pool(2, _stop_quietly) as pool:
        yield iter([pool.apply_async(job).get for job in jobs])
        # Leaving the pool signals its workers, which an idle one can miss.
        pool.close()
        pool.join()


def side_by_side(jobs: Sequence[Callable[[], Result]]) -> list[Result]:
    """Run each job in a process of its own, which may start more."""
    fork = multiprocessing.get_context("fork")

    def work(job: Callable[[], Result], sender: Connection) -> None:
        _stop_quietly()
        sender.send(job())

    started = []
    try:
        for job in jobs:
            receiver, sender = fork.Pipe(duplex=False)
            process = fork.Process(target=work, args=(job, sender))
            process.start()
            started.append((process, receiver))
            sender.close()
        return [receiver.recv() for _, receiver in started]
    except EOFError:
        raise Failure("a process ended before its job") from None
    finally:
        for process, _ in started:
            process.terminate()
            process.join()
