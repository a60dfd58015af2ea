"""Failures shrink to their known smallest case. `./dev bench shrinking` tries many more seeds."""

import pytest

from shrinking_problems import MINIMA, build_problems, build_tables, shrunk, tombstone_calls


@pytest.fixture(scope="module")
def problems(kit, tmp_path_factory):
    return build_problems(kit, tmp_path_factory.mktemp("problems"))


@pytest.fixture(scope="module")
def tables(kit, tmp_path_factory):
    return build_tables(kit, tmp_path_factory.mktemp("tables"))


@pytest.mark.parametrize("name", MINIMA)
def test_a_problem_reaches_its_minimum(kit, problems, name):
    seeds = [1] if kit.sanitized else [1, 2, 3]
    assert {shrunk(kit, problems, name, seed) for seed in seeds} <= set(MINIMA[name])


@pytest.mark.plain_only
@pytest.mark.parametrize("seed", [8, 16])
def test_lists_that_draw_their_length_first_are_merged(kit, problems, monkeypatch, seed):
    monkeypatch.setenv("COUNTED", "1")
    assert shrunk(kit, problems, "nested", seed) in MINIMA["nested"]


@pytest.mark.plain_only
@pytest.mark.parametrize("interface, seed", [("Words", 1), ("Numbers", 17)])
def test_a_missing_tombstone_takes_four_calls(kit, tables, interface, seed):
    """Seed 17 first finds a long run of keys, of which none can be left out."""
    assert tombstone_calls(kit, tables, interface, seed) in (["put", "put", "del", "get"], ["put", "put", "del", "del"])
