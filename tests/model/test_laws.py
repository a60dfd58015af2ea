"""The reference for queues and stacks of items, laws, and subjects that are held to one another."""

import re

import pytest

pytestmark = pytest.mark.bulk


@pytest.fixture(scope="module")
def lawful(modeller):
    return modeller.build("lawful", "Ring", "Pile", "Pool", "Meter")


def test_correct_subjects_pass_with_every_method_reached(kit, lawful):
    done = kit.must(lawful.program, "--verbose", cwd=lawful.program.parent)
    assert "17 passed, 0 failed, 0 skipped" in done.stdout
    assert "NEVER" not in done.stdout + done.stderr


@pytest.mark.parametrize("check, fault, message, calls", [
    ("Ring/fixed/sequences", "boasts", "divergence: 'ring_push' gave full (0); want ok, since 'ring_space' gave 1", 10),
    ("Pile/fixed/sequences", "loses-top", "divergence: 'pile_pop'", 9),
    ("Meter/plain/laws", "wraps", "law: 'meter_total' went down", 5),
    ("Meter/plain/laws", "overshoots", "law: 'meter_level' gave 101, outside 0..100", 3),
    ("Meter/plain/laws", "impure", "law: 'meter_peak' gave another answer", 4),
    ("Meter/plain/laws", "toggles", "law: 'meter_mark' changed the state when it was repeated", 8),
    ("Meter/packed/agrees", "forgets-peak", "divergence: 'meter_peak' gave ok (1); want ok (2), as on plain", 10),
])
def test_a_fault_is_found_and_shrunk(lawful, check, fault, message, calls):
    report = lawful.fails(check, FAULT=fault)
    assert message in report
    # Shrinking may leave two additions where one would do.
    assert len(re.findall(r"^    .*\(self[,)]", report, re.M)) in (calls, calls + 1)


def test_subjects_may_differ_in_their_capacity(lawful):
    assert "meter_capacity: not called" in lawful.passes("Meter/packed/agrees")


def test_a_fault_that_needs_hundreds_of_calls_is_found(lawful):
    report = lawful.fails("Ring/fixed/sequences", FAULT="odd-size")
    assert "want the oldest item" in report
    assert 500 < int(re.search(r"steps to (\d+)", report)[1]) < 520


def test_a_method_that_never_succeeds_is_said_aloud(lawful):
    report = lawful.passes("Ring/fixed/sequences", FAULT="always-full")
    assert re.search(r"ring_pop: \d+ not ok; it NEVER SUCCEEDED", report)


def test_a_writer_that_cannot_refuse_is_filled_only_if_it_grows(lawful):
    assert "it was given at most 2" in lawful.passes("Pool/fixed/sequences")
    assert "divergence: 'pool_pop'" in lawful.fails("Pool/growing/sequences", FAULT="spoils-sixth")
