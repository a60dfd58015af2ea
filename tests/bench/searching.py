"""The engine's steps a second beside RapidCheck's, and how a search grows with its number of steps."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from measure import Figure, Setting, bend, cost_of, own_cost_of, side_by_side
from shrinking_problems import SOURCES, build_tables

HERE = Path(__file__).parent
STEPS = (4000, 22000, 40000)


def steps_of(setting: Setting, *command: str | Path) -> int:
    found = re.search(r"(\d+) steps", setting.kit.must(*command, cwd=setting.work).stdout)
    assert found, f"{command[0]} did not say how many steps it ran"
    return int(found[1])


def beside_rapidcheck(setting: Setting) -> Figure:
    kit, work = setting.kit, setting.work
    kit.must("gcc", "-O2", "-c", SOURCES / "probing.c", cwd=work)
    flags = ["-O2", str(work / "probing.o")]
    kit.must("g++", HERE / "kv_rapidcheck.cc", *flags, "-lrapidcheck", "-o", "rapidcheck", cwd=work)
    commands = [(kit.compile([HERE / "kv_testkit.c"], work / "testkit", flags=flags), "20000"),
                (work / "rapidcheck", "2000")]
    costs = side_by_side([partial(cost_of, *command, cwd=work, quiet=True) for command in commands], rounds=7)
    ours, theirs = (steps_of(setting, *command) / cost.cpu_seconds for command, cost in zip(commands, costs))
    return Figure("CPU time for a step, over RapidCheck's", theirs / ours, 1 / 5,
                  f"{ours:,.0f} steps a second against {theirs:,.0f}: {ours / theirs:.1f} times as many")


def growth(setting: Setting) -> Iterator[Figure]:
    programs = []
    for steps in STEPS:
        header = setting.work / str(steps) / "probing.h"
        header.parent.mkdir()
        header.write_text(re.sub("(?m)^//testkit:interface .*", f"\\g<0>\n//testkit:search cases=400 steps={steps}",
                                 (SOURCES / "probing.h").read_text()))
        programs.append(build_tables(setting.kit, header.parent, header))
    for check in ("sequences", "workload"):
        commands = [(program, f"model/Words/probing/{check}") for program in programs]
        costs = side_by_side([partial(own_cost_of, *command, cwd=setting.work) for command in commands], rounds=5)
        yield bend(f"CPU time of {check}", [cost.cpu_seconds * 1000 for cost in costs], "ms")
        yield bend(f"memory of {check}", [cost.peak_megabytes for cost in costs], "MB")


def figures(setting: Setting) -> Iterator[Figure]:
    yield beside_rapidcheck(setting)
    yield from growth(setting)
