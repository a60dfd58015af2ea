"""Builds the benchmarks of subjects.h, styles.h and shapes.h."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pytest

from kit import Kit

HERE = Path(__file__).parent
BRIEF = {"TESTKIT_BENCH_TIME": "1ms"}


@dataclass
class Benchmarks:
    kit: Kit
    program: Path

    def run(self, status: int, *words: object, **env: str) -> str:
        done = self.kit.run(self.program, *words, cwd=self.program.parent, env={**BRIEF, **env})
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr


def build(kit: Kit, folder: Path, flags: Sequence[str], header: str = "subjects.h") -> Benchmarks:
    kit.must("testkit", "bench", "-o", "bench.gen.c", HERE / header, cwd=folder)
    sources = [folder / "bench.gen.c", HERE / (header.split(".")[0] + ".c")]
    return Benchmarks(kit, kit.compile(sources, folder / "bench", flags=[f"-I{HERE}", *flags]))


@pytest.fixture(scope="session")
def optimised(kit: Kit, tmp_path_factory: pytest.TempPathFactory) -> Benchmarks:
    return build(kit, tmp_path_factory.mktemp("optimised"), ["-O1"])


@pytest.fixture(scope="session")
def unoptimised(kit: Kit, tmp_path_factory: pytest.TempPathFactory) -> Benchmarks:
    return build(kit, tmp_path_factory.mktemp("unoptimised"), [])


@pytest.fixture(scope="session")
def styles(kit: Kit, tmp_path_factory: pytest.TempPathFactory) -> Benchmarks:
    return build(kit, tmp_path_factory.mktemp("styles"), [], "styles.tk.h")


@pytest.fixture(scope="session")
def shapes(kit: Kit, tmp_path_factory: pytest.TempPathFactory) -> Benchmarks:
    return build(kit, tmp_path_factory.mktemp("shapes"), [], "shapes.h")
