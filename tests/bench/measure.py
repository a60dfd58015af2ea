"""What every benchmark shares: its setting, its figures, and timing commands side by side."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kit import Kit


@dataclass(frozen=True)
class Setting:
    kit: Kit
    build: Path  # where that Testkit was built
    work: Path  # an empty folder
    histories: Path | None = None

    def bare_parse(self) -> Path:
        """Builds the program that generation is measured against."""
        self.kit.must("cmake", "--build", self.build, "--target", "bare_parse")
        return self.build / "tests/bench/bare_parse"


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


def cost_of(*command: str | Path, cwd: Path, quiet: bool = False) -> Cost:
    """Runs a command that has to succeed."""
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL if quiet else None) as process:
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def own_cost_of(*command: str | Path, cwd: Path) -> Cost:
    """For a small program. Linux counts the memory of a process before exec in its peak, and Python's is 20 MB."""
    cost = cost_of("/usr/bin/time", "--format=%M", "--output=peak", *command, cwd=cwd)
    return replace(cost, peak_megabytes=int((cwd / "peak").read_text()) / 1024)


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


def bend(what: str, values: Sequence[float], unit: str) -> Figure:
    """What the second half of the range adds, over what the first half adds.

    That leaves out start-up, which would hide any curve. Linear growth gives 1, and quadratic growth 1.7 or more.
    """
    small, middle, large = values
    return Figure(f"{what}, second half of the range against the first", (large - middle) / (middle - small), 1.5,
                  ", ".join(f"{value:.0f} {unit}" for value in values))
