"""Cross-compiling for aarch64, which has no Criterion, GLib or libclang here, and running under qemu."""

import platform
import shutil

import pytest

from everything import LIBRARIES, OWN_TESTS, TESTS, add_sources, assert_nothing_lost
from project import Project, printed

pytestmark = [pytest.mark.plain_only,
              pytest.mark.skipif(platform.machine() == "aarch64", reason="the target must differ from the host")]

TARGET = ("-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_SYSTEM_PROCESSOR=aarch64")
GCC = "-DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc"
EMULATOR = "-DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64;-L;/usr/aarch64-linux-gnu"

# The function's name depends on the triple, and its parameter on the target's own libc headers.
CHIP = """#include <fcntl.h>
#if !defined(__aarch64__)
int chip_host(void);
#elif O_DIRECTORY == 040000
int chip_arm(char level, long double gain);
#endif"""
MAIN = """#include "chip_stub.gen.h"
#include <testkit/assert.h>
static void body(tk_test *t, void *unused) {
    (void)unused;
    __auto_type stub = chip_stub_new(t);
    tk_returns(stub->chip_arm, 7);
    tk_equal(t, chip_arm(200, 0.5L), 7);
    tk_equal(t, tk_call(stub->chip_arm, 0)->level, 200);
}
int main(void) { return tk_run("chip", body, 0, 0); }"""


def describe_chip(project):
    project.write("chip.h", CHIP)
    project.write("main.c", MAIN)
    return ("add_library(chip INTERFACE)", "testkit_add_stub(chip chip.h)", "add_executable(own main.c)",
            "target_link_libraries(own chip_chip_stub)", "add_test(NAME own COMMAND own)")


def test_an_installed_runtime_for_the_target(kit, project, tmp_path, usual_results):
    """One test, so that parallel workers do not each build the runtime."""
    toolchain = f"--toolchain={kit.root}/examples/cross/aarch64.cmake"
    runtime = Project(kit, kit.root, tmp_path / "runtime")
    runtime.configure(toolchain, "-DCMAKE_BUILD_TYPE=None", "-DCMAKE_C_FLAGS=-Werror").build()
    kit.must("cmake", "--install", runtime.binary, "--prefix", tmp_path / "target", "--config", "None")
    assert not (tmp_path / "target/bin").exists()
    assert "criterion" not in next((tmp_path / "target").rglob("testkit.pc")).read_text()
    found = f"-DCMAKE_PREFIX_PATH={tmp_path}/target"

    # Only the compiler itself can say what a compiler of this name is for.
    (tmp_path / "cc").symlink_to(shutil.which("aarch64-linux-gnu-gcc"))
    add_sources(project).describe(*describe_chip(project), *LIBRARIES, *TESTS,
                                  "testkit_add_stub(chip getpid HEADER unistd.h)")
    project.configure(*TARGET, f"-DCMAKE_C_COMPILER={tmp_path}/cc", EMULATOR, found).build()
    expected = {name: result for name, result in usual_results.items() if name not in OWN_TESTS}
    extra = project.results("-R", "^own$|chip|getpid")
    assert set(extra.values()) == {"passed"} and {"own", "stub/chip/chip_arm"} <= set(extra)
    assert_nothing_lost(project, {**expected, **extra, "unit/not-run": "skipped"})
    assert "without Criterion" in project.ctest("-V", "-L", "unit").stdout
    assert " /usr/include/" not in project.read("build/chip_getpid_stub.testkit/generated.d")
    assert_many_checks_run_without_criterion(project, expected)

    shutil.rmtree(project.binary)
    project.describe(*describe_chip(project)).configure(toolchain, found).assert_passes()

    shutil.rmtree(project.binary)
    project.describe(*LIBRARIES, "testkit_add_suite(shelf Shelf)", "testkit_add_stub(shelf Shelf STRICT)")
    project.configure(*TARGET, GCC, found).build()
    assert project.results() == {"shelf_Shelf_suite/not-run": "skipped", "shelf_Shelf_stub_selftest/not-run": "failed"}
    assert "CMAKE_CROSSCOMPILING_EMULATOR is not set" in project.ctest("-V", "-L", "tier1").stdout


def assert_many_checks_run_without_criterion(project, expected):
    suite = (*EMULATOR.partition("=")[2].split(";"), project.binary / "shelf_Shelf_suite")
    lines = project.kit.must(*suite, "--tap").stdout.splitlines()
    assert sum(line.startswith("ok ") for line in lines) == sum(name.startswith("suite/") for name in expected)
    done = project.kit.run(*suite, "--fail-fast", "--tap", env={"SHELF_FAULT": "forgets"})
    assert done.returncode == 1 and done.stdout.count("not ok ") == 1 and "because of --fail-fast" in done.stdout
    done = project.kit.run(*suite, "--timeout", "0.1", "--fail-fast", "*/put/*", env={"SHELF_FAULT": "hangs"})
    assert done.returncode == 1 and "hung: no progress" in done.stdout
    assert project.kit.run(*suite, "--crash").returncode == 2


@pytest.mark.thorough
def test_a_subproject_with_clang_and_a_sysroot(kit, project, tmp_path):
    project.generator = "Unix Makefiles"
    sysroot = tmp_path / "sysroot"
    (sysroot / "usr/include").mkdir(parents=True)
    for folder in ("usr/aarch64-linux-gnu", "usr/lib"):
        (sysroot / folder).symlink_to(f"/{folder}")
    (sysroot / "usr/include/board.h").write_text("#include <fcntl.h>\n")
    project.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.25)", "project(consumer C)", "enable_testing()",
                  f'add_subdirectory("{kit.root}" testkit)', *describe_chip(project))
    project.write("chip.h", CHIP.replace("fcntl.h", "board.h"))
    project.configure(*TARGET, "-DCMAKE_C_COMPILER=clang", "-DCMAKE_C_COMPILER_TARGET=aarch64-linux-gnu", EMULATOR,
                      f"-DCMAKE_SYSROOT={sysroot}", "-DCMAKE_EXE_LINKER_FLAGS=--sysroot=/").build()
    results = project.results()
    assert set(results.values()) == {"passed"} and {"own", "stub/chip/chip_arm"} <= set(results)


def test_the_hosts_runtime_is_refused(project):
    done = project.describe().try_configure(*TARGET, GCC)
    assert done.returncode != 0 and "does not link for the target" in printed(done)
