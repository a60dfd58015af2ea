"""Templates whose type no signature gives."""

import re

import pytest


@pytest.fixture(scope="module")
def macros(modeller):
    return modeller.build("macros")


def test_a_void_del_is_not_asked_to_miss(macros):
    report = macros.passes("Slots/open/sequences")
    for name in ("statement", "nested", "cast", "comma"):
        assert re.search(rf"  {name}: \d+ ok\n", report), report
    assert re.search(r"valued: \d+ ok, \d+ not ok", report)


def test_a_void_push_does_not_overflow_and_a_void_pop_does_not_underflow(macros):
    assert "it was given at most 2" in macros.passes("Pile/fixed/sequences")


def test_a_result_that_is_taken_for_a_status_gets_a_hint(macros):
    assert "if 'pop' returns the item, start its template with '$out ='" in macros.fails("Unmarked/fixed/sequences")
    assert "start its template with '$out.len ='" in macros.fails("Uncounted/temporary/sequences")
