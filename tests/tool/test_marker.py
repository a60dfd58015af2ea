"""A slip in the word `testkit` does not lose the directive in silence."""

import pytest

from header import NEXT_LINE, STORE, TOUCH


@pytest.mark.parametrize("word", ["teskit", "testkti", "etstkit", "estkit", "testki", "testkits", "tesstkit",
                                  "test-kit", "test kit", "TestKat"])
def test_misspelt_marker(folder, word):
    messages = folder.mistakes(f"{STORE}//{word}:op del\n{TOUCH}")
    assert messages.startswith(f"store.h:{NEXT_LINE}:3: error: a directive starts with 'testkit:', not '{word}:'")


def test_misspelt_marker_in_a_file_without_directives(folder):
    folder.write("more.h", f"/**\n * teskit : op del\n */\n{TOUCH}")
    assert "more.h:2:4: error: " in folder.mistakes(STORE + '#include "more.h"\n')


@pytest.mark.parametrize("prose", ["teskit: see the manual", "testing: skip this", "toolkit: op del",
                                   "not teskit:op del", "// teskit:op del"])
def test_prose_is_left_alone(folder, prose):
    folder.explain(f"{STORE}// {prose}\n{TOUCH}")
