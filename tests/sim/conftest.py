"""The two programs that the tests of the simulator run, each in a new folder for every test."""

from pathlib import Path

import pytest

from kit import Kit
from simulated import SIM, Simulated, build, build_bugs


@pytest.fixture(scope="session")
def subjects_program(kit: Kit, tmp_path_factory: pytest.TempPathFactory) -> Path:
    plain = [SIM / name for name in ("primitives.c", "idioms.c", "worlds.c")]
    return build(kit, tmp_path_factory.mktemp("subjects") / "subjects", plain, [SIM / "endings.c"])


@pytest.fixture(scope="session")
def bugs_program(kit: Kit, tmp_path_factory: pytest.TempPathFactory) -> Path:
    return build_bugs(kit, tmp_path_factory.mktemp("bugs") / "bugs")


@pytest.fixture
def sim(kit: Kit, subjects_program: Path, tmp_path: Path) -> Simulated:
    return Simulated(kit, subjects_program, tmp_path)


@pytest.fixture
def bugs(kit: Kit, bugs_program: Path, tmp_path: Path) -> Simulated:
    return Simulated(kit, bugs_program, tmp_path)
