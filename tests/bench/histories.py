"""The linearizability checker gives the right verdict on recorded histories, in a third of Porcupine's time.

The histories are not part of the project. docs/performance.md describes the folder.
"""

import csv
import json
import statistics
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from measure import Figure, Setting

# Milliseconds that Porcupine needs on a machine like that of docs/performance.md, by the start of the files' names.
PORCUPINE = {"register/": 450, "kv/c50-ok": 140}
ACTIONS = {"read": 0, "get": 0, "write": 1, "put": 1, "append": 2, "cas": 3}
ROUNDS = 5


@dataclass(frozen=True)
class Result:
    verdict: str
    milliseconds: float
    conflict: int
    minimal: bool
    megabytes: float


def span(value: object) -> str:
    text = "" if value is None else str(value)
    return f"{len(text.encode())}:{text}"


def convert(history: Path, keyed: bool) -> str:
    """In the form that check_histories.c reads. A register's integer is its digits, and an empty one has none."""
    keys: dict[str, int] = {}
    lines = []
    for call in map(json.loads, history.read_text().splitlines()):
        key = keys.setdefault(call["args"].pop(0), len(keys)) if keyed else 0
        value = call["args"][-1] if call["args"] else call.get("result")
        expected = call["args"][0] if call["op"] == "cas" else None
        lines.append(f"{call['client']} {call['call']} {-1 if call['return'] is None else call['return']} {key} "
                     f"{ACTIONS[call['op']]} {int(call.get('result') is True)} {span(value)} {span(expected)}\n")
    return "".join(lines)


def check(setting: Setting, mode: str, files: Sequence[Path]) -> list[Result]:
    rows = map(str.split, setting.kit.must(setting.work / "check", mode, *files).stdout.splitlines())
    return [Result(row[0], float(row[1]) * 1000, int(row[2]), row[3] == "1", int(row[4]) / 2**20) for row in rows]


def speed(setting: Setting, name: str, files: Sequence[Path]) -> Figure:
    rounds = [[sum(result.milliseconds for result in check(setting, mode, files)) for mode in ("verdict", "oracle")]
              for _ in range(ROUNDS)]
    ours, oracle = (statistics.median(times) for times in zip(*rounds))
    return Figure(f"CPU milliseconds for {name}*", ours, PORCUPINE[name] / 3,
                  f"the oracle takes {oracle:.0f}, {oracle / ours:.1f} times as long")


def figures(setting: Setting) -> Iterator[Figure]:
    folder = setting.histories
    if folder is None:
        print(f"{'skipped':28}histories: it needs --histories FOLDER")
        return
    if not (folder / "verdicts.tsv").is_file():
        sys.exit(f"{folder} has no verdicts.tsv; --histories takes an absolute path, or one from the project's root")
    rows = list(csv.DictReader((folder / "verdicts.tsv").read_text().splitlines(), delimiter="\t"))
    files = {row["file"]: setting.work / f"{number}.history" for number, row in enumerate(rows)}
    for row in rows:
        files[row["file"]].write_text(convert(folder / row["file"], keyed=row["model"] == "kv"))
    kit, tests = setting.kit, setting.kit.root / "tests"
    kit.must("gcc", "-O2", tests / "bench/check_histories.c", tests / "linearize/models.c",
             tests / "linearize/oracle.c", "-o", setting.work / "check",
             *kit.package("--cflags", "--libs", "testkit-runtime"))

    results = check(setting, "conflict", list(files.values()))
    sizes = [result.conflict for result in results if result.conflict] or [0]
    yield Figure(f"wrong verdicts among {len(rows)}",
                 sum(result.verdict != row["linearizable"] for result, row in zip(results, rows, strict=True)), 0,
                 f"{sum(result.milliseconds for result in results):.0f} ms and at most "
                 f"{max(result.megabytes for result in results):.1f} MiB with the conflicts, which have a median of "
                 f"{statistics.median(sizes):.0f} calls and at most {max(sizes)}; "
                 f"{sum(result.minimal for result in results)} of {len(sizes)} are minimal")
    for name in PORCUPINE:
        if chosen := [file for original, file in files.items() if original.startswith(name)]:
            yield speed(setting, name, chosen)
