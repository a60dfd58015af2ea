"""Every project under examples/ builds against the installed Testkit and passes its tests."""

import shutil
from pathlib import Path

import pytest

from project import Project

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


@pytest.mark.parametrize("name", sorted(file.parent.name for file in EXAMPLES.glob("*/CMakeLists.txt")))
def test_an_example_passes(kit, tmp_path, name):
    """In a copy, since an example may keep its output in the source tree."""
    Project(kit, shutil.copytree(EXAMPLES, tmp_path / "examples") / name, tmp_path / "build").assert_passes()


def test_the_bug_planted_in_the_store_is_caught(kit, tmp_path):
    project = Project(kit, EXAMPLES / "store", tmp_path / "build").configure("-DSTORE_PLANT_BUG=ON")
    project.build()
    assert {"passed", "failed"} <= set(project.results("-L", "tier1").values())
