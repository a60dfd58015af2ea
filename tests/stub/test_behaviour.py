"""Runs the Criterion tests in behaviour/ against generated stubs, and tries what must not compile."""

from pathlib import Path

import pytest

HERE = Path(__file__).parent / "behaviour"


@pytest.fixture(scope="module")
def generated(kit, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stubs")
    kit.must("testkit", "stub", "-o", "api_stub.gen.c", HERE / "api.h", "Store", "Logger", "file", "Gpio", "Stack",
             "Names", "Driver", cwd=folder)
    kit.must("testkit", "stub", HERE / "device.h", cwd=folder)
    return folder


def build(kit, generated, output, cc, *flags):
    sources = [*HERE.glob("*.c"), *generated.glob("*.gen.c"), *generated.glob("*.gen_test.c")]
    return kit.compile(sources, output, cc=cc, flags=[f"-I{HERE}", f"-I{generated}", *flags])


@pytest.mark.parametrize("cc, flags", [
    ("gcc", ["-O1"]),
    pytest.param("clang", ["-fsanitize=thread"], marks=pytest.mark.plain_only),
])
def test_behaviour(kit, generated, tmp_path, cc, flags):
    program = build(kit, generated, tmp_path / "tests", cc, *flags)
    done = kit.must(program)
    assert " 0 failed, 0 skipped" in done.stdout
    logged = kit.must(program, "--verbose", "directives/log_a_deprecated_method")
    assert (logged.stdout + logged.stderr).count("'device_halt' is deprecated; use 'device_open'") == 1


def compile_line(kit, generated, tmp_path, cc, line, *flags):
    source = tmp_path / "use.c"
    source.write_text(f"""#include "device_stub.gen.h"
        int one(int x); int two(int x, int y); void hook(const device_move_call *, void *);
        void use(tk_test *t);
        void use(tk_test *t) {{
            device_stub *d = device_stub_new(t);
            {line};
        }}\n""")
    return kit.run(cc, "-fsyntax-only", f"-I{HERE}", f"-I{generated}", *kit.package("--cflags", "testkit"), *flags,
                   source)


RIGHT = """tk_returns(d->device_open, 1); tk_returns_each(d->device_open, 1, 2); tk_override(d->device_move, two);
    tk_fault(d->device_label, -1, .where = {tk_arg(name, "a"), tk_arg(count, 1)}); tk_on_call(d->device_move, hook,
                                                                                              NULL);
    tk_in_order(tk_expect(d->device_open), tk_expect(d->device_open, .after = tk_expect(d->device_move)));
    tk_returns(d->device_next, 0, .set = {tk_out(user, (User){.id = 1})}); tk_gate_release_all(tk_hold(d->device_poke));
    (void)tk_call(d->device_move, tk_call_count(d->device_open))->x; (void)tk_last_call(d->device_open)"""


@pytest.mark.plain_only
@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize("standard", ["c99", "c11", "c2x"])
def test_right_use_has_no_warning(kit, generated, tmp_path, cc, standard):
    pedantic = ["-Wpedantic"] if standard != "c99" else []  # device.h has a _Noreturn
    done = compile_line(kit, generated, tmp_path, cc, RIGHT, f"-std={standard}", "-Wall", "-Wextra", "-Wcast-qual",
                        *pedantic)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.plain_only
@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize("line", [
    'tk_returns(d->device_open, "text")',
    "tk_returns(d->device_open, 1.5)",
    "tk_returns(d->device_poke, 1)",
    'tk_returns_each(d->device_open, 1, "text")',
    "tk_fault(d->device_open, NULL)",
    "tk_override(d->device_move, one)",
    "tk_on_call(d->device_open, hook, NULL)",
    "tk_expect(d->device_move, .where = {tk_arg(z, 1)})",
    "tk_expect(d->device_label, .where = {tk_arg(name, 1)})",
    "tk_expect(d->device_save, .where = {tk_arg(user, d)})",
    "tk_returns(d->device_next, 0, .set = {tk_out(user, 1)})",
    "device_stub_new(t, .delegate = d)",
])
def test_wrong_use_is_a_compile_error_at_its_line(kit, generated, tmp_path, cc, line):
    done = compile_line(kit, generated, tmp_path, cc, line)
    assert done.returncode == 1 and "use.c:6:" in done.stderr


def test_call_after_the_last_test_fails_the_program(kit, generated, tmp_path):
    (tmp_path / "late.c").write_text("""#include "device_stub.gen.h"
        #include <testkit/criterion.h>
        static void late(void) { device_open(); }
        TK_TEST(a, b, .fini = late) { device_stub_new(t); }""")
    program = kit.compile([tmp_path / "late.c", generated / "device_stub.gen.c"], tmp_path / "late",
                          flags=[f"-I{HERE}", f"-I{generated}"])
    done = kit.run(program)
    assert done.returncode == 1 and "late.c:4: 'device_open' was called after the test" in done.stdout + done.stderr


def test_scaffold_compiles_says_what_is_unwritten_and_is_never_overwritten(kit, tmp_path):
    kit.must("testkit", "stub", HERE / "api.h", "Store", cwd=tmp_path)
    kit.must("testkit", "scaffold", "stub", HERE / "api.h", "Store", cwd=tmp_path)
    fake = tmp_path / "store_fake.c"
    fake.write_text(fake.read_text() + """#include <testkit/criterion.h>
        TK_TEST(a, b) { Store *s = &store_fake_new(t)->iface; s->count(s); }""")
    program = kit.compile([fake, tmp_path / "store_stub.gen.c"], tmp_path / "fake", flags=[f"-I{HERE}"])
    done = kit.run(program)
    assert "the fake of count is not written yet" in done.stdout + done.stderr
    again = kit.run("testkit", "scaffold", "stub", HERE / "api.h", "Store", cwd=tmp_path)
    assert again.returncode == 1 and "TK_TEST" in fake.read_text()
