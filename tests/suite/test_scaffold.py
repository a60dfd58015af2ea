"""`testkit scaffold suite` offers each part that a fixture may need, and changes no verdict until it is filled in."""

import re

import pytest

import contract_proofs
import proofs
import shape_proofs

pytestmark = pytest.mark.bulk

HEADER = """#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
typedef enum { RED, GREEN, LIME = GREEN } Colour;
typedef struct { bool cancelled; } Context;

//testkit:interface Box
//testkit:invariant "it holds */ much" fn=holds
//testkit:cross agree box_set box_value
//testkit:exports box_new; versions old=1 current=2 future=3; background

typedef struct Box Box;
Box *box_new(void); //testkit:subject own; durable
void box_free(Box *box); //testkit:op free
int box_set(Box *box, int value); //testkit:idempotent; atomic; errors -EIO; timeout 1s; each Colour fn=paints
int box_value(const Box *box); //testkit:pure; op other $out = box_value($self)
int box_wait(Box *box, Context *context); //testkit:ctx
int box_wipe(Box *box); //testkit:scope admin; operation; clean-failure
int box_list(Box *box, size_t *cursor); //testkit:pagination cursor
int box_error(const Box *box); //testkit:shape PoisonAccessor
"""
SOURCE = """#include "box.h"
#include <stdlib.h>
struct Box { int value; };
Box *box_new(void) { return calloc(1, sizeof(Box)); }
void box_free(Box *box) { free(box); }
int box_set(Box *box, int value) { return box->value = value, 0; }
int box_value(const Box *box) { return box->value; }
int box_wait(Box *box, Context *context) { return (void)box, context->cancelled ? -ECANCELED : 0; }
int box_wipe(Box *box) { return box->value = 0; }
int box_list(Box *box, size_t *cursor) { return *cursor = 0, box->value; }
int box_error(const Box *box) { return (void)box, 0; }
"""


def scaffold(kit, folder, header):
    (folder / "box.h").write_text(header)
    (folder / "box.c").write_text(SOURCE)
    kit.must("testkit", "suite", "box.h", cwd=folder)
    kit.must("testkit", "scaffold", "suite", "box.h", cwd=folder)
    return folder / "box_fixture.c"


def run(kit, folder, *fixtures):
    program = kit.compile([folder / "box_spec.gen.c", folder / "box.c", *fixtures], folder / "box")
    return kit.run(program, "--verbose").stdout


def named(verdict, report):
    return set(re.findall(rf"^{verdict} suite/Box/([^\s:]+)", report, re.M))


def test_as_written_it_makes_no_check_pass_and_stops_none(kit, tmp_path):
    fixture = scaffold(kit, tmp_path, HEADER)
    without, with_it = run(kit, tmp_path), run(kit, tmp_path, fixture)
    assert named("PASS", with_it) == named("PASS", without) > {"own/box_set/idempotent", "own/box_value/pure"}
    assert named("SKIP", with_it) - named("SKIP", without) == {"own/box_set/own_check"}
    assert not named("FAIL", with_it)
    for part in ("hook 'provoke'", "hook 'page'", "hook 'poison'", "hook 'agree'", "hook 'operations'",
                 "hook 'write_version'", "case LIME"):
        assert f"the {part} is not written yet" in with_it


def test_switched_on_and_not_filled_in_every_part_compiles_and_nothing_passes(kit, tmp_path):
    fixture = scaffold(kit, tmp_path, HEADER)
    fixture.write_text(fixture.read_text().replace("#if 0\n", "#if 1\n"))
    kit.must("clang", "-fsyntax-only", "-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror",
             *kit.package("--cflags", "testkit"), fixture)
    report = run(kit, tmp_path, fixture)
    assert named("FAIL", report) > {"own/box_value/pure", "own_too/box_value/pure"}
    assert not named("PASS", report) and "fixture" not in named("FAIL", report)
    assert "TK_BENCH(Box, box_set, own_bench, Box *)" in fixture.read_text()


def test_a_missing_subject_is_switched_on_and_fails(kit, tmp_path):
    report = run(kit, tmp_path, scaffold(kit, tmp_path, HEADER.replace("//testkit:subject own; durable", "")))
    assert "the subject 'own' is not written yet" in report and not named("PASS", report)


def test_it_offers_every_hook_that_the_proofs_need_and_not_those_of_other_directives(kit, tmp_path):
    texts = [re.sub(r"\bS\b", f"P{number}", re.sub(r"\bs_", f"p{number}_", proof.text()))
             for number, proof in enumerate(contract_proofs.PROOFS + shape_proofs.PROOFS)]
    (tmp_path / "proofs.h").write_text(proofs.PRELUDE + "\n\n".join(texts) + "\n")
    kit.must("testkit", "scaffold", "suite", "proofs.h", "--", f"-I{proofs.SUPPORT}",
             *kit.package("--cflags", "testkit"), cwd=tmp_path)
    needed, offered = (set(re.findall(r"TK_HOOK\((\w+), (\w+)", (tmp_path / name).read_text()))
                       for name in ("proofs.h", "proofs_fixture.c"))
    assert len(needed) > 15 and needed - offered == set()
    optional = set("seed observe allocator break heal provoke advance stall".split())
    assert {hook for _, hook in offered - needed} <= optional
    assert len({interface for interface, hook in offered if hook == "break"}) < len(texts) / 4


@pytest.mark.parametrize("header, message", [(HEADER, "it exists"), (HEADER + "//testkit:atomik", "atomik")])
def test_it_never_overwrites(kit, tmp_path, header, message):
    (tmp_path / "box.h").write_text(header)
    (tmp_path / "box_fixture.c").write_text("/* mine */")
    done = kit.run("testkit", "scaffold", "suite", "box.h", cwd=tmp_path)
    assert done.returncode == 1 and message in done.stderr
    assert (tmp_path / "box_fixture.c").read_text() == "/* mine */"


def test_a_part_for_another_interface_is_warned_of_once(kit, tmp_path):
    fixture = scaffold(kit, tmp_path, HEADER)
    fixture.write_text(fixture.read_text().replace("TK_CHECK(Box,", "TK_CHECK(Chest,"))
    done = kit.run(kit.compile([tmp_path / "box_spec.gen.c", tmp_path / "box.c", fixture], tmp_path / "box"))
    assert done.stderr.count("'own_check' is not used: this program has no interface 'Chest'") == 1
