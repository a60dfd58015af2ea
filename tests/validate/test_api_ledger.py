"""The validator `api-ledger`, against the real abidiff."""

import os
import re
import shutil

import pytest

from folder import Folder

HEADER = """#include <stddef.h>
struct point { int x, y; };
typedef struct { struct point corner; union { int a; char b; } either; } box;
typedef struct hidden hidden;
typedef struct point Point;
typedef int count;
enum color { RED, GREEN };
enum mode { FAST, SLOW };
int move(struct point *p, int by);
count area(const box *b);
void paint(hidden *h, enum color c);
void gone(void);
extern int level;
"""
LOG = "# Changes\n\n## [Unreleased]\n\n### Changed\n\n{}\n\n## 1.0\n\ngone point level\n"


@pytest.fixture
def shapes(kit, tmp_path):
    return Folder(kit, tmp_path, {"include/shapes.h": HEADER, "src/shapes.c": "int x;", "CHANGELOG.md": LOG.format("")})


def edited(*pairs):
    text = HEADER
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    return {"include/shapes.h": text}


def test_no_tag_is_reported(kit, shapes):
    kit.commit(shapes.root)
    assert "CHANGELOG.md:1: error: there is no tag" in shapes.fails("api-ledger")


def test_compatible_changes_need_no_entry(shapes):
    shapes.release()
    shapes.write(edited(("GREEN", "GREEN, BLUE"), ("int by", "signed distance"),
                        ("extern", "void more(void);\n\nextern"),
                        ("typedef struct hidden", "typedef struct hidden { int a; }")))
    assert "api-ledger: passed" in shapes.passes("api-ledger")


def test_each_break_is_named_once_and_exactly(shapes):
    shapes.release()
    shapes.write(edited(("x, y", "x, y, z"), ("void gone(void);", ""), ("int level", "long level"),
                        ("FAST, SLOW", "SLOW, FAST"), ("color c", "color c, int gloss"), ("int count", "long count")))
    shapes.write({"CHANGELOG.md": LOG.format("- `paint_all` and `repaint` are new")})
    found = shapes.fails("api-ledger")
    names = re.findall(r"error: '(\w+)'", found)
    assert sorted(names) == ["count", "gone", "level", "mode", "paint", "point"]
    assert "shapes.h:2:8: error: 'point' has changed" in found
    assert "CHANGELOG.md:3: error: 'gone' was removed since v1" in found
    shapes.write({"CHANGELOG.md": LOG.format(", ".join(names).replace("point", "Point"))})
    shapes.passes("api-ledger")


@pytest.mark.bulk
def test_unnamed_types_belong_to_their_typedef(shapes):
    shapes.release()
    shapes.write(edited(("char b", "double b")))
    assert re.findall(r"error: '(\w+)'", shapes.fails("api-ledger")) == ["box"]


@pytest.mark.bulk
def test_macros_and_loose_enumerators_count(shapes):
    shapes.write({"include/codes.h": "#define CODES_H 1\n#define LIB_VERSION 1\n#define E_FULL (-1)\n#define SAME 16\n"
                  "#define OLD(x) x\n#define TWICE(x) 2 * x\n#define MOVED 3\nenum { A, B, N_COUNT };\n"
                  "typedef enum { UP, DOWN } way;\n"})
    shapes.release()
    shapes.write({"include/codes.h": "#define LIB_VERSION 2\n#define E_FULL (-2)\n#define SAME 0x10u\n"
                  "int TWICE(int);\nenum named { MOVED = 3 };\nenum { A, NEW, B, N_COUNT };\n"
                  "typedef enum { DOWN, UP } way;\n"})
    names = re.findall(r"error: '(\w+)'", shapes.fails("api-ledger"))
    assert sorted(names) == ["B", "E_FULL", "OLD", "way"]
    shapes.write({"CHANGELOG.md": "\ufeff## Unreleased\r\n\r\n" + " ".join(names)})
    shapes.passes("api-ledger")


@pytest.mark.bulk
def test_missing_program_names_its_package(kit, shapes):
    shapes.release()
    programs = shapes.root / "build/bin"
    programs.mkdir()
    for name in ("git", "env", "cc", "as", "ld"):
        (programs / name).symlink_to(shutil.which(name, path=os.defpath))
    assert "install the package abigail-tools" in shapes.fails("api-ledger", env={"PATH": str(programs)})
