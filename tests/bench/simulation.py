"""The scheduler finds each of tests/sim's bugs on every seed, replays it every time, and accuses no fixed version."""

import os
import re
import resource
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from measure import Figure, Setting
from simulated import PROGRAMS, SIM, Simulated, build_bugs

SEEDS, SCHEDULES, REPLAYS = 20, 2000, 10
STUCK_SECONDS = 1


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def build_repeater(setting: Setting) -> Path:
    objects = [setting.work / f"plain_{source.stem}.o" for source in PROGRAMS]
    for source, output in zip(PROGRAMS, objects):
        setting.kit.must("gcc", "-O1", f"-Dmain={source.stem}_main", "-c", source, "-o", output)
    setting.kit.must("gcc", "-O1", "-pthread", SIM.parent / "bench/repeat.c", SIM / "classics.c", *objects,
                     "-o", setting.work / "repeat")
    return setting.work / "repeat"


def repetition_finds(repeater: Path, name: str, seconds: float) -> bool:
    """Whether it fails within that time, or has got stuck by then."""
    with repeater.with_suffix(".progress").open("w") as progress, subprocess.Popen(
            [repeater, name], stdout=subprocess.DEVNULL, stderr=progress,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CORE, (0, 0))) as process:
        try:
            if process.wait(seconds) == 2:
                raise subprocess.CalledProcessError(2, process.args)
            return True
        except subprocess.TimeoutExpired:
            last, deadline = os.fstat(progress.fileno()).st_mtime_ns, time.monotonic() + STUCK_SECONDS
            while os.fstat(progress.fileno()).st_mtime_ns == last and time.monotonic() < deadline:
                time.sleep(0.005)
            return os.fstat(progress.fileno()).st_mtime_ns == last
        finally:
            process.kill()


def without_notes(report: str) -> str:
    return re.sub(r"(?m)^(note|rerun): .*\n", "", report)


def figures(setting: Setting) -> Iterator[Figure]:
    bugs = Simulated(setting.kit, build_bugs(setting.kit, setting.work / "bugs"), setting.work)
    searches = []
    for seed in range(SEEDS):
        bugs.forget()
        searches.append(bugs.results("-j1", "broken", RUNS=SCHEDULES, TESTKIT_SEED=seed))
    names = sorted(searches[0])
    runs = {name: [search[name]["runs"] for search in searches] for name in names}
    most, hardest = max((max(runs[name]), name) for name in names)
    yield Figure(f"misses of {len(names)} bugs on {SEEDS} seeds, within {SCHEDULES} schedules",
                 sum(search[name]["status"] != "failed" for search in searches for name in names), 0,
                 f"a median of {statistics.median(sum(runs.values(), [])):.0f} schedules, "
                 f"and at most {most}, for {hardest}")

    replays = [bugs.results("broken", TESTKIT_REPLAY=1) for _ in range(REPLAYS)]
    yield Figure(f"replays of {REPLAYS} a bug that differ from the failure",
                 sum(without_notes(replay[name]["report"]) != without_notes(searches[-1][name]["report"])
                     for replay in replays for name in names), 0)

    bugs.forget()
    before = cpu_seconds()
    fixed = bugs.results("-j1", "fixed", RUNS=SCHEDULES)
    cpu = cpu_seconds() - before
    rates = [test["runs"] / test["seconds"] for test in fixed.values()]
    yield Figure(f"alarms on the fixed versions, in {SCHEDULES} schedules each",
                 sum(test["status"] != "passed" for test in fixed.values()), 0,
                 f"{sum(test['runs'] for test in fixed.values()) / cpu:.0f} schedules a CPU second; by the clock, "
                 f"a median of {statistics.median(rates):.0f} a second, from {min(rates):.0f} to {max(rates):.0f}")

    repeater = build_repeater(setting)
    seconds = {name: statistics.median(search[name]["seconds"] for search in searches) for name in names}
    found = [name.removeprefix("broken/") for name in names
             if repetition_finds(repeater, name.removeprefix("broken/"), seconds[name])]
    always = sum(all(search[name]["status"] == "failed" for search in searches) for name in names)
    yield Figure("bugs that repetition on real threads finds in the time of a search and its shrinking", len(found),
                 always, f"{sum(seconds.values()):.1f} s for all: {', '.join(found)}")
