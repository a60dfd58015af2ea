"""What a fixture adds to a suite, and suites that run through a stub or over a shared library."""

import pytest

from proofs import SUPPORT

pytestmark = pytest.mark.bulk

HEADER = """
#include <stddef.h>
//testkit:interface Box model=map
//testkit:status ok=0 miss=1
typedef struct Box Box;
int box_put(Box *box, int key, int val); //testkit:op put; retryable
int box_get(Box *box, int key, int *val); //testkit:op get
void box_free(Box *box); //testkit:op free
"""
SOURCE = """
#include "table.h"
#include <stdio.h>
#include <testkit/fixture.h>
struct Box { Table table; bool broken; };
int box_put(Box *b, int key, int val) { return b->broken ? -1 : table_put(&b->table, OBJECT(key), OBJECT(val)); }
int box_get(Box *b, int key, int *val) { return !table_read(&b->table, OBJECT(key), val); }
void box_free(Box *b) { table_clear(&b->table), free(b); }
"""
PLAIN = "TK_SUBJECT(Box, plain, Box *) { *self = calloc(1, sizeof **self); }\n"


def test_missing_hook_skips_with_the_lines_that_enable_it(workshop):
    suite = workshop.build(HEADER, source=SOURCE + PLAIN)
    skipped = suite.check("box_put/retryable")
    assert (skipped.returncode, suite.check("box_put/retryable", "--strict").returncode) == (77, 1)
    lines = [line for line in skipped.stdout.splitlines() if "TK_HOOK" in line]
    assert len(lines) == 2
    pasted = "\n".join(line.replace("...", f"(*self)->broken = {int('break' in line)};") for line in lines)
    assert workshop.build(HEADER, source=SOURCE + PLAIN + pasted).check("box_put/retryable", "--strict").returncode == 0


def test_each_instance_starts_at_the_epoch_and_is_cleaned_up_once(workshop):
    suite = workshop.build(HEADER, source=SOURCE + """
        static void say(void *text) { puts(text); }
        TK_SUBJECT(Box, plain, Box *) {
            *self = calloc(1, sizeof **self);
            tk_clock_advance(t, TK_SECONDS(1));
            puts(tk_clock_now(t) == TK_EPOCH + TK_SECONDS(1) ? "@made" : "@late");
            tk_timer_after(t, TK_MILLISECONDS(500), say, "@stale timer");
            tk_defer(t, say, "@cleaned");
        }
        TK_CHECK(Box, box_get, fails, Box *) { tk_fail(t, "no"); }""")
    for check, status, fewest in ("plain/leaks", 0, 1), ("box_get/outputs-written", 0, 3), ("box_get/fails", 1, 1):
        done = suite.check(check)
        said = [line for line in done.stdout.splitlines() if line.startswith("@")]
        assert done.returncode == status
        assert said == ["@made", "@cleaned"] * max(fewest, len(said) // 2)


def test_seeder_samples_own_checks_and_skips(workshop):
    suite = workshop.build(HEADER, source=SOURCE + PLAIN + """
        TK_HOOK(Box, seed, Box *) { box_put(*self, -7, 42); }
        TK_SAMPLE(Box, box_put, key, int) { return 70000 + (int)number; }
        TK_CHECK(Box, box_get, seeded, Box *) {
            int val = 0;
            if (box_get(*self, -7, &val) || val != 42) tk_fail(t, "the seed is gone");
        }
        TK_SKIP(Box, "plain/box_put/retryable", "100% by hand");""")
    assert suite.run().failed == {}
    assert "the seed is gone" in suite.check("box_get/seeded", FAULT="corrupt").stdout
    assert "box_put(self, 70" in suite.check("box_put/read-after-write", FAULT="corrupt").stdout
    waived = suite.check("box_put/retryable", "--strict")
    assert waived.returncode == 77 and "100% by hand" in waived.stdout


def test_what_a_fixture_gives_in_vain_is_a_failure(workshop):
    report = workshop.build(HEADER, source=SOURCE + PLAIN + """
        TK_HOOK(Box, sead, Box *) {}
        TK_CHECK(Box, box_del, mine, Box *) {}
        TK_SAMPLE(Box, box_get, out, int) { return 1; }
        TK_SKIP(Box, "overwriting", "why");""").check("fixture")
    assert report.returncode == 1
    for line in ("'sead' is not a hook", "'mine' is a check of a method that the interface lacks",
                 "'out' is not an input", "'overwriting' is not the end of any check's name"):
        assert line in report.stdout


LIBRARY = """
#include "api.h"
#include <stdlib.h>
#include <string.h>
struct Note { char *text; };
static int has(const char *bug) { return strcmp(getenv("FAULT"), bug) == 0; }
Note *note_new(void) { return calloc(1, sizeof(Note)); }
void note_free(Note *note) { if (!has("leaks")) free(note->text); free(note); }
int note_write(Note *note, int size) {
    char *text = malloc(size);
    if (!text && !has("unchecked")) return -1;
    free(note->text);
    return note->text = text, *text = 0;
}
"""


@pytest.mark.plain_only
@pytest.mark.parametrize("sanitizer", [[], ["-fsanitize=address"]], ids=["plain", "asan"])
def test_allocations_of_a_shared_library_are_failed_counted_and_named(kit, workshop, sanitizer):
    header = """typedef struct Note Note;
        Note *note_new(void); //testkit:subject plain
        void note_free(Note *note); //testkit:op free
        int note_write(Note *note, int size); //testkit:status ok=0 nomem=-1
        """
    (workshop.folder / "api.h").write_text(header)
    (workshop.folder / "note.c").write_text(LIBRARY)
    kit.must("gcc", "-shared", "-fPIC", *sanitizer, "note.c", "-o", "libnote.so", cwd=workshop.folder)
    suite = workshop.build(header, "Note", flags=[*sanitizer, str(workshop.folder / "libnote.so")])
    assert suite.run(FAULT="").failed == {}
    for fault, check, words in (("unchecked", "note_write/out-of-memory", "made to fail is in note_write+"),
                                ("leaks", "note_write/smoke", "allocated by note_write+")):
        done = suite.check(check, FAULT=fault)
        assert done.returncode == 1 and words in done.stdout and "libnote.so" in done.stdout


def test_suite_runs_through_a_stub_of_plain_functions(kit, workshop):
    """examples/settings does the same for a struct of function pointers."""
    header = HEADER.replace("; retryable", "")
    workshop.generate(header)
    kit.must("testkit", "stub", "-o", "box_stub.gen.c", "api.h", "Box", cwd=workshop.folder)
    (workshop.folder / "real.c").write_text(f'#include "api.h"\n{SOURCE}'
                                            "Box *box_new(void) { return calloc(1, sizeof(Box)); }")
    kit.must("gcc", "-shared", "-fPIC", f"-I{SUPPORT}", *kit.package("--cflags", "testkit"), "real.c",
             "-o", "libbox.so", cwd=workshop.folder)
    suite = workshop.build(header, flags=[str(workshop.folder / "box_stub.gen.c"), "-Wl,--no-as-needed",
                                          str(workshop.folder / "libbox.so")], source="""
        #include "box_stub.gen.h"
        #include <stdlib.h>
        #include <testkit/fixture.h>
        Box *box_new(void);
        TK_SUBJECT(Box, stubbed, Box *) {
            BoxStub *stub = box_stub_new(t, .real = 1);
            if (getenv("DROP")) tk_returns(stub->box_put, 0);
            *self = box_new();
        }""")
    verdicts = suite.run()
    assert (verdicts.failed, verdicts.skipped) == ({}, {})
    assert suite.check("box_put/read-after-write", DROP="1").returncode == 1


def test_method_whose_smoke_is_switched_off_is_not_called(workshop):
    suite = workshop.build("""
        //testkit:interface Dial; confined; status ok=0 nomem=-1
        typedef struct Dial { int n; } Dial;
        Dial *dial_new(void); //testkit:subject spared; skip smoke "it needs a device"
        void dial_free(Dial *dial); //testkit:op free
        int dial_turn(Dial *dial, int by);
        int dial_read(const Dial *dial, int *n);
        unsigned dial_ticket(Dial *dial); //testkit:monotonic
        int dial_fire(Dial *dial); //testkit:skip smoke "it never returns"
        """, source="""
        #include <stdlib.h>
        #include <testkit/fixture.h>
        Dial *dial_new(void) { return calloc(1, sizeof(Dial)); }
        void dial_free(Dial *dial) { free(dial); }
        int dial_turn(Dial *dial, int by) { (void)dial, (void)by, abort(); }
        int dial_read(const Dial *dial, int *n) { return *n = dial->n, 0; }
        unsigned dial_ticket(Dial *dial) { return (unsigned)++dial->n; }
        TK_SUBJECT(Dial, skipped, Dial *) { *self = dial_new(); }
        TK_SUBJECT(Dial, exposed, Dial *) { *self = dial_new(); }
        TK_HOOK(Dial, check_output, Dial *) {}
        TK_SKIP(Dial, "skipped/dial_turn/smoke", "it needs a device");""")
    verdicts = suite.run()
    calling = "dial_turn/smoke dial_turn/out-of-memory dial_ticket/monotonic confined valid-outputs".split()
    assert {f"exposed/{check}" for check in calling} <= set(verdicts.failed)
    assert [name for name in verdicts.failed if not name.startswith("exposed/")] == []
    assert {"spared/confined", "skipped/confined", "skipped/valid-outputs"} <= set(verdicts.passed)
    for check in "skipped/dial_turn/out-of-memory", "skipped/dial_fire/out-of-memory":
        assert suite.check(check, "--strict").returncode == 77
