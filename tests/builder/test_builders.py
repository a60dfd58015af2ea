"""Generated builders: how they behave, that their self-tests reach all of them, and what is refused."""

import json
import re
from pathlib import Path

import pytest

HERE = Path(__file__).parent / "behaviour"
CORPUS = Path(__file__).parents[1] / "stub/corpus"
SYSTEM = ["stat", "addrinfo", "z_stream", "sigaction", "msghdr", "sockaddr_in6"]


@pytest.fixture(scope="module")
def generated(kit, tmp_path_factory):
    folder = tmp_path_factory.mktemp("builders")
    kit.must("testkit", "builder", HERE / "shapes.h", cwd=folder)
    kit.must("testkit", "builder", "-o", "system_builder.gen.c", HERE / "system.tk.h", *SYSTEM, cwd=folder)
    kit.must("testkit", "stub", HERE / "shapes.h", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def program(kit, generated):
    sources = [*HERE.glob("*.c"), *generated.glob("*.gen.c"), *generated.glob("*_builder.gen_test.c")]
    # The sanitizers add branches of their own.
    coverage = [] if kit.sanitized else ["--coverage"]
    return kit.compile(sources, generated / "tests", flags=[f"-I{HERE}", f"-I{generated}", "-lz", *coverage])


def test_behaviour_and_selftests(kit, program):
    """In the plain pass the self-tests run under gcov, below."""
    choice = [] if kit.sanitized else ["--filter", "!(builder/*)"]
    assert " 0 failed, 0 skipped" in kit.must(program, *choice).stdout


def unreached(kit, program, counts, *patterns):
    """The lines of the builders that hold a statement or a branch which those tests do not take."""
    kit.must(program, "--jobs=1", *patterns, env={"GCOV_PREFIX": str(counts), "GCOV_PREFIX_STRIP": "99"})
    for notes in program.parent.glob("*_builder.gen.gcno"):
        (counts / notes.name).symlink_to(notes)
    reports = kit.must("gcov", "--json-format", "--stdout", "-b", *counts.glob("*_builder.gen.gcda"), cwd=counts)
    lines = [(file["file"], line) for report in reports.stdout.splitlines() for file in json.loads(report)["files"]
             for line in file["lines"]]
    assert len(lines) > 500
    return [(name, line["line_number"]) for name, line in lines
            if not line["count"] or not all(branch["count"] for branch in line["branches"])]


@pytest.mark.plain_only
def test_selftest_reaches_every_line_and_branch(kit, program, tmp_path):
    assert unreached(kit, program, tmp_path / "all", "builder/*") == []
    assert len(unreached(kit, program, tmp_path / "one", "builder/Point/*")) > 100


@pytest.mark.plain_only
@pytest.mark.parametrize("cc, standard", [("gcc", "gnu99"), ("clang", "gnu2x")])
def test_no_warnings(kit, generated, cc, standard):
    kit.must(cc, f"-std={standard}", "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion",
             "-Wmissing-prototypes", "-Werror", "-fsyntax-only", "-isystem", HERE,
             *kit.package("--cflags", "testkit"), *generated.glob("*_builder.gen*.c"))


@pytest.mark.plain_only
def test_awkward_headers(kit, tmp_path):
    for header in sorted(CORPUS.glob("*.h")):
        done = kit.run("testkit", "builder", header, cwd=tmp_path)
        assert done.returncode == 0 or "itself defines no struct" in done.stderr, done.stderr
    sources = list(tmp_path.glob("*.c"))
    assert len(sources) > 20
    kit.must(kit.compile(sources, tmp_path / "selftest", flags=["-isystem", CORPUS]))


@pytest.mark.plain_only
def test_a_va_list_has_no_setter_and_a_number_of_items_is_a_length(kit, tmp_path):
    (tmp_path / "log.h").write_text("#include <stdarg.h>\n"
                                    "struct event { va_list ap; int *ids, nids, line, numMarks; long *marks; };\n")
    kit.must("testkit", "builder", "log.h", cwd=tmp_path)
    kit.must(kit.compile(tmp_path.glob("*.c"), tmp_path / "selftest"))
    header = next(tmp_path.glob("*.gen.h")).read_text()
    assert "event_append_ids" in header and "event_append_marks" in header and "event_with_ap" not in header


PAIRS = [
    ("size_t ids_len; int *ids; size_t names_len; char **names;", "", "ids:ids_len names:names_len"),
    ("int *ids; char **names; size_t id_count, numNames;", "", "ids:id_count names:numNames"),
    ("unsigned viewCount; const int *pViews; unsigned layerCount; const long *pLayers;", "",
     "pViews:viewCount pLayers:layerCount"),
    ("size_t size, capacity; int *data;", "", "data:size"),
    ("char *buf; size_t buf_size, buf_len;", "", "buf:buf_size"),
    ("char *lines; void *items; struct node *nodes; float gap; int line_count, item_count, node_count;", "", ""),
    ("char **argv; int argc; int *ids, id_count;", "ptr=argv len=argc", "argv:argc ids:id_count"),
    ("int *keys, *values, count;", "ptr=keys len=count", "keys:count"),
    ("int *ids, count;", "ptr=ids len=none", ""),
    ("int used; float gap; long slots[4];", "ptr=slots len=used", "slots:used"),
    ("int used; float gap; long rest[];", "ptr=rest len=used", "rest:used"),
]


def test_lengths_are_inferred_or_declared(kit, tmp_path):
    (tmp_path / "a.h").write_text("#include <stddef.h>\nstruct node { struct node *next; };\n" + "".join(
        (f"//testkit:length s{i} {keys}\n" if keys else "") + f"typedef struct {{ {fields} }} s{i};\n"
        for i, (fields, keys, _) in enumerate(PAIRS)))
    for i, (fields, _, pairs) in enumerate(PAIRS):
        report = kit.must("testkit", "explain", tmp_path / "a.h", f"s{i}").stdout
        assert " ".join(map(":".join, re.findall(r"(\w+)\n +length +(\w+)", report))) == pairs, fields
    kit.must("testkit", "builder", "-o", "all.gen.c", "a.h", cwd=tmp_path)
    kit.must(kit.compile(tmp_path.glob("*.c"), tmp_path / "selftest"))


@pytest.mark.parametrize("directives, message", [
    (["length s ptr=n len=n"], "'n' is of type 'int', and not an array or a pointer to elements"),
    (["length s ptr=a len=b"], "'b' is of type 'char *', and not an integer"),
    (["length int ptr=a len=n"], "'length' needs a struct with its fields"),
    (["length s ptr=a len=n", "length s ptr=b len=n"], "already pairs 'b' or 'n'"),
    (["length s ptr=a len=n", "bytes s ptr=b len=n"], "already pairs 'a' or 'n'"),
])
def test_a_wrong_length_is_explained(kit, tmp_path, directives, message):
    (tmp_path / "a.h").write_text("".join(f"//testkit:{line}\n" for line in directives) +
                                  "typedef struct { int *a; char *b; int n; } s;\n")
    done = kit.run("testkit", "builder", "a.h", cwd=tmp_path)
    assert done.returncode == 1 and message in done.stderr, done.stderr


DAMAGES = [
    ("ignores-value", "set/weight", "parcel_with_weight did not build what it was given"),
    ("hits-neighbour", "set/weight", "it changed another field"),
    ("loses-builder", "set/weight", "it did not return its builder"),
    ("borrows-string", "set/label", "it did not copy the string"),
    ("cuts-text", "set/code", "parcel_with_code"),
    ("borrows-items", "set/body", "it did not copy the elements"),
    ("overwrites", "set/body", "it left a wrong length"),
    ("wrong-bytes", "set/body", "it did not build the bytes of the string"),
    ("wrong-key", "set/stamps", "parcel_with_stamps_entry did not build what it was given"),
    ("reuses-object", "copies", "two builds gave one object"),
    ("shares-string", "copies", "a copy shares this field's memory"),
    ("clone-is-self", "copies", "did not build what it was given"),
    ("mutates-copy", "copies", "did not build what it was given"),
    ("mutate-loses-builder", "copies", "mutate did not return its builder"),
]


@pytest.fixture(scope="module")
def damaged(kit, tmp_path_factory):
    folder = tmp_path_factory.mktemp("damaged")
    kit.must("testkit", "builder", HERE / "parcel.h", "Parcel", cwd=folder)
    source = folder / "parcel_builder.gen.c"
    source.write_text('#include "damage.h"\n' + source.read_text())
    selftest = kit.compile(folder.glob("*.c"), folder / "selftest",
                           flags=[f"-I{HERE}", f"-I{HERE.parents[1] / 'model/subjects'}"])
    kit.must(selftest)
    return selftest


@pytest.mark.plain_only
@pytest.mark.parametrize("fault, check, reason", DAMAGES, ids=[row[0] for row in DAMAGES])
def test_selftest_finds_a_damaged_builder(kit, damaged, fault, check, reason):
    done = kit.run(damaged, f"builder/Parcel/{check}", env={"FAULT": fault})
    assert done.returncode == 1 and reason in done.stdout


@pytest.mark.plain_only
def test_setters_are_typed(kit, generated, tmp_path):
    source = tmp_path / "use.c"
    source.write_text("""#include "shapes_builder.gen.h"
        void use(ShapeBuilder *shape, TagBuilder *tag) {
            shape_with_corner(shape, (Point){1, 2});
            shape_with_corner(shape, 1);
            shape_with_title(shape, 1);
            shape_with_id(tag, 1);
            tk_chain(tag, (shape_with_code, "a"));
        }\n""")
    done = kit.run("clang", "-fsyntax-only", "-Werror", f"-I{HERE}", f"-I{generated}",
                   *kit.package("--cflags", "testkit"), source)
    assert [line.split(":")[1] for line in done.stderr.splitlines() if ": error: " in line] == ["4", "5", "6", "7"]


WRONG = """typedef enum { RED } Color; typedef struct hidden Hidden; typedef struct { int x; } Good, *GoodPointer;
int function(void); extern Good variable; typedef long Number;
#define MACRO 1
"""


def test_wrong_declarations(kit, tmp_path):
    (tmp_path / "wrong.h").write_text(WRONG)
    found = {"Color": "an enum", "RED": "an enumerator", "Hidden": "a struct whose fields this header does not show",
             "GoodPointer": "a pointer type", "function": "a function", "variable": "a variable",
             "MACRO": "a macro", "Number": "a typedef of 'long'"}
    done = kit.run("testkit", "builder", "wrong.h", *found, "Godo", "Good", "Good", cwd=tmp_path)
    assert done.returncode == 1 and not list(tmp_path.glob("*.gen*"))
    for name, kind in found.items():
        assert f"'{name}' is {kind}; a builder needs a struct or a union with its fields" in done.stderr
    assert "wrong.h declares no 'Godo'" in done.stderr and "the nearest is 'Good'" in done.stderr


def test_other_mistakes(kit, tmp_path):
    doubling = "".join(f"struct s{n + 1} {{ struct s{n} a, b; }};" for n in range(20))
    (tmp_path / "a.h").write_text(f"struct s0 {{ char x; }}; int s0_defaults(int); {doubling}\n")
    assert "'s0_defaults' gives the builder no defaults" in kit.must("testkit", "builder", "a.h", "s0",
                                                                     cwd=tmp_path).stderr
    for words, message in ((["s20"], "than the limit of 10000"), (["s1", "s1"], "would both be called s1_builder"),
                           (["s1", "s2", "--name=x"], "--name names one builder")):
        done = kit.run("testkit", "builder", "a.h", *words, cwd=tmp_path)
        assert done.returncode == 1 and message in done.stderr


@pytest.mark.plain_only
def test_wrong_defaults_are_blamed_on_their_line(kit, tmp_path):
    (tmp_path / "a.h").write_text('typedef struct {\n    char code[2]; //testkit:default "long"\n} Long;\n'
                                  'typedef struct {\n    int number; //testkit:default "text"\n} Mistyped;\n')
    kit.must("testkit", "builder", "a.h", "Long", cwd=tmp_path)
    report = kit.run(kit.compile(tmp_path.glob("*.c"), tmp_path / "selftest")).stdout
    assert "a.h:2" in report and '"long" takes 5 bytes' in report
    kit.must("testkit", "builder", "a.h", "Mistyped", cwd=tmp_path)
    done = kit.run("gcc", "-fsyntax-only", *kit.package("--cflags", "testkit"), "mistyped_builder.gen.c", cwd=tmp_path)
    assert done.returncode != 0 and "a.h:5:" in done.stderr


def test_check(kit, tmp_path):
    (tmp_path / "a.h").write_text("struct a { int x; };\n")
    kit.must("testkit", "builder", "a.h", "a", cwd=tmp_path)
    kit.must("testkit", "builder", "--check", "a.h", "a", cwd=tmp_path)
    (tmp_path / "a.h").write_text("struct a { int x, y; };\n")
    done = kit.run("testkit", "builder", "--check", "a.h", "a", cwd=tmp_path)
    assert done.returncode == 1 and "a_with_y" in done.stdout + done.stderr


def test_explain(kit):
    report = kit.must("testkit", "explain", HERE / "shapes.h", "Vector", "Address", "Shape").stdout
    assert "  items\n    length    count\n    capacity  capacity\n" in report
    assert "vector_append_items(builder, int value)" in report
    assert "defaults from address_defaults()" in report
    assert "builder ShapeBuilder of Shape" in report and "method shape_area" in report
