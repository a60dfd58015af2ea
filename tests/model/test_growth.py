"""How large a workload makes its subject, and what it watches meanwhile."""

import re

import pytest

pytestmark = pytest.mark.bulk


@pytest.fixture(scope="module")
def sets(modeller):
    return modeller.build("growing", "Crowd", "Roll")


def test_a_workload_reaches_thousands_of_entries(sets, tmp_path):
    sets.passes("tree/workload", MARK=str(tmp_path / "crowded"))
    assert (tmp_path / "crowded").exists()


def test_a_monotonic_method_joins_the_reference_only_if_its_receiver_is_const(sets):
    assert "crowd_enrol: not called" in sets.passes("tree/sequences")
    assert "'crowd_version' went down" in sets.fails("tree/sequences", FAULT="wraps")


def test_a_failing_allocation_waits_for_the_rare_call_that_allocates(sets):
    assert int(re.search(r"(\d+) nomem", sets.passes("array/sequences"))[1]) > 30
    report = sets.fails("array/sequences", FAULT="drops-one")
    assert re.findall(r"next call fails \*/\n.*\((\w+)\)", report) == ["nomem"], report


def test_a_set_that_declares_exists_must_give_it(sets):
    assert "'roll_add' gave ok (0); want exists" in sets.fails("array/sequences", FAULT="hides-repeat")
