"""Generates, compiles and runs smoke checks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import pytest

from kit import Completed, Kit, Word


@dataclass
class Smoke:
    """The checks of `program`, whose golden files are in tests/smoke/goldens."""

    kit: Kit
    checks: Path
    program: Path

    def names(self) -> list[str]:
        """Each without `smoke/<program>/`."""
        return [name.split("/", 2)[2] for name in self.kit.must(self.checks, "--list").stdout.split()]

    def run(self, name: str, **env: str) -> Completed:
        settings = {"TESTKIT_PROGRAM": str(self.program), "TESTKIT_GOLDENS": str(Path(__file__).parent / "goldens")}
        return self.kit.run(self.checks, f"smoke/{self.program.name}/{name}", env={**settings, **env})

    def expect(self, status: int, name: str, **env: str) -> str:
        done = self.run(name, **env)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout


Maker = Callable[[Path, Sequence[Word], Sequence[Word]], Smoke]


@pytest.fixture(scope="session")
def checks_of(kit: Kit, tmp_path_factory: pytest.TempPathFactory) -> Maker:
    def make(program: Path, sources: Sequence[Word], flags: Sequence[Word]) -> Smoke:
        folder = tmp_path_factory.mktemp("smoke")
        kit.must("testkit", "smoke", "--name", program.name, *sources, "--", "-D_GNU_SOURCE", *flags, cwd=folder)
        return Smoke(kit, kit.compile([folder / "smoke.gen_test.c"], folder / "checks"), program)

    return make
