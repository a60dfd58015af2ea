"""Generates, compiles and runs suites."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pytest

from kit import Completed, Kit

SUPPORT = Path(__file__).parent / "support"


@dataclass
class Verdicts:
    """Each check's report, by its name below the interface."""

    passed: dict[str, str]
    failed: dict[str, str]
    skipped: dict[str, str]


@dataclass
class Suite:
    kit: Kit
    program: Path

    def names(self) -> list[str]:
        return self.kit.must(self.program, "--list").stdout.split()

    def check(self, name: str, *options: str, **env: str) -> Completed:
        """Runs the one check whose name ends so."""
        [full] = [listed for listed in self.names() if listed.endswith(f"/{name}")]
        return self.kit.run(self.program, *options, full, env=env)

    def run(self, **env: str) -> Verdicts:
        verdicts = Verdicts({}, {}, {})
        for name in self.names():
            done = self.kit.run(self.program, name, env=env)
            group = {0: verdicts.passed, 1: verdicts.failed, 77: verdicts.skipped}[done.returncode]
            group[name.split("/", 2)[2]] = done.stdout + done.stderr
        return verdicts


@dataclass
class Workshop:
    """A folder in which headers become suites. Headers may include the files in support/."""

    kit: Kit
    folder: Path

    def generate(self, header: str, *names: str, file: str = "api.h") -> Completed:
        (self.folder / file).write_text(header)
        return self.kit.run("testkit", "suite", "-o", "api.gen.c", file, *names, "--", f"-I{SUPPORT}", cwd=self.folder)

    def build(self, header: str, *names: str, file: str = "api.h", source: str = "", cc: str = "gcc",
              flags: Sequence[str] = ()) -> Suite:
        done = self.generate(header, *names, file=file)
        assert (done.returncode, done.stderr) == (0, "")
        sources = [self.folder / "api.gen.c"]
        if source:
            sources.append(self.folder / "api.c")
            sources[-1].write_text(f'#include "{file}"\n{source}')
        return Suite(self.kit, self.kit.compile(sources, self.folder / "suite", cc=cc, flags=[f"-I{SUPPORT}", *flags]))


@pytest.fixture
def workshop(kit: Kit, tmp_path: Path) -> Workshop:
    return Workshop(kit, tmp_path)


@pytest.fixture(scope="session")
def faulty(kit: Kit, tmp_path_factory: pytest.TempPathFactory) -> Suite:
    """The suite of support/faulty.h."""
    workshop = Workshop(kit, tmp_path_factory.mktemp("faulty"))
    return workshop.build('#include "faulty.h"\n', "Map", flags=[str(SUPPORT / "faulty.c")])
