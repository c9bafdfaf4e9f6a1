"""Runs jobs on all cores, each in a fresh process and folder.

A task is a generator that yields jobs and is sent what each one saw.
"""

import json
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from multiprocessing.connection import wait
from typing import Any

from pyoctave.check import worker
from pyoctave.check.job import LACKING, TIMED_OUT, Job, Observation, blank_observation
from pyoctave.values.parallel import count_cores

type Task[Result] = Generator[Job, Observation, Result]

_LARGEST_REPLY = 256 * 2**20
# Forking a warm process takes a few milliseconds, but only on Linux is it safe.
_CONTEXT: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
# After each fork the parent must copy the pages that it next writes, so it forks in bursts.
_BURST = 4
# Children are stopped by processor time, so that a busy machine fails nobody. Not on Windows.
_WALL_CLOCK_FACTOR = 3 if sys.platform == "win32" else 12


def usual_workers() -> int:
    return count_cores() + _BURST


class _Running:
    def __init__(self, task: Task[Any], job: Job, entry: Callable[..., None], root: str) -> None:
        self.task, self.job = task, job
        self.folder = os.path.realpath(tempfile.mkdtemp(dir=root))
        self.connection, their_end = _CONTEXT.Pipe(duplex=False)
        self.process = _CONTEXT.Process(target=entry, args=(job, self.folder, their_end))
        self.process.start()
        their_end.close()
        self.deadline = time.monotonic() + _WALL_CLOCK_FACTOR * job.limits.seconds + 5

    def outcome(self) -> Observation:
        message = f"it was still running after {self.job.limits.seconds:g} s"
        try:
            if not self.connection.poll():
                return blank_observation(TIMED_OUT, message)
            return json.loads(self.connection.recv_bytes(_LARGEST_REPLY))
        except EOFError, OSError, ValueError:
            self.process.join(1)
            if self.process.exitcode == -getattr(signal, "SIGXCPU", 0) != 0:
                return blank_observation(TIMED_OUT, message)
            return blank_observation(LACKING, "pyoctave's process ended without a result")
        finally:
            self.end()

    def end(self) -> None:
        self.process.kill()
        self.process.join()
        self.process.close()
        self.connection.close()
        shutil.rmtree(self.folder, ignore_errors=True)


def run_tasks[Result](
    tasks: Iterable[Task[Result]], workers: int, entry: Callable[..., None] = worker.main
) -> Iterator[Result]:
    """The tasks' results, in the order in which they finish."""
    waiting, running = iter(tasks), list[_Running]()
    ready: list[tuple[Task[Result], Any]] = []
    root = tempfile.mkdtemp(prefix="pyoctave-")
    try:
        while True:
            starting: list[tuple[Task[Result], Job]] = []
            has_room = len(running) < max(workers - _BURST + 1, workers // 2, 1)
            while has_room and len(running) + len(starting) < workers:
                task, seen = ready.pop() if ready else (next(waiting, None), None)
                if task is None:
                    break
                try:
                    starting.append((task, next(task) if seen is None else task.send(seen)))
                except StopIteration as finished:
                    yield finished.value
            for task, job in starting:
                running.append(_Running(task, job, entry, root))
            if not running:
                return
            timeout = min(one.deadline for one in running) - time.monotonic()
            answered = wait([one.connection for one in running], max(timeout, 0))
            for one in list(running):
                if one.connection in answered or one.deadline <= time.monotonic():
                    running.remove(one)
                    ready.append((one.task, one.outcome()))
    finally:
        for one in running:
            one.end()
        shutil.rmtree(root, ignore_errors=True)
