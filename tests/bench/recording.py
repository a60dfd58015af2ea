"""What the recording proxy costs, and how a replay grows with its trace."""

import statistics
from collections.abc import Iterator
from pathlib import Path

from measure import Cost, Figure, Setting, own_cost_of

HERE = Path(__file__).parent
USUAL_CALLS = 100_000


def build(setting: Setting) -> None:
    kit, work = setting.kit, setting.work
    for generator in ("proxy", "replay"):
        kit.must("testkit", generator, HERE / "slots.h", "--", f"-I{HERE}", cwd=work)
    common = ["gcc", "-O2", f"-I{HERE}", "-I.", HERE / "slots.c"]
    kit.must(*common, HERE / "behaviour" / "recording.c", "slots_proxy.gen.c", "-o", "recording",
             *kit.package("--cflags", "--libs", "testkit-runtime"), cwd=work)
    kit.must(*common, "slots_replay.gen.c", "-o", "replay",
             *kit.package("--cflags", "--libs", "testkit-replay"), cwd=work)


def figures(setting: Setting) -> Iterator[Figure]:
    build(setting)

    def nanoseconds(calls: int, *trace: str) -> float:
        (setting.work / "calls.jsonl").unlink(missing_ok=True)
        return float(setting.kit.must(setting.work / "recording", str(calls), *trace, cwd=setting.work).stdout)

    def replay(calls: int) -> Cost:
        nanoseconds(calls, "calls.jsonl")
        return own_cost_of("env", "TESTKIT_TRACES=calls.jsonl", "./replay", cwd=setting.work)

    ways: list[list[str]] = [[], [""], ["calls.jsonl"]]
    rounds = [[nanoseconds(10 * USUAL_CALLS, *trace) for trace in ways] for _ in range(5)]
    bare, idle, recorded = (statistics.median(times[way] for times in rounds) for way in range(len(ways)))
    yield Figure("nanoseconds that a proxy adds without a recorder", idle - bare, 10, f"a bare call takes {bare:.1f}")
    yield Figure("nanoseconds that a proxy adds while it records", recorded - bare, 1000,
                 f"{recorded / bare:.0f} times the bare call")
    usual, tenfold = replay(USUAL_CALLS), replay(10 * USUAL_CALLS)
    yield Figure("time to replay a million calls, against 100,000", tenfold.cpu_seconds / usual.cpu_seconds, 12,
                 f"{usual.cpu_seconds:.2f} s and {tenfold.cpu_seconds:.2f} s")
    yield Figure("peak memory for the same", tenfold.peak_megabytes / usual.peak_megabytes, 1.1,
                 f"{usual.peak_megabytes:.0f} MB and {tenfold.peak_megabytes:.0f} MB")
