"""Generated code compiles under whatever flags the project has."""

import re

import pytest

from project import printed

pytestmark = pytest.mark.plain_only

LINES = ("add_library(shelf shelf.c shelf.h)", "testkit_add_suite(shelf Shelf)")


@pytest.mark.parametrize("setting", [
    "set(CMAKE_C_STANDARD 90)\nset(CMAKE_C_EXTENSIONS OFF)\nadd_compile_options(-pedantic-errors)",
    "set(CMAKE_C_STANDARD 23)\nset(CMAKE_C_EXTENSIONS OFF)\nadd_compile_options(-pedantic-errors)",
    'set(CMAKE_C_FLAGS "-ansi -pedantic-errors")',
    "add_compile_options(-std=c89 -pedantic-errors)",
    "cmake_language(DEFER CALL target_compile_options shelf PUBLIC -std=c89)",
], ids=["C90", "C23", "ansi", "c89 option", "c89 inherited"])
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_any_c_standard(project, compiler, setting):
    project.describe(setting, *LINES).configure(f"-DCMAKE_C_COMPILER={compiler}").assert_passes()


def test_a_newer_standard_is_kept(project):
    project.write("shelf.h", "#if __STDC_VERSION__ <= 201710L", "#error too old", "#endif", project.read("shelf.h"))
    project.describe("add_compile_options(-std=c2x)", *LINES).assert_passes()


def test_every_gcc_warning_may_be_an_error(project, kit):
    listed = kit.must("gcc", "-Q", "--help=warnings,c").stdout + kit.must("gcc", "-Q", "--help=warnings,common").stdout
    names = set(re.findall(r"^  -W([\w+-]+)\s+\[(?:dis|en)abled\]", listed, re.MULTILINE))
    names -= {"abi", "system-headers"}  # gcc refuses the one, and libc fails the other
    assert "pedantic" in names and "conversion" in names
    flags = " ".join(f"-Werror={name}" for name in sorted(names))
    project.describe(*LINES, f"target_compile_options(shelf INTERFACE {flags})").assert_passes()


def test_every_clang_warning_may_be_an_error(project):
    project.describe(*LINES, "target_compile_options(shelf INTERFACE -Weverything -Werror=cast-qual)")
    project.configure("-DCMAKE_C_COMPILER=clang").assert_passes()


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_a_wrong_template_is_still_an_error_at_its_directive(project, compiler):
    project.write("shelf.h", project.read("shelf.h").replace(
        "testkit:subject plain */", "testkit:subject plain shelf_nwe() */"))
    line = project.read("shelf.h").partition("shelf_nwe")[0].count("\n") + 1
    done = project.describe(*LINES).configure(f"-DCMAKE_C_COMPILER={compiler}").try_build()
    assert done.returncode != 0
    assert re.search(rf"shelf\.h:{line}:\d+: error", printed(done)), printed(done)


def test_a_unity_build_with_precompiled_headers(project):
    project.describe("set(CMAKE_UNITY_BUILD ON)", *LINES, "target_precompile_headers(shelf PUBLIC <stdio.h>)",
                     "target_compile_definitions(shelf PUBLIC SHELF_COUNTS)").assert_passes("-R", "/count/")
