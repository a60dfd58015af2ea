"""Tier 4 itself: what its loop adds, whether it agrees with Google Benchmark, and how often a comparison errs."""

import json
import statistics
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from measure import Figure, Setting

SPIN = Path(__file__).parent / "spin"
ROUNDS, COMPARISONS = 9, 50
LOAD = "while True: sorted(range(200000), key=lambda n: n * 2654435761 % 1000003)"


def build(setting: Setting, *flags: str) -> None:
    kit, work = setting.kit, setting.work
    kit.must("testkit", "bench", SPIN / "spin.h", cwd=work)
    kit.must("gcc", "-O2", "-c", SPIN / "spin.c", cwd=work)
    kit.compile([work / "spin_bench.gen.c", work / "spin.o"], work / "testkit", flags=["-O2", f"-I{SPIN}", *flags])


def figures(setting: Setting) -> Iterator[Figure]:
    kit, work = setting.kit, setting.work
    build(setting)
    kit.must("g++", "-O2", SPIN / "with_google.cc", "spin.o", "-lbenchmark", "-o", "google", cwd=work)
    times = defaultdict(list)
    for _ in range(ROUNDS):
        kit.must("./testkit", "--bench-json=testkit.json", cwd=work)
        kit.must("./google", "--benchmark_min_time=0.2", "--benchmark_out=google.json", cwd=work)
        for program in ("testkit", "google"):
            for entry in json.loads((work / f"{program}.json").read_text())["benchmarks"]:
                times[program, entry["name"].split("spin_")[1].split("/")[0]].append(entry["real_time"])
    for function, what in (("nothing", "an empty function"), ("allocate", "a malloc and a free"), ("chain", "")):
        ours, theirs = (statistics.median(times[program, function]) for program in ("testkit", "google"))
        detail = f"{ours:.1f} ns against {theirs:.1f} ns"
        if what:
            yield Figure(f"nanoseconds added to {what}", ours - theirs, 5, detail)
        else:
            yield Figure("percent off Google Benchmark's mean", abs(ours / theirs - 1) * 100, 10, detail)


def regression_figures(setting: Setting) -> Iterator[Figure]:
    """Each baseline is captured on the idle machine, and serves five comparisons of each kind under load."""
    kit, work = setting.kit, setting.work
    (work / "skips.c").write_text('#include <testkit/fixture.h>\nTK_SKIP(Spin, "spin_nothing/hot-path", "");\n'
                                  'TK_SKIP(Spin, "spin_allocate/hot-path", "");\n')
    build(setting, str(work / "skips.c"))
    validate = ("testkit", "validate", "--bench=testkit", "bench-regression")
    alarms, misses = 0, {"chain": 0, "lookup": 0}
    for _ in range(COMPARISONS // 5):
        kit.must(*validate, "--capture", cwd=work)
        with subprocess.Popen([sys.executable, "-c", LOAD]) as load:
            try:
                for _ in range(5):
                    alarms += kit.run(*validate, cwd=work).returncode != 0
                    findings = kit.run(*validate, cwd=work, env={"SPIN_ROUNDS": "130"}).stderr
                    for function in misses:
                        misses[function] += f"spin_{function}/hot-path has slowed" not in findings
            finally:
                load.kill()
    yield Figure(f"false alarms in {COMPARISONS} comparisons of the same code", alarms, 1)
    for function, count in misses.items():
        yield Figure(f"misses in {COMPARISONS} comparisons, with 30% more work in spin_{function}", count, 5)
