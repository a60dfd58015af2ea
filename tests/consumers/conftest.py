"""Projects that hold the shelf, in a folder whose name is awkward for build tools."""

import shutil
from pathlib import Path

import pytest

from kit import Kit
from project import Project


@pytest.fixture
def project(kit: Kit, tmp_path: Path) -> Project:
    root = tmp_path / "mon étagère"
    shutil.copytree(Path(__file__).parent / "shelf", root)
    return Project(kit, root)


@pytest.fixture(params=["Ninja", "Ninja Multi-Config", "Unix Makefiles"])
def any_generator(project: Project, request: pytest.FixtureRequest) -> Project:
    project.generator = request.param
    return project
