"""Correct codecs pass, and each check fails on the fault that it is for."""

import re

import pytest

PAST_INPUT = "it went past the end of its input"
# The fault, the check, and what its report has once the value is shrunk.
FAULTS = [
    ("count-wraps", "Packed/round-trip", "'decode' gave invalid", "/* 256 bytes */"),
    ("encode-peeks", "Packed/round-trip", 'packed_encode("a", 1,', "<- crashed here"),
    ("height-16", "Pages/round-trip", "value.height: got 0, want 65536", '.width = 0, .height = 65536'),
    ("spoils-sample", "Hex/round-trip", "the bytes differ at offset 7", '"ledger-7"'),
    ("spoils-others", "Hex/round-trip", "the bytes differ at offset 20", ", 21);"),
    ("keeps-bits", "Pages/encode/deterministic", "had encoded before", "differ at offset 9"),
    ("writes-padding", "Pages/encode/deterministic", "had encoded before", "differ at offset 9"),
    ("bound-short", "Packed/bound/suffices", "'bound' gave 19, and the encoding has 20 bytes", "packed_bound(10)"),
    ("page-wants-spare", "Pages/encode/exact-buffer", "exactly the result's size", "add 'op bound'"),
    ("wants-spare", "Packed/decode/exact-buffer", "'decode' gave small", "/* cap = 1 */"),
    ("encode-overruns", "Packed/encode/short-buffer", "wrote to offset 1 of a buffer of 1 bytes", '("a", 1,'),
    ("cuts-short", "Packed/encode/short-buffer", "which it did not refuse", "/* cap = 3 */"),
    ("hides-cut", "Hex/encode/short-buffer", "which it did not refuse", "/* cap = 2 */"),
    ("decode-overruns", "Packed/decode/short-buffer", "wrote to offset 0 of a buffer of 0 bytes", '("a", 1,'),
    ("odd-overreads", "Packed/decode/truncation", r'packed_decode("\x01", 1,', PAST_INPUT),
    ("refusal-leaks", "Packed/decode/truncation", "leak: ", r'packed_decode("\x01", 1,'),
    ("trusts-terminator", "Pages/decode/truncation", "page_read(", "<- crashed here"),
    ("feed-peeks", "Unframer/plain/feed/truncation", r'unframer_feed(self, "\x01", 1,', PAST_INPUT),
    ("zero-looks-back", "Packed/decode/damage", r'packed_decode("\0a", 2,', "it went before the start of its input"),
    ("drops-third-piece", "Framer/plain/feed/chunking", "encoded in pieces", "differ at offset 2"),
    ("forgets-frame", "Unframer/plain/feed/chunking", "an encoded value in pieces", 'unframer_feed(self, "a", 1,'),
]


def test_correct_codecs_pass_all_but_the_checks_that_lack_something(codecs):
    done = codecs.run("--label", "wire")
    assert done.returncode == 0, done.stdout
    skipped = set(re.findall(r"^SKIP codec/(\S+):", done.stdout, re.M))
    assert {name for name in skipped if not name.endswith("/corpus")} == {"Tracks/round-trip", "Tracks/wire-read"}
    assert "it needs a method with 'op decode'" in done.stdout and "47 passed" in done.stdout


@pytest.mark.bulk
@pytest.mark.parametrize("fault, check, first, second", FAULTS, ids=[row[0] for row in FAULTS])
def test_a_fault_fails_its_check(codecs, fault, check, first, second):
    report = codecs.report(1, check, FAULT=fault)
    assert first in report and second in report, report


@pytest.mark.plain_only
def test_input_that_hangs_the_decoder_is_shown(codecs, tmp_path):
    (tmp_path / "Packed").mkdir()
    (tmp_path / "Packed/zero").write_bytes(b"\0a")
    done = codecs.run("--timeout", "0.3", "codec/Packed/corpus", FAULT="zero-hangs", TESTKIT_CORPUS=str(tmp_path))
    assert done.returncode == 1 and re.search(r"packed_decode\(.*<- hung here", done.stdout), done.stdout


def test_an_encoder_may_insist_on_the_room_that_bound_gives(codecs):
    assert "200 cases" in codecs.report(0, "Packed/encode/exact-buffer", FAULT="wants-bound")


def test_the_corpus_holds_raw_inputs(codecs, tmp_path):
    (tmp_path / "Packed").mkdir()
    (tmp_path / "Packed/odd").write_bytes(b"\x02a\x03")
    assert "1 case" in codecs.report(0, "Packed/corpus", TESTKIT_CORPUS=str(tmp_path))
    report = codecs.report(1, "Packed/corpus", TESTKIT_CORPUS=str(tmp_path), FAULT="odd-overreads")
    assert "Packed/odd" in report and PAST_INPUT in report


def test_both_directions_are_benchmarked(codecs):
    done = codecs.run("--label", "tier4", "codec/Pages", TESTKIT_BENCH_TIME="10ms")
    assert done.returncode == 0, done.stdout + done.stderr
    assert dict(re.findall(r"^(\w+)/hot-path .* (\d+)$", done.stdout, re.M)) == {"encode": "0", "decode": "1"}
