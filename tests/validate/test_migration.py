"""The validator `migration`, against the real sqlite3."""

from pathlib import Path

import pytest

from folder import Folder

START = {"migrations/001-start.sql": "CREATE TABLE t (id INTEGER PRIMARY KEY);"}
ADD, DROP = "ALTER TABLE t ADD n INT;", "DROP TABLE t;"
CONSTANT = {".testkit.yaml": "validate:\n  migrations:\n    - {directory: migrations, constant: VERSION}\n"}


@pytest.mark.parametrize("files", [
    {"migrations/002-more.sql": ADD, "other/migrations/20240101120000_first.sql": "CREATE TABLE t (a);"},
    {"migrations/001-start.down.sql": DROP, "migrations/2_n.up.sql": ADD,
     "migrations/2_n.down.sql": "ALTER TABLE t DROP n;"},
    {"migrations/002-u.sql": "-- +goose Up\nCREATE TABLE u (a);\n-- +goose Down\nDROP TABLE u;",
     "migrations/003-v.sql": "INSERT INTO u VALUES (1);"},
    {"migrations/002-pack.sql": "\ufeffDELETE FROM t; VACUUM;\r\nvacuum;\r\nCREATE TABLE auto_vacuum (a);"},
    {"migrations/003-more.sql": "-- testkit-waive migration: 002 was withdrawn\n" + ADD},
    {"db/schema/001-start.sql": "CREATE EXTENSION x;", "db.c": "enum { SCHEMA_VERSION = 1 };\n",
     ".testkit.yaml": (Path(__file__).parent / "settings/migrations.yaml").read_text()},
    {**CONSTANT, "db.c": "/* #define VERSION 7 */\n#define VERSION (3 - 2)\n"},
])
def test_sound_chain_passes(kit, tmp_path, files):
    assert "migration: passed" in Folder(kit, tmp_path, START | files).passes("migration")


@pytest.mark.parametrize("files, finding", [
    ({"migrations/003-more.sql": ADD}, "003-more.sql:1: error: there is a gap before this migration: number 2"),
    ({"migrations/1-twin.sql": ADD}, "1-twin.sql:1: error: 001-start.sql has this number too"),
    ({"migrations/more.sql": ADD}, "more.sql:1: error: a migration is named"),
    ({"migrations/002-n.up.sql": ADD}, "002-n.up.sql:1: error: this migration has no down file"),
    ({"migrations/002-n.down.sql": DROP}, "this down file has no up file"),
    ({"migrations/002-n.sql": "SELECT 1;\n\nALTER TABLE u ADD n;"}, "002-n.sql:3: error: SQLite refuses this: no such"),
    ({"migrations/001-start.down.sql": "DROP TABLE u;"}, "001-start.down.sql:1: error: SQLite refuses"),
    ({"migrations/002-n.sql": ".shell touch made\n"}, "safe mode"),
    ({**CONSTANT, "db.c": '#include "db.h"\n', "db.h": "\nenum { VERSION = 2 };\n"}, "db.h:2: error: VERSION is 2"),
    ({**CONSTANT, "db.c": "static const int VERSION = 0;\n"}, "db.c:1: error: VERSION is 0"),
    ({**CONSTANT, "db.c": "int other;\n"}, "defines the constant VERSION"),
    ({".testkit.yaml": "validate:\n  migrations:\n    - directory: sql\n"}, "there is no migration in 'sql'"),
    ({".testkit.yaml": "validate:\n  migrations:\n    - dialect: x\n"}, "needs a 'directory'"),
])
def test_fault_is_named(kit, tmp_path, files, finding):
    assert finding in Folder(kit, tmp_path, START | files).fails("migration")


def test_missing_program_names_its_package(kit, tmp_path):
    assert "install the package sqlite3" in Folder(kit, tmp_path, START).fails("migration", env={"PATH": "/nowhere"})
