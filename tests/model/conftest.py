"""Generates, compiles and runs models."""

import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pytest

from kit import Completed, Kit

SUBJECTS = Path(__file__).parent / "subjects"
SUPPORT = Path(__file__).parents[1] / "suite" / "support"


@dataclass
class Model:
    """A program of generated searches."""

    kit: Kit
    program: Path

    def names(self) -> list[str]:
        return self.kit.must(self.program, "--list").stdout.split()

    def run(self, ending: str, *options: str, **env: str) -> Completed:
        """Runs the one check whose name ends so, with a fixed seed, and no reproducers unless `env` has some."""
        [name] = [listed for listed in self.names() if listed.endswith(f"/{ending}")]
        artifacts = tempfile.mkdtemp(dir=self.program.parent)
        return self.kit.run(self.program, *options, name, cwd=self.program.parent,
                            env={"TESTKIT_SEED": "1", "TESTKIT_ARTIFACTS": artifacts, **env})

    def passes(self, ending: str, *options: str, **env: str) -> str:
        done = self.run(ending, "--verbose", *options, **env)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    def fails(self, ending: str, *options: str, **env: str) -> str:
        done = self.run(ending, *options, **env)
        assert done.returncode == 1, done.stdout + done.stderr
        return done.stdout + done.stderr

    def finds(self, ending: str, *options: str, **env: str) -> tuple[str, int, str]:
        """The class of the failure, its number of steps once shrunk, and the report."""
        report = self.fails(ending, *options, **env)
        found = re.search(r"\b(divergence|law|invariant|crash|hang|leak|harness error|flaky)\b.*?(\d+) steps?", report)
        assert found, report
        return found[1], int(found[2]), report


@dataclass
class Modeller:
    """Turns the headers in subjects/ into programs. They may include the files in ../suite/support."""

    kit: Kit
    folders: pytest.TempPathFactory

    def build(self, stem: str, *names: str, flags: Sequence[str] = (), cc: str = "gcc") -> Model:
        """The models of the interfaces `names` of STEM.tk.h or else STEM.h, which STEM.c implements."""
        folder = self.folders.mktemp(stem)
        includes = [f"-I{SUBJECTS}", f"-I{SUPPORT}"]
        header = next(path for path in (SUBJECTS / f"{stem}.tk.h", SUBJECTS / f"{stem}.h") if path.exists())
        done = self.kit.run("testkit", "model", "-o", "model.gen.c", header, *names, "--", *includes, cwd=folder)
        assert (done.returncode, done.stderr) == (0, "")
        sources = [folder / "model.gen.c", SUBJECTS / f"{stem}.c"]
        return Model(self.kit, self.kit.compile(sources, folder / "model", cc=cc, flags=[*includes, *flags]))


@pytest.fixture(scope="session")
def modeller(kit: Kit, tmp_path_factory: pytest.TempPathFactory) -> Modeller:
    return Modeller(kit, tmp_path_factory)
