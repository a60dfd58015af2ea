"""What a stub costs: to call, beside other doubles, and to generate and compile."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from headers import PARAMETERS, RECORD
from measure import Cost, Figure, Setting, bend, cost_of, own_cost_of, side_by_side

CALLS = Path(__file__).parent / "calls"
FEW, MANY = 10_000, 110_000
FUNCTIONS = 500

# Usage: with_stub COUNT. It fails unless every call was recorded, outside bench mode.
WITH_STUB = """#include <stdlib.h>
#include "adder_stub.gen.h"
static void body(tk_test *t, void *argument) {
    long count = strtol(argument, NULL, 10);
    AdderStub *stub = adder_stub_new(t, .bench = BENCH);
    if (call_often(&stub->iface, count)) tk_fail(t, "a result was not zero");
    if (!BENCH && tk_call_count(stub->add) != (size_t)count) tk_fail(t, "a call was not recorded");
}
int main(int argc, char **argv) { return argc != 2 || tk_run("calls", body, argv[1], NULL) != TK_PASSED; }
"""


def build_doubles(setting: Setting) -> None:
    kit, work = setting.kit, setting.work
    (work / "with_stub.c").write_text(WITH_STUB)
    kit.must("testkit", "stub", CALLS / "adder.h", "Adder", "--", f"-I{CALLS}", cwd=work)
    kit.must("gcc", "-O2", "-c", CALLS / "loop.c", cwd=work)
    stub = ("with_stub.c", "adder_stub.gen.c", *kit.package("--cflags", "--libs", "testkit-runtime"))
    for program, compiler, *words in (("bare", "gcc", str(CALLS / "bare.c")),
                                      ("cmocka", "gcc", str(CALLS / "with_cmocka.c"), "-lcmocka"),
                                      ("gmock", "g++", str(CALLS / "with_gmock.cc"), *kit.package("--libs", "gmock")),
                                      ("recorded", "gcc", "-DBENCH=0", *stub), ("bench", "gcc", "-DBENCH=1", *stub)):
        kit.must(compiler, "-O2", f"-I{CALLS}", "loop.o", *words, "-o", program, cwd=work)


def growth(setting: Setting, program: str, tool: str, pattern: str) -> int:
    """What a count of valgrind's gains from a few calls to many, which leaves out start-up and clean-up."""
    counts = []
    for calls in (FEW, MANY):
        report = setting.kit.must("valgrind", f"--tool={tool}", f"./{program}", calls, cwd=setting.work).stderr
        counts.append(int(re.findall(pattern, report)[0].replace(",", "")))
    return counts[1] - counts[0]


def call_figures(setting: Setting) -> Iterator[Figure]:
    build_doubles(setting)
    bare, cmocka, gmock, recorded, bench = (growth(setting, program, "callgrind", r"Collected : (\d+)") / (MANY - FEW)
                                            for program in ("bare", "cmocka", "gmock", "recorded", "bench"))
    yield Figure("instructions of a recorded call", recorded, 100,
                 f"a bare indirect call {bare:.0f}, cmocka {cmocka:.0f}, gMock {gmock:.0f}")
    yield Figure("15 recorded calls, against one of gMock's NiceMock", 15 * recorded / gmock, 1,
                 f"{gmock / recorded:.1f} times fewer instructions")
    yield Figure("instructions of a call in bench mode", bench, 40)
    yield Figure(f"allocations of {MANY - FEW:,} calls in bench mode",
                 growth(setting, "bench", "memcheck", r"total heap usage: ([\d,]+) allocs"), 0)
    costs = side_by_side([partial(own_cost_of, "./recorded", str(calls), cwd=setting.work)
                          for calls in (300_000, 650_000, 1_000_000)], rounds=21)
    yield bend("CPU time for a million recorded calls", [cost.cpu_seconds * 1000 for cost in costs], "ms")
    yield bend("memory for a million recorded calls", [cost.peak_megabytes for cost in costs], "MB")


def generate(setting: Setting) -> Cost:
    """From nothing, so that writing the files counts."""
    for output in setting.work.glob("wide_stub.gen*"):
        output.unlink()
    return cost_of(setting.kit.prefix / "bin/testkit", "stub", "wide.h", cwd=setting.work)


def size_figures(setting: Setting) -> Iterator[Figure]:
    kit, work = setting.kit, setting.work
    prototypes = [f"int wide_{i}({PARAMETERS[i % len(PARAMETERS)]})" for i in range(FUNCTIONS)]
    (work / "wide.h").write_text(RECORD + "".join(f"{prototype};\n" for prototype in prototypes))
    (work / "empty.c").write_text('#include "wide.h"\n' + "".join(f"{each} {{ return 0; }}\n" for each in prototypes))

    ours, floor = side_by_side([partial(generate, setting),
                                partial(cost_of, setting.bare_parse(), "wide.h", cwd=work)], rounds=21)
    yield Figure(f"generating {FUNCTIONS} functions, against a bare parse", ours.seconds / floor.seconds, 1.5,
                 f"{ours.seconds * 1000:.0f} ms, {floor.seconds * 1000:.0f} ms")
    flags = kit.package("--cflags", "testkit-runtime")
    ours, floor = side_by_side([partial(cost_of, "gcc", "-c", *flags, source, cwd=work)
                                for source in ("wide_stub.gen.c", "empty.c")], rounds=7)
    yield Figure("compiling them, against as many empty functions", ours.seconds / floor.seconds, 4,
                 f"{ours.seconds * 1000:.0f} ms, {floor.seconds * 1000:.0f} ms")
    lines = sum((work / f"wide_stub.gen.{suffix}").read_text().count("\n") for suffix in "ch")
    yield Figure("lines of source and header for each function", lines / FUNCTIONS, 35)


def figures(setting: Setting) -> Iterator[Figure]:
    yield from call_figures(setting)
    yield from size_figures(setting)
