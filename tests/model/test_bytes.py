"""The reference for queues and stacks of bytes."""

import re
from pathlib import Path

import pytest

pytestmark = pytest.mark.bulk

STYLES = ["Stream", "Exact", "Unchecked", "Trickle", "InPlace", "Mail", "Datagrams", "Stack", "Reversing", "Pushback",
          "Linear", "Items"]


@pytest.fixture(scope="module")
def model(modeller):
    return modeller.build("bytes")


@pytest.mark.parametrize("style", STYLES)
def test_a_correct_subject_passes_and_every_method_succeeds(model, style):
    report = model.passes(f"{style}/ring/sequences")
    assert "push: " in report and "NEVER" not in report and "not called" not in report


def test_a_stream_passes_the_other_searches(model):
    assert "all up to depth 3" in model.passes("Stream/ring/exhaustive")
    assert "4 cases" in model.passes("Stream/ring/workload")


@pytest.mark.parametrize("style, fault, most_steps, reason", [
    ("Stream", "count-full", 2, "'count' gave ok, out = 0; want 300"),
    ("Stream", "space-too-large", 4, "want it to take the bytes, since 'space' gave 1"),
    ("Stream", "clear-keeps", 4, "bytes_clear(self);"),
    ("Stream", "wedges", 4, "want it to take the bytes, since 'space' gave 300"),
    ("Exact", "always-full", 1, "want it to take the bytes, since it has had none yet"),
    ("Stream", "wrap", 5, "want the oldest bytes"),
    ("Stream", "stops-at-nul", 2, '\\0", 5);  // 5 (ok)'),
    ("Stream", "claims-all", 3, "301"),
    ("Stream", "terminates", 1, "'peek' wrote past the end of a buffer of 0 bytes"),
    ("Stream", "narrow-index", 4, "want the oldest bytes"),
    ("Stream", "skip-stays", 3, 'out = "a"; want the oldest bytes, "b"'),
    ("Stream", "skip-unclamped", 1, "'skip' gave ok (1); want at most 0"),
    ("Stream", "drops-rest", 3, "bytes_read(self, out.ptr, 0);"),
    ("Exact", "partial-refusal", 3, "// 0 (failure)"),
    ("Mail", "short-header", 2, "want the oldest message"),
    ("Stack", "from-bottom", 2, 'out = "a"; want the newest bytes, "b"'),
    ("Stack", "turns-long", 4, "want the newest bytes"),
    ("Items", "skip-stays", 5, "want the oldest item"),
])
def test_a_fault_is_found_and_shrunk(model, style, fault, most_steps, reason):
    report = model.fails(f"{style}/ring/sequences", FAULT=fault)
    assert ": divergence: " in report and reason in report, report
    assert report.count("(self") <= most_steps, report


@pytest.mark.parametrize("style, fault, reading", [("Stream", "wrap", "taken for a stream of bytes"),
                                                   ("Mail", "short-header", "each push as a message")])
def test_a_failure_says_how_the_subject_was_read_and_hides_the_calls_that_showed_it(model, style, fault, reading):
    report = model.fails(f"{style}/ring/sequences", FAULT=fault)
    assert reading in report and report.count("bytes_new(") == 1 and "bytes_free(" not in report


def test_a_crash_is_written_out_without_the_calls_that_tried_the_subject(model):
    report = model.fails("Stream/ring/sequences", FAULT="aborts")
    regression = Path(re.search("a regression test is in (.*)", report)[1]).read_text()
    assert ": crash: " in report
    assert [regression.count(f"bytes_{name}(") for name in ("new", "write", "read")] == [1, 1, 0]
