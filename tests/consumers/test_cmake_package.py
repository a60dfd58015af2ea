"""The installed tree: find_package, pkg-config, and moving it elsewhere."""

import shutil

import pytest

from kit import Kit
from project import Project, printed

pytestmark = pytest.mark.plain_only


@pytest.fixture(scope="module")
def moved(kit, tmp_path_factory):
    return Kit(shutil.copytree(kit.prefix, tmp_path_factory.mktemp("moved") / "trousse à outils"))


def test_no_installed_text_names_the_prefix_or_the_checkout(kit):
    files = [file for pattern in ("*.cmake", "*.pc", "*.h") for file in kit.prefix.rglob(pattern)]
    assert files
    assert [file for file in files if str(kit.prefix) in file.read_text() or f"{kit.root}/" in file.read_text()] == []


def test_a_moved_installation_serves_cmake(moved, project):
    project = Project(moved, project.root)
    project.describe("add_library(shelf shelf.c shelf.h)", "testkit_add_suite(shelf Shelf)").assert_passes()
    assert str(moved.prefix) in (project.binary / "compile_commands.json").read_text()


def test_pkg_config_testkit_links_a_generated_suite(kit, project):
    tool = kit.package("--variable=testkit", "testkit")[0]
    kit.must(tool, "suite", "-o", "shelf_spec.gen.c", "shelf.h", "Shelf", cwd=project.root, env={"LD_LIBRARY_PATH": ""})
    kit.must(kit.compile([project.root / "shelf_spec.gen.c", project.root / "shelf.c"], project.root / "suite"))


def test_pkg_config_testkit_runtime_is_whole_without_criterion_or_the_interposer(kit, project):
    libraries = kit.package("--libs", "testkit-runtime")
    assert not any("criterion" in flag or "malloc" in flag for flag in libraries)
    project.write("main.c", "#include <testkit/test.h>", "int main(void) { return 0; }")
    kit.must("gcc", "main.c", *kit.package("--cflags", "testkit-runtime"), "-Wl,--whole-archive",
             kit.libdir / "libtestkit-runtime.a", "-Wl,--no-whole-archive", *libraries, cwd=project.root)
    kit.must(project.root / "a.out")


def test_find_package_checks_the_version_and_may_be_repeated(kit, project):
    version = kit.package("--modversion", "testkit")[0]
    project.describe(f"find_package(Testkit {version} EXACT REQUIRED)").configure()
    assert "compatible with requested version" in printed(
        project.describe("find_package(Testkit 999 REQUIRED)").try_configure())


def test_a_project_without_c_is_told_so(project):
    project.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.25)", "project(consumer NONE)",
                  "find_package(Testkit REQUIRED)")
    assert "add C to the languages" in printed(project.try_configure())


def test_a_missing_criterion_is_named(kit, project):
    done = kit.run("cmake", "-S", project.describe().root, "-B", project.binary, "-G", "Ninja",
                   env={"PKG_CONFIG_LIBDIR": str(project.root)})
    assert done.returncode != 0 and "libcriterion-dev" in printed(done)


def test_a_project_with_old_policies(project):
    project.describe("add_library(shelf shelf.c shelf.h)", "testkit_add_suite(shelf Shelf)")
    project.write("CMakeLists.txt", project.read("CMakeLists.txt").replace("VERSION 3.25", "VERSION 3.10"))
    project.assert_passes()
