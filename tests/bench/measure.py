"""What every benchmark shares: its setting, its figures, and timing commands side by side."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from kit import Kit


@dataclass(frozen=True)
class Setting:
    kit: Kit
    build: Path  # where that Testkit was built
    work: Path  # an empty folder


@dataclass(frozen=True)
class Figure:
    what: str
    measured: float
    at_most: float
    detail: str = ""


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def cost_of(*command: str | Path, cwd: Path) -> Cost:
    """Runs a command that has to succeed."""
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def median(costs: Sequence[Cost]) -> Cost:
    return Cost(statistics.median(cost.seconds for cost in costs),
                statistics.median(cost.cpu_seconds for cost in costs),
                statistics.median(cost.peak_megabytes for cost in costs))


def side_by_side(runs: Sequence[Callable[[], Cost]], rounds: int) -> list[Cost]:
    """The median cost of each run. They take turns, so that a busy moment slows all alike."""
    for warm_up in runs:
        warm_up()
    costs = [[run() for run in runs] for _ in range(rounds)]
    return [median(of_one_run) for of_one_run in zip(*costs)]
