"""Every project under examples/ builds against the installed Testkit and passes its tests."""

import re
import shutil
from pathlib import Path

import pytest

from planted import PLANTED
from project import Project

pytestmark = pytest.mark.bulk

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


@pytest.mark.parametrize("name", sorted(file.parent.name for file in EXAMPLES.glob("*/CMakeLists.txt")))
def test_an_example_passes(kit, tmp_path, name):
    """In a copy, since an example may keep its output in the source tree."""
    project = Project(kit, shutil.copytree(EXAMPLES, tmp_path / "examples") / name, tmp_path / "build")
    project.assert_passes(env={"TESTKIT_BUDGET": "1s"} if name == "replicas" else None)


def test_the_bug_planted_in_the_store_is_caught(kit, tmp_path):
    project = Project(kit, EXAMPLES / "store", tmp_path / "build").configure("-DSTORE_PLANT_BUG=ON")
    project.build()
    assert {"passed", "failed"} <= set(project.results("-L", "tier1").values())


@pytest.mark.parametrize("bug", PLANTED, ids=lambda bug: bug.example)
def test_a_planted_bug_fails_its_own_checks_and_no_neighbours(kit, tmp_path, bug):
    project = Project(kit, EXAMPLES / bug.example, tmp_path / "build").configure(f"-D{bug.macro}=ON")
    project.build()
    assert project.results("-R", f"^({'|'.join(bug.results)})$") == bug.results


def test_the_sweep_finds_the_faults_for_which_the_jansson_example_skips_it(kit, tmp_path):
    if kit.package("--modversion", "jansson") != ["2.14"]:
        pytest.skip("the faults are those of Jansson 2.14")
    project = Project(kit, shutil.copytree(EXAMPLES / "jansson", tmp_path / "jansson"))
    project.write("document.tk.h", re.sub("//testkit:skip .*", "", project.read("document.tk.h")))
    project.build()
    printed = project.ctest("--output-on-failure", "-R", "document/.*/out-of-memory").stdout
    failed = set(re.findall(r"FAIL suite/document/array/(\w+)/", printed))
    assert failed == {"loads", "dumps", "copy_object", "update_missing"}
    assert "the allocation that was made to fail is in libjansson" in printed
