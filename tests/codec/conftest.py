"""One program with the checks of every codec in subjects.h."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from kit import Completed, Kit

HERE = Path(__file__).parent


@dataclass
class Codecs:
    """The program, and the source that it was compiled from."""

    kit: Kit
    source: Path
    program: Path

    def run(self, *arguments: str, **env: str) -> Completed:
        """With a fixed seed, the committed fixtures and no reproducers, unless `env` says otherwise."""
        folder = tempfile.mkdtemp(dir=self.program.parent)
        usual = {"TESTKIT_SEED": "1", "TESTKIT_ARTIFACTS": folder, "TESTKIT_WIRE": str(HERE / "wire")}
        return self.kit.run(self.program, *arguments, cwd=folder, env={**usual, **env})

    def report(self, status: int, check: str, **env: str) -> str:
        """What one check prints, which has to exit with `status`."""
        done = self.run("--verbose", f"codec/{check}", **env)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr


@pytest.fixture(scope="session")
def codecs(kit: Kit, tmp_path_factory: pytest.TempPathFactory) -> Codecs:
    source = tmp_path_factory.mktemp("codecs") / "all.gen_test.c"
    done = kit.run("testkit", "codec", "-o", source, HERE / "subjects.h")
    assert (done.returncode, done.stderr) == (0, "")
    return Codecs(kit, source, kit.compile([source, HERE / "subjects.c"], source.parent / "all", flags=[f"-I{HERE}"]))
