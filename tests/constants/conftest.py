"""Generates, compiles and runs the checks of the enums and error codes in this folder's headers."""

import re
from dataclasses import dataclass
from pathlib import Path

import pytest

from kit import Kit

HERE = Path(__file__).parent


@dataclass
class Checks:
    """A program of generated checks."""

    kit: Kit
    program: Path

    def verdicts(self, *patterns: str, fault: str = "") -> tuple[dict[str, str], str]:
        """`passed`, `failed` or the reason for the skip, by each check's name; and all that was printed."""
        done = self.kit.run(self.program, "--tap", *patterns, env={"FAULT": fault})
        lines = re.findall(r"^(not )?ok \d+ - (\S+)(?: # SKIP (.*))?", done.stdout, re.M)
        assert lines, done.stdout + done.stderr
        return {name: "failed" if failed else skip or "passed" for failed, name, skip in lines}, done.stdout

    def failures(self, *patterns: str, fault: str = "") -> tuple[set[str], str]:
        verdicts, printed = self.verdicts(*patterns, fault=fault)
        return {name for name, verdict in verdicts.items() if verdict == "failed"}, printed


def build(kit: Kit, folder: Path, generator: str, header: str, cc: str) -> Checks:
    includes = [f"-I{HERE}", f"-I{HERE.parent / 'model/subjects'}"]
    done = kit.run("testkit", generator, "-o", "all.gen_test.c", HERE / header, "--", *includes, cwd=folder)
    assert (done.returncode, done.stderr) == (0, "")
    return Checks(kit, kit.compile([folder / "all.gen_test.c"], folder / "checks", cc, [*includes, "-Wpedantic"]))


@pytest.fixture(scope="session")
def enums(kit: Kit, tmp_path_factory: pytest.TempPathFactory) -> Checks:
    return build(kit, tmp_path_factory.mktemp("enums"), "enum", "enums.h", "gcc")


@pytest.fixture(scope="session")
def sentinels(kit: Kit, tmp_path_factory: pytest.TempPathFactory) -> Checks:
    return build(kit, tmp_path_factory.mktemp("sentinels"), "sentinel", "sentinels.h", "clang")
