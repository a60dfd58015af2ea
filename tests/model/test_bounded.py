"""Promised room, large subjects, and subjects that outlast a case."""

import re

import pytest

pytestmark = pytest.mark.bulk


@pytest.fixture(scope="module")
def bounded(modeller):
    return modeller.build("bounded")


@pytest.mark.parametrize("subject", ["Table/it", "Recent/it", "Line/it", "Heap/it"])
def test_a_subject_with_just_the_room_that_it_promises_passes(bounded, subject):
    assert "NEVER" not in bounded.passes(f"{subject}/sequences")


@pytest.mark.parametrize("subject, fault, message", [
    ("Table/it", "loses-room", "want ok, since it has room for 4"),
    ("Line/it", "loses-room", "want ok, since it has room for 2"),
    ("Heap/it", "loses-room", "want a block, since it has room for 512 and 0 are in use"),
    ("Recent/it", "evicts-on-overwrite", "divergence: 'get' gave failure"),
])
def test_lost_room_is_found(bounded, subject, fault, message):
    assert message in bounded.fails(f"{subject}/sequences", FAULT=fault)


def test_a_pure_method_must_keep_the_contents(bounded):
    assert "rows_compact(self)" in bounded.fails("Table/it/sequences", FAULT="compact-drops")


def test_clear_does_not_keep_a_workload_small(bounded):
    assert re.search(r"put: \d+ ok, \d{3,} not ok", bounded.passes("Large/it/workload"))


@pytest.mark.parametrize("subject", ["Cleared", "Deleted", "Popped", "Drained", "Reset", "Starved"])
def test_a_subject_that_nothing_constructs_is_emptied_between_cases(bounded, subject):
    assert "100 cases" in bounded.passes(f"{subject}/sequences")


def test_a_walk_settles_what_a_refused_write_left(bounded):
    assert re.search(r"put: .* \d+ nomem", bounded.passes("Walked/it/sequences"))


def test_a_subject_that_does_not_start_empty_is_told_so(bounded):
    assert "must start empty" in bounded.fails("Deleted/sequences", FAULT="starts-filled")


def test_what_it_keeps_does_not_mislead_the_shrinker(bounded):
    report = bounded.fails("Drained/sequences", FAULT="drops-fourth")
    assert "divergence: " in report and re.findall(r"^    .*rows_(write|read)\(", report, re.M) == ["write", "read"]


def test_one_that_cannot_be_emptied_is_skipped(bounded):
    done = bounded.run("Kept/sequences", "--verbose")
    assert "SKIP" in done.stdout and "nothing empties the subject" in done.stdout + done.stderr


def test_a_has_that_inherits_zero_for_ok_gets_a_hint(bounded):
    assert "give it 'status ok=1 miss=0'" in bounded.fails("Misread/it/sequences")
