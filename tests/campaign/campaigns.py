"""Runs campaigns on the subjects beside this file, and reads what they save."""

import json
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kit import Completed, Kit

SUBJECTS = Path(__file__).parent / "subjects"
PORTABLE = SUBJECTS / "portable.h"
SAMPLE = Path(__file__).parent / "corpus/version-1"


@dataclass
class Campaign:
    directory: Path
    done: Completed

    def read(self, path: str) -> Any:
        assert (self.directory / path).exists(), self.done.stderr
        return json.loads((self.directory / path).read_text())

    @property
    def report(self) -> Any:
        return self.read("report.json")

    @property
    def verdicts(self) -> dict[int, str]:
        return {case["seed"]: case["verdict"] for case in self.report["cases"]}

    def seeds_with(self, feature: str) -> set[int]:
        return {seed for seed in self.verdicts if feature in self.read(f"cases/{seed}/record.json")["features"]}

    def seeds_judged(self, verdict: str) -> set[int]:
        return {seed for seed, given in self.verdicts.items() if given == verdict}

    def text(self, name: str) -> str:
        """The file of that name from every case."""
        return "".join(path.read_text() for path in sorted(self.directory.glob(f"cases/*/{name}")))


class Lab:
    """Campaigns in which both sides have the same compiler, unless a test says otherwise."""

    def __init__(self, kit: Kit, directory: Path) -> None:
        self.kit, self.directory, self.count = kit, directory, 0
        self.compiler = shlex.join([str(SUBJECTS / "caching-cc.sh"), str(directory), "{source}", "{program}",
                                    str(self.library())])

    def library(self, *flags: str) -> Path:
        path = self.directory / f"portable{len(list(self.directory.glob('*.o')))}.o"
        self.kit.must("gcc", *flags, "-c", SUBJECTS / "portable.c", "-o", path)
        return path

    def sides(self, options: tuple[object, ...]) -> list[str]:
        return [word for side in ("--reference", "--clone") if side not in options and f"{side}-adapter" not in options
                for word in (side, self.compiler)]

    def run(self, *options: object, header: Path = PORTABLE, seeds: str = "1..3",
            env: dict[str, str] | None = None) -> Campaign:
        self.count += 1
        output = self.directory / f"campaign{self.count}"
        return Campaign(output, self.kit.run("testkit", "campaign", "run", header, "-o", output, "--seeds", seeds,
                                             *self.sides(options), *options, env=env))


def fault(name: str, side: str = "clone") -> tuple[str, str]:
    return f"--{side}-runner", f"env FAULT={name}"
