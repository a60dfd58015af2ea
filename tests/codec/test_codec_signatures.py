"""Common signatures are understood from a bare `op`, and raise no false alarm."""

from pathlib import Path

import pytest

pytestmark = pytest.mark.bulk

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def program(kit, tmp_path_factory):
    source = tmp_path_factory.mktemp("signatures") / "all.gen_test.c"
    kit.must("testkit", "codec", "-o", source, HERE / "signatures.h", "Point", "Badge", "Ticket", "port", "Sheet")
    return kit.compile([source], source.parent / "all", flags=[f"-I{HERE}"])


def test_correct_codecs_pass_without_a_status_or_a_type(kit, program, tmp_path):
    report = kit.must(program, "--label", "wire", cwd=tmp_path, env={"TESTKIT_UPDATE": "1"}).stdout
    for check in ("Point/round-trip", "Point/point_format/exact-buffer", "Badge/badge_format/short-buffer",
                  "Ticket/round-trip", "port/round-trip", "port/decode/damage"):
        assert f"codec/{check}: " in report and f"SKIP codec/{check}" not in report
    assert (tmp_path / "testdata/wire/Point-least.bin").read_bytes() == b"0,0"


@pytest.mark.parametrize("seed", "1234")
def test_each_list_in_a_value_shrinks(kit, program, tmp_path, seed):
    done = kit.run(program, "codec/Sheet/*/deterministic", cwd=tmp_path, env={"FAULT": "1", "TESTKIT_SEED": seed})
    shown = next(line for line in done.stdout.splitlines() if "sheet_write(&" in line)
    assert ".tags_len = 0," in shown and ".marks = (uint16_t[3]){0, 256, 0}" in shown, done.stdout
