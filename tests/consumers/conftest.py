"""Projects that hold the shelf, in a folder whose name is awkward for build tools."""

import shutil
from pathlib import Path

import pytest

import everything
from kit import Kit
from project import Project


@pytest.fixture
def project(kit: Kit, tmp_path: Path) -> Project:
    root = tmp_path / "mon étagère"
    shutil.copytree(Path(__file__).parent / "shelf", root)
    return Project(kit, root)


@pytest.fixture(params=["Ninja", pytest.param("Ninja Multi-Config", marks=pytest.mark.thorough),
                        pytest.param("Unix Makefiles", marks=pytest.mark.thorough)])
def any_generator(project: Project, request: pytest.FixtureRequest) -> Project:
    project.generator = request.param
    return project


@pytest.fixture(scope="session")
def usual_results(kit: Kit, tmp_path_factory: pytest.TempPathFactory) -> dict[str, str]:
    """What the project of everything.py gives in an ordinary build."""
    root = shutil.copytree(Path(__file__).parent / "shelf", tmp_path_factory.mktemp("usual") / "shelf")
    project = everything.add_sources(Project(kit, root)).describe(*everything.LIBRARIES, *everything.TESTS)
    project.build()
    results = project.results()
    passed = {name for name, result in results.items() if result == "passed"}
    assert passed >= {*everything.OWN_TESTS, "stub/Shelf/put", "suite/Shelf/plain/put/read-after-write"}
    assert "failed" not in results.values()
    return results
