"""`testkit init` writes a sidecar that generates, and that few edits turn into a passing suite."""

import difflib
import re
from pathlib import Path

import pytest

pytestmark = pytest.mark.bulk

ROOT = Path(__file__).resolve().parents[2]
MAP = {"put/read-after-write", "put/overwrite", "get/miss", "del/delete-removes", "del/miss", "leaks", "isolation"}


def init(kit, folder, *words):
    kit.must("testkit", "init", *words, cwd=folder)
    [sidecar] = folder.glob("*.tk.h")
    return sidecar


def verdicts(kit, sidecar, *flags):
    """The checks' names below the subject, under PASS, FAIL and SKIP."""
    source = sidecar.parent / "spec.gen.c"
    kit.must("testkit", "suite", "-o", source, sidecar, "--", *(flag for flag in flags if str(flag).startswith("-I")))
    report = kit.run(kit.compile([source], sidecar.parent / "spec", flags=flags), "--verbose").stdout
    return {verdict: set(re.findall(rf"^{verdict} suite/\w+/plain/([^\s:]+)", report, re.M))
            for verdict in ("PASS", "FAIL", "SKIP")}


@pytest.mark.parametrize("header, package, edits, changed_lines, more_checks", [
    ("gdbm.h", None, {"$tmpfile, 0, 0, 0,": "$tmpfile, 0, GDBM_WRCREAT, 0600,"}, 1,
     {"add/add", "has/miss", "count/count"}),
    ("lmdb.h", None, {"&$self, $tmpfile": "&$self, $tmpdir",
                      "//testkit:subject": "//testkit:domain key len=1..511\n//testkit:subject"}, 2, {"add/add"}),
    ("leveldb/c.h", None, {}, 0, set()),
    ("jansson.h", "jansson", {"json_object_set(": "json_object_set_new(",
                              "//testkit:subject": "//testkit:domain key utf8; domain val utf8\n//testkit:subject"}, 2,
     {"count/count", "clear/clear"}),
    ("glib.h", "glib-2.0", {}, 0, {"has/miss", "count/count", "clear/clear"}),
], ids=["gdbm", "lmdb", "leveldb", "jansson", "glib"])
def test_few_changed_lines_give_a_passing_map_suite(kit, tmp_path, header, package, edits, changed_lines, more_checks):
    flags = kit.package("--cflags", package) if package else []
    libraries = kit.package("--libs", package) if package else ["-l" + re.split("[./]", header)[0]]
    sidecar = init(kit, tmp_path, header, "--", *flags)
    guessed = edited = sidecar.read_text()
    assert all("  // guess: " in line for line in guessed.splitlines() if "testkit:" in line)
    for old, new in edits.items():
        edited = edited.replace(old, new)
    changes = difflib.SequenceMatcher(None, guessed.splitlines(), edited.splitlines()).get_opcodes()
    assert sum(max(b - a, d - c) for tag, a, b, c, d in changes if tag != "equal") == changed_lines
    sidecar.write_text(edited)
    found = verdicts(kit, sidecar, *flags, *libraries)
    assert found["PASS"] >= MAP | more_checks and not found["FAIL"] and not found["SKIP"]


def test_the_docs_quote_what_it_writes(kit, tmp_path):
    quoted = re.search(r"<!-- init of (\S+) -->\n```c\n(.*?)```", (ROOT / "docs/init.md").read_text(), re.S)
    assert quoted[2] in init(kit, tmp_path, quoted[1]).read_text()


@pytest.mark.parametrize("words, subject, destructor", [
    (["sqlite3.h"], "sqlite3_open($tmpfile, &$self)", "sqlite3_close($self)"),
    (["zlib.h"], '$self = gzopen($tmpfile, "w")', "gzclose($self)"),
    (["yaml.h", "yaml_parser_t"], "yaml_parser_initialize(&$self)", "yaml_parser_delete(&$self)"),
    (["search.h"], "hcreate_r(255, &$self)", "hdestroy_r(&$self)"),
    (["dirent.h"], "$self = opendir($tmpdir)", "closedir($self)"),
], ids=["sqlite", "zlib", "yaml", "search", "dirent"])
def test_a_library_that_is_no_map_gets_its_life_cycle(kit, tmp_path, words, subject, destructor):
    sidecar = init(kit, tmp_path, *words, "--", "-D_GNU_SOURCE")
    text = sidecar.read_text()
    assert f"subject plain {subject} " in text and f"op free {destructor} " in text and "model=" not in text
    kit.must("testkit", "suite", "-o", "spec.gen.c", sidecar, "--", "-D_GNU_SOURCE", cwd=tmp_path)
    kit.must("gcc", "-fsyntax-only", "-Wall", "-Wextra", "-Werror", "-D_GNU_SOURCE",
             *kit.package("--cflags", "testkit"), tmp_path / "spec.gen.c")


def test_the_guesses_at_a_struct_of_function_pointers_catch_its_bug(kit, tmp_path):
    store = ROOT / "examples/store"
    (tmp_path / "store.h").write_text(re.sub("//testkit:.*", "", (store / "store.h").read_text()))
    sidecar = init(kit, tmp_path, "store.h")
    found = verdicts(kit, sidecar, store / "sorted.c", store / "hashed.c", "-DSTORE_PLANT_BUG")
    assert "put/overwrite" in found["FAIL"] and {"get/miss", "get/buffer-sizes"} <= found["PASS"]


def test_a_stack_of_numbers_is_not_taken_for_a_queue(kit, tmp_path):
    (tmp_path / "pile.h").write_text("""#include <stdbool.h>
        typedef struct { int items[64], count; } IntStack;
        static inline void IntStackInit(IntStack *s) { s->count = 0; }
        static inline bool IntStackPush(IntStack *s, int item) {
            return s->count < 64 && (s->items[s->count++] = item, 1);
        }
        static inline bool IntStackPop(IntStack *s, int *item) { return s->count && (*item = s->items[--s->count], 1); }
        static inline int IntStackSize(const IntStack *s) { return s->count; }
        """)
    found = verdicts(kit, init(kit, tmp_path, "pile.h"))
    assert found["PASS"] >= {"push/order", "pop/order", "pop/end", "count/count"} and not found["FAIL"]


TABLE = """typedef struct Table Table;
Table *table_new(void);
void table_free(Table *self);
int table_set(Table *self, const char *key, long value);
int table_get(Table *self, const char *key, long *value);
"""


def test_a_guess_that_would_not_generate_is_left_out(kit, tmp_path):
    (tmp_path / "table.h").write_text(TABLE.replace("long *value", "struct pair { int a, b; } *value")
                                      .replace("Table;", "Table;\nstruct pair;")
                                      + "int table_has(Table *self, const char *key);\n")
    sidecar = init(kit, tmp_path, "table.h")
    assert re.findall(r"testkit:op (\w+)", sidecar.read_text()) == ["free", "put", "has"]
    assert "\n * table_get\n" in sidecar.read_text()
    kit.must("testkit", "explain", sidecar)


def test_the_sidecar_finds_its_header_from_another_folder(kit, tmp_path):
    (tmp_path / "my lib").mkdir()
    (tmp_path / "my lib/2-way table.h").write_text(TABLE)
    kit.must("testkit", "init", "-o", "tests/table.tk.h", "my lib/2-way table.h", cwd=tmp_path)
    assert '#include "../my lib/2-way table.h"' in (tmp_path / "tests/table.tk.h").read_text()
    assert "read-after-write" in kit.must("testkit", "explain", tmp_path / "tests/table.tk.h").stdout


@pytest.mark.parametrize("words, status, message", [
    (["table.h"], 1, "cannot write 'table.tk.h': it exists"),
    (["table.h", "Tablo"], 1, "unknown type 'Tablo'; the nearest is 'Table'"),
    (["table.h", "int"], 1, "'int' is neither a struct nor a pointer to one"),
    (["math.h"], 1, "nothing to suggest"),
    (["missing.h"], 1, "cannot read 'missing.h'"),
    ([ROOT / "examples/store/store.h"], 1, "has directives already"),
    (["-o", "table.h", "table.h"], 2, "must end in .tk.h"),
    (["table.h", "Table", "more"], 2, "unexpected 'more'"),
    ([], 2, "HEADER is missing"),
])
def test_a_refusal_says_why_and_touches_no_file(kit, tmp_path, words, status, message):
    files = {"table.h": TABLE, "table.tk.h": "/* mine */\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    done = kit.run("testkit", "init", *words, cwd=tmp_path, env={"TMPDIR": str(tmp_path)})
    assert done.returncode == status and message in done.stderr
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == files


def test_a_map_is_found_among_thousands_of_setters(kit, tmp_path):
    pairs = (f"int table_p{n}_set(Table *, int, int);\nint table_p{n}_get(Table *, int, int *);\n" for n in range(2500))
    (tmp_path / "table.h").write_text(TABLE + "".join(pairs) + "int table_del(Table *self, const char *key);\n")
    kit.must("testkit", "init", "table.h", cwd=tmp_path, timeout=15)
    assert "op put table_set(" in (tmp_path / "table.tk.h").read_text()
