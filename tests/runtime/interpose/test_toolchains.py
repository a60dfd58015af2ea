"""The malloc interposer under each compiler, sanitizer, linker and rival allocator."""

from pathlib import Path

import pytest

pytestmark = pytest.mark.plain_only

HERE = Path(__file__).parent
COMMON = ["-O2", "-g", "-D_GNU_SOURCE", "-Wall", "-Wextra", "-Werror"]
LEAN = "-flto -fvisibility=hidden -ffunction-sections -fdata-sections -Wl,--gc-sections"
MAY_FAIL = {"ASAN_OPTIONS": "allocator_may_return_null=1", "TSAN_OPTIONS": "allocator_may_return_null=1"}


@pytest.fixture(scope="module")
def library(kit, tmp_path_factory):
    path = tmp_path_factory.mktemp("library") / "liblibrary.so"
    kit.must("gcc", *COMMON, "-shared", "-fPIC", HERE / "library.c", "-o", path)
    return path


@pytest.fixture
def build(kit, library, tmp_path):
    def link(cc, *flags):
        kit.must(cc, *COMMON, f"-I{kit.root}/runtime", HERE / "probe.c", *flags, library, "-o", tmp_path / "probe",
                 f"-L{kit.libdir}", "-ltestkit-malloc", *kit.package("--cflags", "--libs", "testkit-runtime"))
        return tmp_path / "probe"
    return link


def check(kit, probe, flags):
    for scenario in ("count", "threads"):
        assert kit.must(probe, scenario, env=MAY_FAIL).stdout == "watched\n"
    if "address" in flags:
        assert "heap-buffer-overflow" in kit.run(probe, "overflow").stderr
        assert "LeakSanitizer: detected memory leaks" in kit.run(probe, "leak").stderr
    if "thread" in flags:
        assert "global 'contested'" in kit.run(probe, "race").stderr


@pytest.mark.parametrize("flags", ["", "-fsanitize=address", "-fsanitize=thread", LEAN])
@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_the_installed_interposer_counts_and_sanitizers_still_report(kit, build, cc, flags):
    check(kit, build(cc, *flags.split()), flags)


@pytest.mark.parametrize("cc, sanitizer", [("gcc", "thread"), ("gcc", "address"), ("clang", "thread")])
def test_the_flags_of_the_build_do_not_reach_the_interposer(kit, library, tmp_path, cc, sanitizer):
    flags = f"-O2 -fsanitize={sanitizer} {LEAN} -Wno-unused-command-line-argument"
    kit.must("cmake", "-S", HERE / "instrumented", "-B", tmp_path, "-G", "Ninja", f"-DCMAKE_C_COMPILER={cc}",
             f"-DCMAKE_C_FLAGS={flags}", f"-DLIBRARY={library}")
    kit.must("cmake", "--build", tmp_path)
    check(kit, tmp_path / "probe", flags)


def test_a_child_keeps_the_ledger_whatever_other_threads_were_doing(kit, build):
    assert kit.must(build("gcc"), "forks", timeout=60).stdout == "watched\n"


def test_an_allocator_in_a_shared_library_still_serves(kit, build, tmp_path):
    kit.must("gcc", *COMMON, "-shared", "-fPIC", HERE / "allocator.c", "-o", tmp_path / "liballocator.so")
    probe = build("gcc", "-Wl,--no-as-needed", tmp_path / "liballocator.so")
    assert sorted(kit.must(probe, "count").stdout.splitlines()) == ["own allocator", "watched"]


def test_the_users_own_malloc_wins_and_the_heap_is_not_watched(kit, build):
    probe = build("gcc", HERE / "allocator.c")
    assert sorted(kit.must(probe, "count").stdout.splitlines()) == ["blind", "own allocator"]


@pytest.mark.parametrize("definition", [
    "void __libc_free(void *); void free(void *block) { __libc_free(block); }",
    "void *__libc_realloc(void *, size_t); void *realloc(void *b, size_t n) { return __libc_realloc(b, n); }",
], ids=["free", "realloc"])
def test_one_replaced_function_is_enough_to_stop_the_watch(kit, build, tmp_path, definition):
    (tmp_path / "own.c").write_text(f"#include <stddef.h>\n{definition}\n")
    assert kit.must(build("gcc", tmp_path / "own.c"), "count").stdout == "blind\n"


# valgrind replaces a program's malloc if it is strong. A weak one stays, and is served by valgrind's.
@pytest.mark.parametrize("binding, outcome", [("strong", "blind\n"), ("weak", "watched\n")])
def test_under_valgrind_the_count_is_right_or_the_heap_is_not_watched(kit, build, binding, outcome):
    probe = build("gcc", f"-Wl,--undefined=tk_interposer_{binding}")
    assert kit.must("valgrind", "-q", "--error-exitcode=9", probe, "library").stdout == outcome
