"""Meson builds and installs what CMake does."""

import re

import pytest

from meson_project import ROOT, MesonProject, compile_commands
from project import Project

pytestmark = pytest.mark.plain_only

ARCHIVES = ("libtestkit.a", "libtestkit-malloc.a", "libtestkit-runtime.a", "libtestkit-term.a")


def installed_files(kit):
    """CMake puts the locations of its targets in one more file for each configuration."""
    return {str(path.relative_to(kit.prefix)) for path in kit.prefix.rglob("*")
            if path.is_file() and not path.match("TestkitTargets-*.cmake")}


def essence(command):
    """What a compiler command says of dialect, warnings, instrumentation and Testkit's own definitions."""
    def last(pattern):
        return [word for word in command if re.match(pattern, word)][-1:]
    return (last("-std="), last("-f(no-)?sanitize="), last("-fno-lto|-flto") == ["-fno-lto"], last("-fno-builtin"),
            last("-fno-omit-frame-pointer"), last("-Wextra"), last("-[DU]_FILE_OFFSET_BITS") in
            ([], ["-U_FILE_OFFSET_BITS"]), sorted(word for word in command if re.match("-D(_GNU|TESTKIT)", word)))


def test_both_compile_every_source_alike_under_sanitizers_and_lto(kit, tmp_path):
    meson = MesonProject(kit, ROOT, tmp_path / "meson").setup("-Db_sanitize=address", "-Db_lto=true",
                                                              "-Dc_args=-fno-omit-frame-pointer")
    cmake = Project(kit, ROOT, tmp_path / "cmake").configure(
        "-DBUILD_TESTING=OFF", "-DCMAKE_C_FLAGS=-fsanitize=address -flto -fno-omit-frame-pointer")
    sources = {*ROOT.glob("tool/**/*.c"), *ROOT.glob("runtime/**/*.c")}
    by_meson = compile_commands(meson.binary)
    by_cmake = {file: command for file, command in compile_commands(cmake.binary).items()
                if not file.is_relative_to(ROOT / "tests")}
    assert set(by_cmake) == sources, "every C file belongs in its folder's sources.txt"
    # Only a cross build compiles this file into a library. CMake names it in every build, for the linters.
    sources.remove(ROOT / "runtime/runner/standalone.c")
    assert set(by_meson) == sources
    # CMake compiles main.c apart from the rest of the tool, without the definitions that it does not use.
    for file in sorted(sources - {ROOT / "tool/cli/main.c"}):
        assert essence(by_meson[file]) == essence(by_cmake[file]), file
    assert essence(by_meson[ROOT / "runtime/interpose/weak.c"])[1:3] == (["-fno-sanitize=all"], True)
    assert essence(by_meson[ROOT / "runtime/core/arena.c"])[1:3] == (["-fsanitize=address"], False)
    assert any(path.endswith("/bin/testkit") for path in meson.info("installed").values())


def test_both_install_the_same_files(kit, meson_kit):
    names = installed_files(kit)
    assert installed_files(meson_kit) == names
    made_by_each = ("bin/testkit", ".a", "/TestkitTargets.cmake", "/TestkitConfigVersion.cmake")
    assert [name for name in names if not name.endswith(made_by_each)
            and (meson_kit.prefix / name).read_bytes() != (kit.prefix / name).read_bytes()] == []


@pytest.mark.parametrize("archive", ARCHIVES)
def test_each_library_defines_the_same_symbols(kit, meson_kit, archive):
    def symbols(installed):
        listing = kit.must("nm", "--defined-only", "--extern-only", installed.libdir / archive).stdout
        return sorted(re.findall(r"^\w+ (\w \w+)$", listing, re.M))
    assert symbols(meson_kit) == symbols(kit) != []


def test_the_weak_malloc_is_the_first_member(meson_kit):
    assert "weak.c" in meson_kit.must("ar", "t", meson_kit.libdir / "libtestkit-malloc.a").stdout.split()[0]


def test_cmake_uses_what_meson_installed(meson_kit, tmp_path):
    project = Project(meson_kit, ROOT / "examples/driver", tmp_path / "build")
    project.assert_passes("-L", "unit")
    assert f"Testkit_DIR:PATH={meson_kit.libdir}" in (project.binary / "CMakeCache.txt").read_text()


def test_both_packages_have_the_same_targets_and_accept_the_same_versions(kit, meson_kit, tmp_path):
    version = kit.must("pkg-config", "--modversion", "testkit").stdout.strip()
    major = version.split(".")[0]
    requests = (major, f"{version} EXACT", f"{version}.1", "999", f"{major}...{version}", f"{major}...<{version}")
    answers = []
    for number, installed in enumerate((kit, meson_kit)):
        project = Project(installed, tmp_path / str(number)).describe(
            'get_directory_property(targets IMPORTED_TARGETS)', 'list(SORT targets)',
            'foreach(target IN LISTS targets)',
            '  foreach(property IN ITEMS TYPE INTERFACE_LINK_LIBRARIES INTERFACE_LINK_OPTIONS',
            '          INTERFACE_COMPILE_OPTIONS INTERFACE_COMPILE_DEFINITIONS INTERFACE_COMPILE_FEATURES)',
            '    get_target_property(value ${target} ${property})',
            '    message(STATUS "answer ${target} ${property} ${value}")', '  endforeach()', 'endforeach()',
            *(f'find_package(Testkit {request} QUIET NO_DEFAULT_PATH PATHS "{installed.prefix}")\n'
              f'message(STATUS "answer {request}: ${{Testkit_FOUND}}")' for request in requests))
        answers.append(re.findall("answer (.*)", project.try_configure().stdout))
    assert answers[1] == answers[0]
    assert {f"{version} EXACT: 1", "999: 0", "Testkit::tool TYPE EXECUTABLE"} <= set(answers[1])


def llvm(root, version, parts=("include/clang-c/Index.h", "lib/libclang.so")):
    for part in (*parts, f"lib/clang/{version}/include/stddef.h"):
        (root / part).parent.mkdir(parents=True, exist_ok=True)
        (root / part).touch()
    return root


def test_the_search_for_libclang_passes_over_old_and_partial_installations(kit, tmp_path):
    old, partial = llvm(tmp_path / "old", "13.0.1"), llvm(tmp_path / "partial", "18", ["lib/libclang.so"])
    good = llvm(llvm(tmp_path / "good one", "9.0.0"), "17")
    found = kit.must(ROOT / "meson/libclang/find.sh", "", old, env={"CMAKE_PREFIX_PATH": f"{partial}:{good}"})
    assert found.stdout.splitlines() == [str(good), f"{good}/lib", f"{good}/lib/clang/17"]


def test_a_wrong_llvm_root_is_an_error(kit, tmp_path):
    done = MesonProject(kit, ROOT, tmp_path / "build").try_setup(f"-Dllvm_root={llvm(tmp_path / 'old', '13')}")
    assert done.returncode != 0 and f"It looked under {tmp_path / 'old'}." in done.stdout
