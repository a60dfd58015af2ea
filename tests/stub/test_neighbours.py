"""Stubs of headers that clash with Testkit's own, or with the C library, in whole test programs."""

from pathlib import Path

import pytest

pytestmark = pytest.mark.bulk

CORPUS = Path(__file__).parent / "corpus"


def run_tests(kit, folder, job, text, cc="gcc", flags=()):
    """Two tests and the self-test make the runner use its workers, and so most of what it needs of libc."""
    kit.must("testkit", "stub", "-o", "s.gen.c", *job, cwd=folder)
    (folder / "test.c").write_text(text + "\nTK_TEST(other, test) { tk_true(t, tk_tmpdir(t)); }\n")
    program = kit.compile(sorted(folder.glob("*.c")), folder / "test", cc=cc, flags=["-isystem", CORPUS, *flags])
    done = kit.must(program)
    assert " 0 failed, 0 skipped" in done.stdout


@pytest.mark.plain_only
@pytest.mark.parametrize("first", ['"s.gen.h"', "<testkit/criterion.h>", "<common_macros.h>"])
def test_macros_named_like_ordinary_words(kit, tmp_path, first):
    run_tests(kit, tmp_path, [CORPUS / "common_macros.h"], f"#include {first}" + """
        #include <testkit/criterion.h>
        #include "s.gen.h"
        TK_TEST(macros, survive) {
            common_macros_stub *s = common_macros_stub_new(t);
            struct cma_block block = {name};
            tk_returns(s->cma_write, size, .where = {tk_arg(amount, count)});
            tk_equal(t, cma_write(&block, count), -11);
            cma_open();
            tk_equal(t, cma_write(&block, count), 16);
            tk_equal_as(t, cma_block, *tk_last_call(s->cma_write)->block, block);
            tk_equal(t, value + len + index + type + time + method, 38);
        }""")


@pytest.mark.plain_only
def test_packing_that_is_left_on(kit, tmp_path):
    run_tests(kit, tmp_path, [CORPUS / "open_packing.h"], """#include "s.gen.h"
        #include <testkit/criterion.h>
        struct later { char kind; int number; };
        TK_TEST(packing, stays_the_users) {
            open_packing_stub *s = open_packing_stub_new(t, .on.opa_send.returns = 3);
            tk_expect(s->opa_send, .where = {tk_arg(frame->number, 7)});
            tk_equal(t, opa_send(1, &(struct opa_frame){2, 7}), 3);
            tk_equal(t, sizeof(struct later), sizeof(struct opa_frame));
        }""")


@pytest.mark.plain_only
def test_own_integer_types(kit, tmp_path):
    run_tests(kit, tmp_path, [CORPUS / "own_integers.h"], """#include "s.gen.h"
        #include <testkit/criterion.h>
        TK_TEST(integers, stay_the_users) {
            tk_returns(own_integers_stub_new(t)->own_sum, (unsigned long)-1);
            tk_equal(t, own_sum(1, 2), (unsigned long)-1);
        }""")


NAMESAKES = """#include "s.gen.h"
    #include <testkit/criterion.h>
    TK_TEST(namesakes, serve_both_sides) {
        namesakes_stub *s = namesakes_stub_new(t, .on.read.returns = 1.5, .on.time.returns = 7, .on.clock.returns = 1);
        tk_expect(s->write, .times = 1, .where = {tk_arg(reg, 200), tk_arg(level, 0.25)});
        write(200, 0.25);
        sleep(60000);
        tk_equal(t, read(1) + time() + clock(1), 9.5);
        cr_log_info("Criterion writes too");
        tk_equal(t, tk_read_file(t, tk_write_file(t, tk_path(t, tk_tmpdir(t), "a"), "text"), NULL), "text");
        tk_equal(t, tk_call_count(s->open) + tk_call_count(s->close), 0);
    }"""


@pytest.mark.parametrize("cc, level", [("gcc", "-O0"), pytest.param("clang", "-O2", marks=pytest.mark.plain_only)])
def test_functions_named_like_those_of_libc(kit, tmp_path, cc, level):
    run_tests(kit, tmp_path, [CORPUS / "namesakes.h"], NAMESAKES, cc, [level])


@pytest.mark.plain_only
def test_namesake_whose_real_function_is_in_a_shared_library(kit, tmp_path):
    (tmp_path / "hal.h").write_text("int write(int level);\n")
    (tmp_path / "hal.i").write_text("int write(int level) { return 2 * level; }\n")
    kit.must("gcc", "-shared", "-fPIC", "hal.i", "-o", "libhal.so", cwd=tmp_path)
    run_tests(kit, tmp_path, ["hal.h"], """#include "s.gen.h"
        #include <testkit/criterion.h>
        TK_TEST(namesake, is_real) {
            tk_equal(t, write(1), 2);
            tk_expect(hal_stub_new(t, .real = 1)->write);
            tk_equal(t, write(4), 8);
        }""", flags=["-Wl,--no-as-needed", tmp_path / "libhal.so"])


@pytest.mark.parametrize("wrap", [False, True])
def test_functions_of_the_loader(kit, tmp_path, wrap):
    (tmp_path / "loader.h").write_text("#include <dlfcn.h>\n#include <link.h>\n")
    job = [*["--wrap"] * wrap, "loader.h", "dlsym", "dlvsym", "dlopen", "dladdr", "dlerror", "dl_iterate_phdr"]
    run_tests(kit, tmp_path, [*job, "--", "-D_GNU_SOURCE"], """#include "s.gen.h"
        #include <testkit/criterion.h>
        TK_TEST(loader, is_stubbed) {
            dlsym_stub *s = dlsym_stub_new(t, .real = 1);
            Dl_info found;
            tk_returns(s->dlsym, &found, .where = {tk_arg(name, "plugin")});
            tk_equal(t, dlsym(RTLD_DEFAULT, "plugin"), &found);
            tk_true(t, dladdr(dlsym(RTLD_DEFAULT, "criterion_options"), &found));
            tk_equal(t, found.dli_sname, "criterion_options");
            tk_equal(t, tk_call_count(s->dlsym), 2);
            tk_equal(t, tk_call_count(s->dladdr) + tk_call_count(s->dl_iterate_phdr), 1);
        }""", flags=["-D_GNU_SOURCE", *[f"-Wl,@{tmp_path}/s.gen.wrap"] * wrap])


@pytest.mark.plain_only
def test_stub_of_the_loader_is_refused_under_clangs_sanitizers(kit, tmp_path):
    kit.must("testkit", "stub", "-o", "s.gen.c", "dlfcn.h", "dlsym", cwd=tmp_path)
    done = kit.run("clang", "-fsanitize=address", "-fsyntax-only", *kit.package("--cflags", "testkit"), "s.gen.c",
                   cwd=tmp_path)
    assert "error: clang's sanitizers cannot start with a stub of this function" in done.stderr
