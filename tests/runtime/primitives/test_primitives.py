"""The primitives as a consumer meets them: compilers and standards, compile errors, goldens and ThreadSanitizer."""

import re
from pathlib import Path

import pytest

from kit import WARNINGS

HERE = Path(__file__).parent
STRICT = [*WARNINGS, "-Wpedantic", "-Wshadow", "-Wconversion", "-Wcast-qual", "-Wformat=2"]

GOLDEN = r"""
#include <string.h>
#include <testkit/primitives.h>
#include <unistd.h>
static void text(tk_test *t, void *got) { tk_golden(t, "golden/out", got); }
static void body(tk_test *t, void *context) {
    char **words = context;
    tk_equal_status(t, chdir("/"), 0);
    if (strcmp(words[1], "text") == 0) text(t, words[2]);
    if (strcmp(words[1], "bytes") == 0) tk_golden_bytes(t, "golden/out", words[2], strlen(words[2]) + 1);
    if (strcmp(words[1], "rejects") == 0) tk_rejects(t, text, words[2], "differ");
}
int main(int count, char **words) { return count != 3 || tk_run("golden", body, words, NULL) != TK_PASSED; }
"""

WRONG = {
    'tk_equal(t, 1, "1")': "do_not_compare",
    "tk_equal(t, &user, 0)": "do_not_compare",
    "tk_equal(t, &user, &user.address)": "do_not_compare",
    "tk_equal(t, user, user)": "do_not_compare",
    "tk_null(t, 0)": "do_not_compare",
    'tk_contains(t, &user, "a")': "do_not_compare",
    'tk_that(t, 1, tk_is(1), tk_has("a"))': "do_not_compare",
    'tk_near(t, "a", 1, 1)': "only_numbers",
    "tk_equal_status(t, 1.5, 0)": "a_status_is_an_integer",
    "tk_equal_as(t, User, user, user.address)": "not_of_the_described_type",
    "tk_equal_as(t, User, &user, user)": "not_of_the_described_type",
    "tk_equal_as(t, User, user, 0)": "not_of_the_described_type",
    "tk_equal_as(t, Reply, (enum Other)0, REPLY_OK)": "not_of_the_described_type",
}


def link(kit, cc, source, program, *flags, cwd=None):
    kit.must(cc, *flags, source, "-o", program, *kit.package("--cflags", "--libs", "testkit-runtime"), cwd=cwd)
    return program


@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize("standard, level", [("c99", "-O2"), ("c11", "-O0"), ("c2x", "-O2")])
@pytest.mark.plain_only
def test_consumer_builds_without_a_warning_and_passes(kit, tmp_path, cc, standard, level):
    kit.must(link(kit, cc, HERE / "consumer.c", tmp_path / "consumer", *STRICT, f"-std={standard}", level))


@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.plain_only
def test_operands_of_the_wrong_type_do_not_compile(kit, tmp_path, cc):
    for statement, complaint in WRONG.items():
        source = tmp_path / "wrong.c"
        source.write_text('#include "user.h"\n#include <testkit/assert.h>\nenum Other { OTHER };\n'
                          f"void wrong(tk_test *t, User user) {{ {statement}; }}\n")
        done = kit.run(cc, "-std=c99", "-w", "-fsyntax-only", f"-I{HERE}", source,
                       *kit.package("--cflags", "testkit-runtime"))
        assert re.search(f"error: .*{complaint}", done.stderr), statement


@pytest.mark.parametrize("instrumented", [False, True])
@pytest.mark.plain_only
def test_clean_under_thread_sanitizer(kit, tmp_path, instrumented):
    runtime = kit.root / "runtime"
    sources = [*runtime.glob("core/*.c"), *runtime.glob("primitives/*.c")] if instrumented else []
    kit.must(link(kit, "gcc", HERE / "consumer.c", tmp_path / "consumer", "-fsanitize=thread", "-D_GNU_SOURCE",
                  f"-I{runtime}", *sources))


def test_a_stub_of_libc_sees_no_call_of_testkits(kit, tmp_path):
    wrapped = re.findall(r"^SPY\([^,]+, (\w+)", (HERE / "spied.c").read_text(), re.M)
    program = kit.compile([HERE / "spied.c"], tmp_path / "spied",
                          flags=[f"-I{kit.root / 'runtime'}", *(f"-Wl,--wrap={name}" for name in wrapped)])
    done = kit.must(program)
    assert re.findall(r"saw (\w+)", done.stdout + done.stderr) == ["close"]


@pytest.fixture
def golden(kit, tmp_path):
    """Built as Meson does it, with a source path that is relative to the build directory."""
    (tmp_path / "build").mkdir()
    (tmp_path / "test.c").write_text(GOLDEN)
    program = link(kit, "gcc", "../test.c", tmp_path / "build/test", *kit.sanitizer_flags, cwd=tmp_path / "build")
    return lambda *words, update="": kit.run(program, *words, env={"TESTKIT_UPDATE": update})


def test_golden_is_written_only_on_request(golden, tmp_path):
    file = tmp_path / "golden/out"
    assert re.search(r"test.c:5: .*out does not exist; run the test with TESTKIT_UPDATE=1", golden("text", "a").stderr)
    assert "TESTKIT_UPDATE must be 1 or 0, not 'yes'" in golden("text", "a", update="yes").stderr
    assert not file.parent.exists()

    assert golden("text", "a\nb\n", update="1").returncode == 0
    assert golden("text", "a\nb\n").returncode == 0
    changed = golden("text", "a\nc\n", update="0")
    assert changed.returncode == 1 and "    a\n  - b\n  + c\n" in changed.stderr
    assert golden("rejects", "wrong", update="1").returncode == 0
    assert file.read_text() == "a\nb\n"


def test_golden_is_replaced_whole_and_only_when_it_differs(golden, tmp_path):
    file = tmp_path / "golden/out"
    golden("bytes", "ab", update="1")
    file.chmod(0o640)
    first = file.stat().st_ino
    assert "differ at offset 1" in golden("bytes", "ac").stderr
    assert golden("bytes", "ab", update="1").returncode == 0 and file.stat().st_ino == first
    with file.open("rb") as reader:
        assert golden("bytes", "c", update="1").returncode == 0
        assert (reader.read(), file.read_bytes()) == (b"ab\0", b"c\0")
    assert file.stat().st_mode & 0o777 == 0o640 and list(file.parent.iterdir()) == [file]

    (tmp_path / "test.c").unlink()
    assert "cannot find this source file" in golden("text", "a", update="1").stderr
