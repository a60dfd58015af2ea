"""Testkit built inside the user's project. Each build is costly, so each proves all that it can."""

import json
import re
import shutil

import pytest

from everything import LIBRARIES, TESTS, add_sources, assert_nothing_lost
from project import printed

pytestmark = pytest.mark.plain_only

OPENING = ("cmake_minimum_required(VERSION 3.25)", "project(consumer C)", "enable_testing()")


def visible_settings(project):
    """The cache entries that ccmake shows without being asked for the advanced ones, less FetchContent's own."""
    cache = project.read("build/CMakeCache.txt")
    settings = re.findall(r"^([\w-]+):(?!INTERNAL|STATIC|UNINITIALIZED)\w+=(.*)", cache, re.M)
    return {name: value for name, value in settings
            if f"\n{name}-ADVANCED:INTERNAL=1" not in cache and not re.match("FETCHCONTENT_|Testkit_DIR$", name)}


@pytest.mark.parametrize("builds_tool", [False, pytest.param(True, marks=pytest.mark.thorough)])
def test_fetch_content_builds_under_the_projects_flags_and_leaves_no_trace(
        kit, project, tmp_path, usual_results, builds_tool):
    repository = tmp_path / "testkit"
    for folder in ("cmake", "runtime", "tool"):
        shutil.copytree(kit.root / folder, repository / folder)
    shutil.copy(kit.root / "CMakeLists.txt", repository)
    kit.commit(repository)

    flags = "-fsanitize=address --coverage"
    opening = (*OPENING, "include(FetchContent)", f'string(APPEND CMAKE_C_FLAGS " {flags}")',
               "set(CMAKE_UNITY_BUILD ON)", "set(CMAKE_C_VISIBILITY_PRESET hidden)", "include_directories(mine)",
               "set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)", "set(CMAKE_EXPORT_COMPILE_COMMANDS ON)")
    add_sources(project).write("mine/core/text.h", "#error the project's header")
    project.write("CMakeLists.txt", *opening)
    settings = visible_settings(project.configure())
    project.write("external/CMakeLists.txt", f'set(testkit_url "{repository.as_uri()}")',
                  "" if builds_tool else f'set(TESTKIT_TOOL "{kit.prefix}/bin/testkit")',
                  "add_compile_options(-std=c89 -pedantic-errors -Werror -Werror=conversion -Wpadded)",
                  (kit.root / "tests/consumers/fetched/CMakeLists.txt").read_text())
    project.write("CMakeLists.txt", *opening, "add_subdirectory(external)", *LIBRARIES, *TESTS,
                  "find_package(Testkit REQUIRED COMPONENTS term)",
                  "if(CMAKE_PROJECT_VERSION OR DEFINED BUILD_TESTING)", 'message(SEND_ERROR "leaked")', "endif()")
    assert "warning" not in project.configure().build()
    assert_nothing_lost(project, usual_results)

    assert visible_settings(project) == settings
    kit.must("cmake", "--install", project.binary, "--prefix", tmp_path / "prefix")
    assert not (tmp_path / "prefix").exists()
    own = project.binary / "_deps/testkit-build"
    assert (own / "tool/testkit").exists() == builds_tool and not list(own.rglob("*.gcno"))
    assert list(project.binary.rglob("*.gcda"))
    commands = {entry["file"]: entry["command"] for entry in json.loads(project.read("build/compile_commands.json"))}
    assert not [file for file in commands if "testkit-src" in file]
    unit = next(command for command in commands.values() if "/unit.dir/" in command)
    assert not re.search(r" -(w|Wall|Wextra|fno-lto|fvisibility=default) ", unit)


@pytest.mark.thorough
def test_add_subdirectory_serves_every_directory(kit, project, usual_results):
    """With the installed tool, so that only the runtime is built. test_cmake_cross.py has one under Make."""
    project.generator = "Ninja Multi-Config"
    version = kit.package("--modversion", "testkit")[0]
    add_sources(project).write("external/CMakeLists.txt", "set(CMAKE_C_STANDARD 90)",
                               f'add_subdirectory("{kit.root}" testkit EXCLUDE_FROM_ALL)')
    project.write("tests/CMakeLists.txt", f"find_package(Testkit {version} EXACT REQUIRED)", *TESTS,
                  "find_package(Testkit 999 QUIET)",
                  "if(Testkit_FOUND)", 'message(SEND_ERROR "any version")', "endif()")
    project.write("CMakeLists.txt", *OPENING, 'set(CMAKE_C_FLAGS "-Wall -Wextra -Werror -flto -ffast-math")',
                  "add_link_options(-fuse-ld=lld LINKER:--gc-sections)", "add_subdirectory(external)", *LIBRARIES,
                  "add_subdirectory(tests)")
    project.configure("-DCMAKE_C_COMPILER=clang", f"-DTESTKIT_TOOL={kit.prefix}/bin/testkit").build("-j", "2")
    assert_nothing_lost(project, usual_results)
    assert str(kit.libdir) not in project.read("build/CMakeCache.txt")


@pytest.mark.parametrize("script, complaint",
                         [(None, "there is no program"), ("echo testkit 0.0.1", "'testkit 0.0.1'")])
def test_a_tool_that_is_missing_or_of_another_version_is_refused(kit, project, script, complaint):
    if script:
        project.write("tool", "#!/bin/sh", script)
        (project.root / "tool").chmod(0o755)
    project.write("CMakeLists.txt", *OPENING, f'add_subdirectory("{kit.root}" testkit)')
    done = project.try_configure(f"-DTESTKIT_TOOL={project.root}/tool")
    assert done.returncode != 0 and complaint in printed(done)
