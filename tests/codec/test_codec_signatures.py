"""Common signatures are understood from a bare `op`, and raise no false alarm."""

from pathlib import Path

HERE = Path(__file__).parent


def test_correct_codecs_pass_without_a_status_or_a_type(kit, tmp_path):
    kit.must("testkit", "codec", "-o", "all.gen_test.c", HERE / "signatures.h", "Point", "Badge", "Ticket", "port",
             cwd=tmp_path)
    program = kit.compile([tmp_path / "all.gen_test.c"], tmp_path / "all", flags=[f"-I{HERE}"])
    report = kit.must(program, "--label", "wire", cwd=tmp_path, env={"TESTKIT_UPDATE": "1"}).stdout
    for check in ("Point/round-trip", "Point/point_format/exact-buffer", "Badge/badge_format/short-buffer",
                  "Ticket/round-trip", "port/round-trip", "port/decode/damage"):
        assert f"codec/{check}: " in report and f"SKIP codec/{check}" not in report
    assert (tmp_path / "testdata/wire/Point-least.bin").read_bytes() == b"0,0"
