"""Builds and runs the simulated programs of tests/sim, for the tests and for the benchmark."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kit import WARNINGS, Completed, Kit

SIM = Path(__file__).resolve().parent / "sim"
PROGRAMS = sorted(SIM.glob("programs/*.c"))


def instrument(kit: Kit, source: Path, folder: Path) -> Path:
    """Compiles a file so that threads can be switched at its memory accesses, with its main() renamed."""
    output = folder / f"{source.stem}.o"
    kit.must("gcc", *WARNINGS, "-g", "-O1", "-fsanitize=thread", f"-Dmain={source.stem}_main",
             *kit.package("--cflags", "testkit"), "-c", source, "-o", output)
    return output


def build(kit: Kit, output: Path, plain: Sequence[Path], instrumented: Sequence[Path]) -> Path:
    return kit.compile([*plain, *(instrument(kit, source, output.parent) for source in instrumented)], output,
                       flags=["-g"])


def build_bugs(kit: Kit, output: Path) -> Path:
    """A program with the tests broken/NAME and fixed/NAME."""
    return build(kit, output, [SIM / "classics_test.c", SIM / "programs_test.c"], [SIM / "classics.c", *PROGRAMS])


@dataclass(frozen=True)
class Simulated:
    """A test program and the folder that it runs in. Keyword arguments are its environment."""

    kit: Kit
    program: Path
    folder: Path

    @property
    def artifacts(self) -> Path:
        return self.folder / "testkit-artifacts"

    def forget(self) -> None:
        shutil.rmtree(self.artifacts, ignore_errors=True)

    def run(self, *words: str, **env: object) -> Completed:
        return self.kit.run(self.program, *words, cwd=self.folder, env={key: str(env[key]) for key in env},
                            timeout=3600)

    def results(self, *names: str, **env: object) -> dict[str, dict[str, Any]]:
        done = self.run("--json", *names, **env)
        assert done.returncode in (0, 1, 77), done.stderr
        return {test["name"]: test for test in json.loads(done.stdout)["tests"]}

    def passes(self, *names: str, **env: object) -> str:
        done = self.run("--strict", *names, **env)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def fails(self, name: str, **env: object) -> str:
        done = self.run(name, **env)
        assert done.returncode == 1 and f"FAIL {name}\n" in done.stdout, done.stdout + done.stderr
        return done.stdout

    def artifact(self, name: str, ending: str) -> Path:
        return self.artifacts / (name.replace("/", ".") + ending)

    def moments(self, name: str) -> list[dict[str, Any]]:
        """Those of a failure's trace, each with its lane's name."""
        header, *moments = map(json.loads, self.artifact(name, ".jsonl").read_text().splitlines())
        return [{**moment, "lane": header["lanes"][moment["lane"]]} for moment in moments]

    def decisions(self, name: str) -> list[str]:
        """The kind of each in a failure's reproducer."""
        return [line.split()[0] for line in self.artifact(name, ".schedule").read_text().splitlines()[1:-1]]
