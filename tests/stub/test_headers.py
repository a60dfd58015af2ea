"""Stubs of awkward and of real headers compile cleanly, and pass self-tests that reach all of their branches."""

import json
from pathlib import Path

import pytest

pytestmark = pytest.mark.bulk

HERE = Path(__file__).parent
CORPUS = sorted((HERE / "corpus").glob("*.h"))


def stub_all(kit, folder, *jobs):
    for number, job in enumerate(jobs):
        kit.must("testkit", "stub", "-o", f"s{number}.gen.c", *job, cwd=folder)
    return sorted(folder.glob("*.gen*.c"))


@pytest.fixture(scope="module")
def corpus(kit, tmp_path_factory):
    jobs = [[header] for header in CORPUS] + [[HERE / "corpus/vtable_struct.h", "vts_store_ops"]]
    jobs += [[HERE / "behaviour/device.h"], [HERE / "behaviour/api.h", "Store", "Logger", "file", "Gpio", "Stack",
                                             "Driver"]]
    return stub_all(kit, tmp_path_factory.mktemp("corpus"), *jobs)


INCLUDES = ["-isystem", HERE / "corpus", "-isystem", HERE / "behaviour"]


@pytest.mark.plain_only
@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize("standard", ["c99", "c2x"])
def test_no_warnings(kit, corpus, cc, standard):
    excused = ["-Wno-pragma-pack"] * (cc == "clang")  # any file that includes open_packing.h gets that one
    kit.must(cc, f"-std={standard}", "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion",
             "-Wmissing-prototypes", *excused,
             "-Werror", "-fsyntax-only", *INCLUDES, *kit.package("--cflags", "testkit"), *corpus)


def test_selftests_reach_every_branch(kit, corpus, tmp_path):
    # The sanitizers add branches of their own.
    program = kit.compile(corpus, tmp_path / "selftest", flags=[*INCLUDES, *([] if kit.sanitized else ["--coverage"])])
    names = kit.must(program, "--list").stdout.split()
    assert len(names) > 100
    for name in names:
        kit.must(program, name)
    if kit.sanitized:
        return
    reports = kit.must("gcov", "--json-format", "--stdout", "-b", *tmp_path.glob("*.gen.gcda"), cwd=tmp_path).stdout
    branches = [(file["file"], line["line_number"], branch["count"]) for report in reports.splitlines()
                for file in json.loads(report)["files"] if file["file"].endswith(".gen.c")
                for line in file["lines"] for branch in line["branches"]]
    assert len(branches) >= 2 * len(names)
    assert [branch for branch in branches if branch[2] == 0] == []


@pytest.mark.plain_only
@pytest.mark.parametrize("old, new, message", [
    (".x = x, .y = y", ".x = y, .y = x", "the recorded call of 'device_move' differs"),
    ("(tk_call.x, tk_call.y)", "(tk_call.x, tk_call.x)", "the override's call of 'device_move' differs"),
    ("tk_call.result = ((device_move_override", "((device_move_override", "the override's result"),
])
def test_selftest_finds_a_damaged_stub(kit, tmp_path, old, new, message):
    sources = stub_all(kit, tmp_path, [HERE / "behaviour/device.h", "device_move"])
    sources[0].write_text(sources[0].read_text().replace(old, new))
    assert message in kit.run(kit.compile(sources, tmp_path / "selftest", flags=INCLUDES)).stdout


@pytest.mark.plain_only
@pytest.mark.parametrize("header, function, flags", [
    ("sqlite3.h", "sqlite3_mprintf", []),
    ("zlib.h", "gzgetc", ["-D_FILE_OFFSET_BITS=64"]),
    ("stdio.h", "fprintf", ["-O1", "-D_FORTIFY_SOURCE=2", "-D_GNU_SOURCE"]),
    ("unistd.h", "_exit", []),
    ("signal.h", "sigaction", []),
    ("pthread.h", "pthread_mutex_lock", []),
    ("stdlib.h", "malloc", []),
    ("string.h", "strlen", []),
    ("glob.h", "glob", []),
])
def test_system_header(kit, tmp_path, header, function, flags):
    sources = stub_all(kit, tmp_path, [header, "--", *flags])
    program = kit.compile(sources, tmp_path / "selftest", flags=flags)
    kit.must(program, f"stub/{header[:-2]}/{function}")


def test_what_cannot_be_replaced_is_reported_by_name(kit, tmp_path):
    header = HERE / "corpus/static_inline.h"
    assert "warning: 'sil_twice' cannot be replaced: it is static or inline" in kit.must("testkit", "stub", header,
                                                                                         cwd=tmp_path).stderr
    named = kit.run("testkit", "stub", header, "sil_twice", cwd=tmp_path)
    assert named.returncode == 1 and "error: 'sil_twice' cannot be replaced" in named.stderr


@pytest.mark.parametrize("text, names, message", [
    ("typedef int number;", [], "declares no function itself"),
    ("int f(void);", ["g"], "declares no interface or type 'g'"),
    ("struct data { int n; };", ["data"], "has no function that a stub could replace"),
    ("int f(int a); //testkit:partition b", [], "has no parameter or field 'b'"),
    ("int f(int a); //testkit:variadic int", [], "'f' is not variadic"),
    ("int f(int a); //testkit:order-after g", [], "has no method 'g'"),
    ("void f(int a); //testkit:wrapped-via -1 cause=(errno)", [], "needs a result"),
])
def test_mistake(kit, tmp_path, text, names, message):
    (tmp_path / "a.h").write_text(text + "\n")
    done = kit.run("testkit", "stub", "a.h", *names, cwd=tmp_path)
    assert done.returncode == 1 and message in done.stderr
    assert [file.name for file in tmp_path.iterdir()] == ["a.h"]


def test_header_that_only_includes_names_the_file_with_the_functions(kit, tmp_path):
    (tmp_path / "inner.h").write_text("int f(void);\nint g(void);\n")
    (tmp_path / "outer.h").write_text('#include "inner.h"\n')
    assert "it includes inner.h, which declares 2, such as 'f'" in kit.run("testkit", "stub", "outer.h",
                                                                           cwd=tmp_path).stderr


@pytest.mark.parametrize("text, names, message", [
    ("int f(void); int g(void) __attribute__((unavailable));", [], "'g' cannot be replaced: it is marked unavailable"),
    ("struct s { union { int (*a)(void); void (*b)(int); }; };", ["s"],
     "'b' is not stubbed: it shares a union with 'a'"),
    ("struct s { int (*a)(void); int (*b[256])(void); };", ["s"], "'b' is not stubbed: it is not an array of 1 to 64"),
    ("struct t { int (*f)(void); }; struct s { int (*a)(void); struct t *b; };", ["s"],
     "'b' is not stubbed: it points to another table"),
    ("struct s { struct ops *ops; void (*done)(void); int m, n; }; struct ops { int (*a)(struct s *); };", ["s"],
     "'done' is not stubbed: it is outside"),
    ("struct s { struct { int (*a)(); union { int (*b)(), (*c)(); } u; } in; };", ["s"], "'in.u.c' is not stubbed"),
    ("struct p { int x; }; int write(struct p point);", [], "'write' is also a function of the C library"),
])
def test_warning(kit, tmp_path, text, names, message):
    (tmp_path / "a.h").write_text(text + "\n")
    assert f"warning: {message}" in kit.must("testkit", "stub", "a.h", *names, cwd=tmp_path).stderr


def test_output_never_hides_its_own_header(kit, tmp_path):
    (tmp_path / "a.h").write_text("int f(void);\n")
    assert "would hide the header" in kit.run("testkit", "stub", "-o", "out/a.c", "a.h", cwd=tmp_path).stderr


LIBC_USER = """#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>
long slurp(const char *path, int flags, size_t size) {
    char buffer[64];
    int descriptor = open(path, flags);
    long count = descriptor < 0 ? -1 : read(descriptor, buffer, size);
    return descriptor < 0 ? count : close(descriptor) + count;
}
"""
LIBC_TEST = """#include "s0.gen.h"
#include <errno.h>
#include <testkit/criterion.h>
long slurp(const char *path, int flags, size_t size);
TK_TEST(libc, is_reached_under_any_of_its_names) {
    open_stub *s = open_stub_new(t, .real = 1);
    tk_fault(s->read, -1, .first = 1, .error = EINTR);
    tk_equal(t, slurp("/dev/zero", O_RDONLY, 5), -1);
    tk_equal(t, slurp("/dev/zero", O_RDONLY, 5), 5);
    cr_assert(1);
    cr_log_info("Criterion and Testkit read and write too, in %s", tk_tmpdir(t));
    tk_equal(t, tk_last_call(s->open)->file, "/dev/zero");
    tk_equal(t, tk_call_count(s->read), 2);
}
"""


@pytest.mark.parametrize("wrap", [False, True])
def test_libc_calls_are_reached_under_fortify_and_large_files(kit, tmp_path, wrap):
    (tmp_path / "io.h").write_text("#include <fcntl.h>\n#include <unistd.h>\n")
    (tmp_path / "user.c").write_text(LIBC_USER)
    (tmp_path / "test.c").write_text(LIBC_TEST)
    kit.must("gcc", "-O2", "-D_FORTIFY_SOURCE=2", "-D_FILE_OFFSET_BITS=64", "-c", "user.c", cwd=tmp_path)
    assert {"__read_chk", "__open64_2"} <= set(kit.must("nm", "-uj", tmp_path / "user.o").stdout.split())
    sources = stub_all(kit, tmp_path, [*["--wrap"] * wrap, "io.h", "open", "read"])
    flags = [f"-Wl,@{tmp_path}/s0.gen.wrap"] * wrap
    kit.must(kit.compile([*sources, tmp_path / "test.c", tmp_path / "user.o"], tmp_path / "test", flags=flags))
