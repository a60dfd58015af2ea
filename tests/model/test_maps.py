"""The references for maps, ordered maps, transactions, sets and caches."""

import re

import pytest


@pytest.fixture(scope="module")
def maps(modeller):
    return modeller.build("maps", "Tree", "Ledger", "Ids", "Names", "Cache")


def calls(report):
    """The methods that a failure shows, without the interface's prefix and the constructor."""
    return " ".join(re.findall(r"^    (?:out = )?[a-z]+_(\w+)\(", report, re.M))


@pytest.mark.parametrize("check", ["sequences", "exhaustive", "workload"])
@pytest.mark.parametrize("subject", ["Tree/listed", "Ledger/filed", "Ids/listed", "Cache/small"])
def test_a_correct_subject_passes_with_every_method_reached(maps, subject, check):
    assert "NEVER" not in maps.passes(f"{subject}/{check}")


@pytest.mark.parametrize("subject, fault, message, shown", [
    ("Tree/listed", "prefix", "divergence: ", "(put|add) \\w+"),
    ("Tree/listed", "short-first", "divergence: the walk", "put (put each|seek free)"),
    ("Tree/listed", "each-drops-last", "divergence: the walk from 'tree_each' left out", "put (del put|put del) each"),
    ("Tree/listed", "seek-skips-equal", "divergence: the walk from 'tree_seek' left out", "put seek free"),
    ("Tree/listed", "cursor-keeps-value", "with the wrong value", "put put seek( next)?"),
    ("Tree/listed", "removes-before-allocating", "allocation 1 of the next call fails", "put put \\w+"),
    ("Tree/listed", "narrow-count", "'tree_count' gave ok, out = 0; want 16", "(put |add ){16}count"),
    ("Tree/listed", "crash", "crash: crashed with SIGABRT", "put put del"),
    ("Tree/listed", "miscount", "invariant: 'tree_is_sound' does not hold", "put put del is_sound"),
    ("Tree/listed", "leak", "leak: each run leaks 17 bytes", "put put del free"),
    ("Ledger/filed", "abort-keeps-delete", "miss (-2); want 0", "begin put commit begin del abort begin (get|del)"),
    ("Ledger/filed", "reads-committed", "divergence: 'ledger_get'", "begin put commit begin put get"),
    ("Ledger/filed", "reopen-revives", "want miss", "begin put del commit close begin (get|del)"),
    ("Ids/listed", "half-key", "divergence: ", "add \\w+"),
    ("Cache/small", "evicts-key-alone", "divergence: 'cache_get'", "put put put put get"),
    ("Cache/small", "sweep-revives", "/* sweep, from", "put forget get"),
    ("Cache/small", "age-halves", "tk_clock_advance", "put clock_advance get"),
    ("Cache/small", "uses-turns", "law: 'is_overfull' holds", "put (put|forget) put (put|forget)( put)?"),
])
def test_a_fault_is_found_and_shrunk(maps, subject, fault, message, shown):
    report = maps.fails(f"{subject}/sequences", FAULT=fault)
    assert message in report
    assert re.fullmatch(shown, calls(report)), report


def test_a_hang_is_shrunk(maps):
    report = maps.fails("Tree/listed/sequences", "--timeout", "0.4", FAULT="hang")
    assert "hang: " in report and 'tree_del(self, "");  <- hung here' in report
    assert calls(report) == "put put del"


@pytest.mark.parametrize("check", ["exhaustive", "workload"])
def test_the_other_searches_find_a_fault_too(maps, check):
    assert calls(maps.fails(f"Tree/listed/{check}", FAULT="crash")) == "put put del"


def test_weights_set_the_mix_of_a_workload(maps):
    report = maps.passes("Tree/listed/workload")
    put, add = (sum(map(int, re.findall(r"\d+", re.search(f"tree_{name}: .*", report)[0]))) for name in ("put", "add"))
    assert "4 cases" in report and "tree_has: not called" in report
    assert put / add == pytest.approx(7 / 20, rel=0.2)


def test_the_search_directive_sets_the_extent(maps):
    assert "150 cases" in maps.passes("Ids/listed/sequences")
    assert "all up to depth 4" in maps.passes("Ids/listed/exhaustive")


def test_a_method_without_a_verb_meets_the_maps_keys_and_clear_restarts_monotonic(maps):
    assert "NEVER" not in maps.passes("Names/listed/laws")
    assert "'names_zero' changed the state" in maps.fails("Names/listed/laws", FAULT="only-halves")
