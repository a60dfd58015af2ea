"""Meson projects that use an installed Testkit: the examples, and the recipes of docs/meson.md."""

import re
import shutil
from pathlib import Path

import pytest

from meson_project import ROOT, MesonProject
from planted import PLANTED
from project import Project, printed

pytestmark = pytest.mark.plain_only

# The examples whose meson.build the docs quote.
QUOTED = set(re.findall(r"examples/(\w+)/meson.build -->", "".join(map(Path.read_text, ROOT.glob("docs/*.md")))))


def copy(kit, source, tmp_path):
    return MesonProject(kit, shutil.copytree(source, tmp_path / "source"), tmp_path / "build")


@pytest.mark.parametrize("name", [pytest.param(name, marks=[] if name in QUOTED else [pytest.mark.thorough])
                                  for name in sorted(file.parent.name for file in ROOT.glob("examples/*/meson.build"))])
def test_an_example_passes(kit, tmp_path, name):
    assert MesonProject(kit, ROOT / "examples" / name, tmp_path).setup().passed()


def test_what_meson_installed_catches_the_planted_bug(meson_kit, tmp_path):
    project = MesonProject(meson_kit, ROOT / "examples/store", tmp_path).setup("-Dc_args=-DSTORE_PLANT_BUG")
    status, results = project.test("--suite", "tier1")
    assert status != 0 and results["suite/Store/sorted/put/overwrite"] == "failed"
    assert results["suite/Store/colliding/put/overwrite"] == "passed"


# CMake's tests have them all; this one has checks in two tiers.
@pytest.mark.parametrize("bug", [bug for bug in PLANTED if bug.example == "sqlite"], ids=lambda bug: bug.example)
def test_a_planted_bug_fails_its_own_checks_and_no_neighbours(kit, tmp_path, bug):
    project = MesonProject(kit, ROOT / "examples" / bug.example, tmp_path).setup(f"-Dc_args=-D{bug.macro}")
    for program, tier in ("suite/", "tier1"), ("model/", "tier2"):
        if wanted := {name: result for name, result in bug.results.items() if name.startswith(program)}:
            status, results = project.test("--suite", tier, "--test-args", " ".join(wanted))
            assert status != 0 and results == wanted


def test_stubs_of_real_libraries_under_lto_and_unity_follow_headers_and_flags(kit, tmp_path):
    project = copy(kit, ROOT / "examples/gauge", tmp_path).setup("-Db_lto=true", "--unity=on")
    header = project.binary / "gauge_stub.gen.h"
    # Asked for alone, the stub must bring the generated header with it.
    project.build(header.name)
    assert project.passed() == {"gauge/is_replaced", "gauge/is_spied_on"}
    assert "no work to do" in project.build()

    with open(project.root / "gauge.h", "a") as source:
        source.write("#ifdef GAUGE_RESETS\nvoid gauge_reset(void);\n#endif\n")
    project.build(header.name, f"shared/{header.name}")
    assert "gauge_reset" not in header.read_text()
    kit.must("meson", "configure", project.binary, "-Dc_args=-DGAUGE_RESETS")
    project.build(header.name, f"shared/{header.name}")
    assert "gauge_reset" in header.read_text()

    with open(project.root / "units.h.in", "a") as source:
        source.write("#undef GAUGE_RESETS\n")
    shared = project.binary / "shared" / header.name
    assert "gauge_reset" in shared.read_text()
    project.build(f"shared/{header.name}")
    assert "gauge_reset" not in shared.read_text()


def test_a_unity_build_and_a_missing_check_are_told_what_they_need(kit, tmp_path):
    project = MesonProject(kit, ROOT / "examples/driver", tmp_path).setup("--unity=on")
    done = kit.run("ninja", "-C", project.binary, "hal_stub.gen.c")
    assert done.returncode != 0 and "override_options: ['unity=off']" in printed(done)
    done = kit.run("testkit", "validate", "-p", project.binary, "structural")
    assert done.returncode == 1 and "add that run_target" in done.stderr


def test_the_structural_check_fails_on_untracked_stale_and_edited_output(kit, tmp_path):
    project = copy(kit, ROOT / "examples/gauge", tmp_path).setup()
    committed = project.root / "gaugetest/gauge_stub.gen.h"

    def check():
        return kit.run("ninja", "-C", project.binary, "testkit-check-structural")

    def regenerate_and_stage():
        project.build("testkit-generate")
        kit.must("git", "add", ".", cwd=project.root)

    kit.must("git", "init", "-q", cwd=project.root)
    project.build("testkit-generate")
    assert committed.exists() and check().returncode != 0
    regenerate_and_stage()
    assert check().returncode == 0

    with open(project.root / "gauge.h", "a") as source:
        source.write("void gauge_reset(void);\n")
    stale = check()
    assert stale.returncode != 0 and "gauge_reset" in printed(stale)
    regenerate_and_stage()
    kit.must("testkit", "validate", "-p", project.binary, "structural", cwd=project.root)

    committed.write_text(committed.read_text() + "/* edited */\n")
    kit.must("git", "add", ".", cwd=project.root)
    edited = check()
    assert edited.returncode != 0 and "/* edited */" in printed(edited)
    project.build("clean")
    assert committed.exists()

    regenerate_and_stage()
    shutil.copy(committed, project.root / "old.gen.h")
    orphaned = kit.run("meson", "compile", "-C", project.binary, "testkit-check")
    assert orphaned.returncode != 0 and "'old.gen.h' is orphaned" in printed(orphaned)


def test_cmake_accepts_the_output_that_meson_committed_under_one_configuration(kit, tmp_path):
    project = copy(kit, ROOT / "examples/gauge", tmp_path)
    (project.root / ".testkit.yaml").write_text("output: {comment: Our notice}")
    project.setup().build("testkit-generate")
    assert "Our notice" in (project.root / "gaugetest/gauge_stub.gen.c").read_text()
    kit.commit(project.root)
    checked = Project(kit, project.root, tmp_path / "cmake").build("--target", "testkit-check")
    for verdict in ("passed (3 gen", "reachability: passed", "assertion-free: passed", "coverage: not", "reqs: not"):
        assert verdict in checked
    assert "orphaned-doubles: passed" in project.build("testkit-check")


def test_benchmarks_and_their_baseline(kit, tmp_path):
    project = copy(kit, ROOT / "examples/sessions", tmp_path).setup()
    assert "bench/Sessions/memory/find/allocs-within-0" in project.passed("--benchmark")
    assert "<svg" in (project.binary / "sessions.html").read_text()
    assert "bench-regression: not applicable" in project.build("testkit-check-quality")
