"""How large a workload makes its subject, and what it watches meanwhile."""

import pytest


@pytest.fixture(scope="module")
def crowd(modeller):
    return modeller.build("growing")


def test_a_workload_reaches_thousands_of_entries(crowd, tmp_path):
    crowd.passes("workload", MARK=str(tmp_path / "crowded"))
    assert (tmp_path / "crowded").exists()


def test_a_monotonic_method_joins_the_reference_only_if_its_receiver_is_const(crowd):
    assert "crowd_enrol: not called" in crowd.passes("sequences")
    assert "'crowd_version' went down" in crowd.fails("sequences", FAULT="wraps")
