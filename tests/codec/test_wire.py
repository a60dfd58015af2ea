"""Wire fixtures. Those in wire/ also hold still the made-up values, whose encodings users commit."""

import shutil
from pathlib import Path

import pytest

WIRE = Path(__file__).parent / "wire"
HOW = "with TESTKIT_UPDATE=1, or run 'testkit codec --update-wire -p BUILD_DIR'"


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.fixture
def wire(tmp_path):
    return shutil.copytree(WIRE, tmp_path / "wire")


def test_a_changed_format_fails_at_its_first_offset_and_rewrites_nothing(codecs, wire):
    report = codecs.report(1, "Packed/wire-written", FAULT="runs-shorter", TESTKIT_WIRE=str(wire))
    assert "Packed-large.bin: the bytes differ at offset 26" in report and HOW in report
    codecs.report(0, "Packed/wire-read", FAULT="runs-shorter", TESTKIT_WIRE=str(wire))
    assert contents(wire) == contents(WIRE)


def test_old_data_that_reads_differently_fails_though_it_round_trips(codecs):
    report = codecs.report(1, "Pages/wire-read", FAULT="little-endian")
    assert "Pages-small.bin: value.width: got 1140850688, want 68" in report
    codecs.report(0, "Pages/round-trip", FAULT="little-endian")


@pytest.mark.parametrize("check", ["wire-written", "wire-read"])
def test_a_missing_fixture_fails_and_says_how_to_make_it(codecs, wire, check):
    (wire / "Hex-sample-1.bin").unlink()
    report = codecs.report(1, f"Hex/{check}", TESTKIT_WIRE=str(wire), TESTKIT_UPDATE="0")
    assert "Hex-sample-1.bin does not exist" in report and HOW in report
    assert not (wire / "Hex-sample-1.bin").exists()


def test_an_update_writes_the_same_fixtures_under_any_seed(codecs, tmp_path):
    checks = [name for name in codecs.run("--list").stdout.split() if name.endswith("/wire-written")]
    done = codecs.run(*checks, TESTKIT_WIRE=str(tmp_path / "new/wire"), TESTKIT_UPDATE="1", TESTKIT_SEED="99")
    assert done.returncode == 0 and contents(tmp_path / "new/wire") == contents(WIRE)


def test_an_update_keeps_a_fixture_rather_than_write_one_that_does_not_decode(codecs, wire):
    report = codecs.report(1, "Packed/wire-written", FAULT="count-wraps", TESTKIT_WIRE=str(wire), TESTKIT_UPDATE="1")
    assert "what was to be a new fixture" in report and contents(wire) == contents(WIRE)


def test_an_update_that_is_neither_on_nor_off_is_an_error(codecs, wire):
    report = codecs.report(1, "Hex/wire-read", TESTKIT_WIRE=str(wire), TESTKIT_UPDATE="yes")
    assert "must be 1 or 0, not 'yes'" in report


def test_a_checkout_that_converts_line_ends_leaves_fixtures_alone(kit, wire, tmp_path):
    for name in ("lines.bin", "lines.txt"):
        (wire / name).write_bytes(b"a\nb\n")
    kit.commit(wire)
    kit.must("git", "clone", "-c", "core.autocrlf=true", wire, tmp_path / "clone")
    cloned = [(tmp_path / "clone" / name).read_bytes() for name in ("lines.bin", "lines.txt")]
    assert cloned == [b"a\nb\n", b"a\r\nb\r\n"]
