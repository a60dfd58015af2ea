"""The write-ahead log and real SQLite, under loss of power."""

import pytest

from kit import IN_MEMORY

pytestmark = pytest.mark.bulk


@pytest.mark.parametrize(("bug", "harm"), [
    ("WAL_PLANT_BUG", "the write of 12 bytes at 512 of log is lost, though a later one is kept"),
    ("WAL_PLANT_RENAME_BUG", "the renaming of log.new to log is lost"),
])
def test_a_bug_in_the_log_is_found(kit, tmp_path, bug, harm):
    program = kit.compile((kit.root / "examples/wal").glob("*.c"), tmp_path / "wal", flags=[f"-D{bug}"])
    done = kit.run(program, cwd=tmp_path, env=IN_MEMORY)
    assert done.returncode == 1
    assert harm in done.stdout


@pytest.fixture(scope="module")
def bank(kit, tmp_path_factory):
    sources = [kit.root / "examples/sqlite" / name for name in ("power_test.c", "disk_vfs.c")]
    return kit.compile(sources, tmp_path_factory.mktemp("bank") / "bank", flags=kit.package("--libs", "sqlite3"))


@pytest.mark.parametrize(("vfs", "pragmas", "harm"), [
    ("disk", "synchronous=FULL", None),
    ("disk", "synchronous=OFF", " of bank is "),
    ("unix", "synchronous=EXTRA", None),
    ("unix", "synchronous=FULL; PRAGMA journal_mode=WAL", None),
    ("unix", "synchronous=FULL", "the removal of bank-journal is lost"),
])
def test_sqlite_survives_with_the_settings_that_promise_it(kit, bank, tmp_path, vfs, pragmas, harm):
    budget = {} if harm else {"TESTKIT_BUDGET": "400ms"}
    done = kit.run(bank, cwd=tmp_path,
                   env={"BANK_VFS": vfs, "BANK_PRAGMAS": f"PRAGMA {pragmas}", **budget, **IN_MEMORY})
    assert done.returncode == (1 if harm else 0), done.stdout
    assert not harm or harm in done.stdout
