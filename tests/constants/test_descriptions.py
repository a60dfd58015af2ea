"""What `testkit enum` and `testkit sentinel` understand of a header, what they refuse, and what they write."""

import re
from pathlib import Path

import pytest

E = "enum e { A = 1, B };\n"
STRUCT = "struct s { enum e code; void *data; };\nint is(const struct s *, enum e);\n"
MISTAKES = [
    ("enum S", "typedef struct { int n; } S;", "'S' is a typedef of a struct, but 'enum' needs an enum"),
    ("enum T", "typedef unsigned T;", "'T' is a typedef of unsigned int, but 'enum' needs an enum"),
    ("enum f", "int f(void);", "'f' is a function, but 'enum' needs an enum"),
    ("enum A", E, "'A' is an enumerator, but"),
    ("enum Hoe", "typedef enum { A } Hue;", "declares no 'Hoe'; the nearest is 'Hue'"),
    ("enum e e", E, "'e' is named twice"),
    ("enum", E, "has no 'enum' directive"),
    ("sentinel M", "#define M 1", "'M' is a macro, but 'sentinel' needs an enum, or"),
    ("sentinel s", "struct s { int code; };", "'s' is a struct, but 'sentinel' needs"),
    ("enum", "//testkit:enum\nstruct s { int n; };", "'enum' describes an enum, but stands on the struct 's'"),
    ("enum", "//testkit:enum of=s\nstruct s { int n; };", "'s' is a struct, but 'enum' needs an enum"),
    ("enum", "//testkit:enum\nenum { A };", "add name=NAME"),
    ("enum", "//testkit:enum\n" + E + "//testkit:enum of=e", "'e' is described twice"),
    ("enum", "//testkit:enum string=nme\n" + E + "char *name(enum e);", "no function 'nme' is declared; the nearest"),
    ("enum", "//testkit:enum string=N\n" + E + "#define N(e) 0", "'N' is a macro, which has no signature"),
    ("enum", "//testkit:enum string=f\n" + E + "int f(enum e);", "it is 'int f(enum e)', and 'string=' needs one like"),
    ("enum", "//testkit:enum string=f\n" + E + "enum o { O }; char *f(enum o);", "'f' is not understood"),
    ("enum", "//testkit:enum parse=f\n" + E + "int f(const char *, char **, enum e *);", "'f' is not understood"),
    ("enum", "//testkit:enum marshal=m unmarshal=u\n" + E + "int m(enum e); enum e u(char *);", "'marshal=' makes"),
    ("enum", '//testkit:enum string=t fallback="?"\n' + E + "extern char *t[];", "a table, which has no fallback"),
    ("enum", "//testkit:enum except=C\n" + E, "'C' is not a constant of 'e'"),
    ("enum", "//testkit:enum except=A count=A\n" + E, "'A' is named twice"),
    ("enum", "//testkit:enum except=A,B\n" + E, "no value left to check"),
    ("enum", '//testkit:enum; skip name "x"\n' + E, "no check 'name' to skip; the nearest is 'names'"),
    ("enum e", '//testkit:skip names "x"\n' + E, "which has no 'enum' or 'sentinel' directive"),
    ("enum", "//testkit:enum flags string=t\n" + E + "extern char *t[];", "how flags index the table"),
    ("sentinel", "//testkit:sentinel\n#define X_A 1", "say which #defines are the codes"),
    ("sentinel", "//testkit:sentinel macros=Y_\n#define X_A 1", "no #define of an integer starts with 'Y_'"),
    ("sentinel", "//testkit:sentinel name=x range=Q..P\n#define P 1\n#define Q 2", "'P' is defined before 'Q'"),
    ("sentinel", '//testkit:sentinel name=x range=P..Q\n#define P 1\n#define Q ""', "'Q' is not a #define"),
    ("sentinel", "//testkit:sentinel macros=X_\n" + E, "chooses #defines, but this directive describes an enum"),
    ("sentinel", "//testkit:sentinel\nstruct s { int code; };", "has no code of an enum type"),
    ("sentinel", "//testkit:sentinel hidden=x\n" + E, "'hidden=' is about an error struct"),
    ("sentinel", "//testkit:sentinel is=is hidden=dta\n" + E + STRUCT, "no field 'dta'; the nearest is 'data'"),
    ("sentinel", "//testkit:sentinel is=is code=data\n" + E + STRUCT, "'code=' needs a field of 'struct s'"),
    ("sentinel", "//testkit:sentinel unwrap=is\n" + E + STRUCT, "'unwrap=' needs one like"),
    ("sentinel", "//testkit:sentinel-no-overlap-with gone.h\n" + E, "cannot find 'gone.h'"),
    ("sentinel", "//testkit:sentinel-no-overlap-with limits.h\n" + E, "found no other error codes in 'limits.h'"),
]


@pytest.mark.parametrize("command, header, message", MISTAKES, ids=[row[2] for row in MISTAKES])
def test_a_mistake_is_explained_and_nothing_is_written(kit, tmp_path, command, header, message):
    (tmp_path / "a.h").write_text(header + "\n")
    generator, *names = command.split()
    done = kit.run("testkit", generator, "a.h", *names, cwd=tmp_path)
    assert done.returncode == 1 and message in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["a.h"]


def explained(kit, header, *names):
    return dict(re.findall(r"^  (\w+) +(.*)", kit.must("testkit", "explain", header, *names).stdout, re.M))


@pytest.mark.parametrize("directive, members, values", [
    ("", "X_FIRST, X_A = X_FIRST, X_B, X_LAST = X_B, X_COUNT", "X_A, X_B"),
    ("", "RED, GREEN, NUM_COLORS", "RED, GREEN"),
    ("", "RED, GREEN, MAX_COLORS, FORCE_INT = 99999", "RED, GREEN"),
    ("", "SKY__CLEAR, SKY__N, _SKY_IS_INT_SIZE = 99999", "SKY__CLEAR"),
    ("", "kHueRed, kHueCount", "kHueRed"),
    ("", "T_NUM, T_END, T_WORD, T_MAX_RETRIES", "T_NUM, T_END, T_WORD, T_MAX_RETRIES"),
    ("", "PICK_MIN, PICK_MAX", "PICK_MIN, PICK_MAX"),
    ("limits=none", "SQL_SUM, SQL_MAX, SQL_COUNT", "SQL_SUM, SQL_MAX, SQL_COUNT"),
    ("flags", "F_A = 1, F_B = F_A << 1, F_AB = F_A | F_B, F_C = F_A | 8, F_OLD = (F_A), F_MASK = 255", "F_A, F_B"),
])
def test_values_are_told_from_limits_and_aliases(kit, tmp_path, directive, members, values):
    (tmp_path / "a.h").write_text(f"//testkit:enum {directive}\nenum e {{ {members} }};\n")
    assert explained(kit, tmp_path / "a.h", "e")["values"] == values


def test_the_base_of_error_codes_is_no_error(kit, tmp_path):
    (tmp_path / "a.h").write_text("//testkit:sentinel\nenum e { FS_EBASE = 100, FS_EFULL, FS_EWORN };\n")
    assert explained(kit, tmp_path / "a.h", "e")["values"] == "FS_EFULL, FS_EWORN"


def test_only_integer_macros_are_codes(kit):
    here = Path(__file__).parent
    report = explained(kit, here / "sentinels.h", "Disk", "--", f"-I{here.parent}/model/subjects")
    assert report["values"] == "DISK_EFULL, DISK_EWORN, DISK_EGONE, DISK_ESPEED"
    assert report["avoids"] == "neighbour.h: NET_DOWN, NET_SLOW"


def test_default_names_check_and_depfile(kit, tmp_path):
    (tmp_path / "other.h").write_text("enum other_error { OTHER_A = 9 };\n")
    (tmp_path / "a.h").write_text("//testkit:sentinel-no-overlap-with other.h\nenum KeyKind { A = 1 }; enum b { B };\n")
    kit.must("testkit", "enum", "a.h", "KeyKind", "b", cwd=tmp_path)
    kit.must("testkit", "sentinel", "--depfile", "errors.d", "a.h", cwd=tmp_path)
    assert {path.name for path in tmp_path.glob("*.gen*")} == {"key_kind_enum.gen_test.c", "errors.gen_test.c"}
    assert "other.h" in (tmp_path / "errors.d").read_text()
    kit.must("testkit", "sentinel", "--check", "a.h", cwd=tmp_path)
    (tmp_path / "other.h").write_text("enum other_error { OTHER_A = 9, OTHER_ADDED };\n")
    assert kit.run("testkit", "sentinel", "--check", "a.h", cwd=tmp_path).returncode == 1


def test_a_search_prefers_the_sidecar_and_finds_a_bare_enum(kit, tmp_path):
    (tmp_path / "lib.h").write_text("enum hue { A };\nenum bare { B };\n")
    (tmp_path / "lib.tk.h").write_text('#include "lib.h"\n//testkit:enum of=hue\n')
    (tmp_path / "use.h").write_text('#include "lib.h"\nvoid use(enum hue, enum bare);\n')
    (tmp_path / "list").write_text(f"{tmp_path}\n")
    for name, header in (("hue", "lib.tk.h"), ("bare", "lib.h")):
        kit.must("testkit", "enum", "--search", "list", name, cwd=tmp_path)
        assert f'#include "{header}"' in (tmp_path / f"{name}_enum.gen_test.c").read_text()


def test_help_on_the_command_shows_the_directive_too(kit):
    assert "[message=FN]" in kit.must("testkit", "help", "sentinel").stdout
