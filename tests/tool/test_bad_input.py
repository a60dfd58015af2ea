"""Input that cannot be used gives its cause, exit status 1, and no file."""

import os
import re

import pytest

from header import NEXT_LINE, STORE, TOUCH


@pytest.mark.parametrize("text, column, cause", [
    ("int broken(;\n", 12, "expected"),
    ('#include "absent.h"\n', 10, "'absent.h' file not found"),
    ("size_t length(void);\n", 1, "unknown type name 'size_t'"),
    ("#error not here\n", 2, "not here"),
    ("/* never closed\n", 1, "unterminated"),
    ("//testkit:atomic\n", 11, "attached to nothing"),
])
def test_fault_in_the_header(folder, text, column, cause):
    first = folder.mistakes(STORE + text).splitlines()[0]
    assert first.startswith(f"store.h:{NEXT_LINE}:{column}: error: ") and cause in first


def test_unclosed_struct_is_blamed_on_the_header(folder):
    assert folder.mistakes(STORE + "struct open {\n").startswith("store.h:")


def test_message_shows_the_line_and_a_caret(folder):
    assert folder.mistakes(STORE + "\t//testkit:atomik\n" + TOUCH) == (
        f"store.h:{NEXT_LINE}:12: error: unknown directive 'atomik'; the nearest is 'atomic'\n"
        "\t//testkit:atomik\n\t          ^\n")


@pytest.mark.parametrize("line", ["unknown_{0} f{0}(void);\n", "//testkit:atomik\nint f{0}(Store *self);\n"])
def test_all_mistakes_show_in_one_run(folder, line):
    messages = folder.mistakes(STORE + "".join(map(line.format, range(40))))
    assert len(re.findall(r"^store.h:\d+:\d+: error", messages, re.M)) == 40


def test_unknown_name(folder):
    assert "'Stork'; the nearest is 'Store'" in folder.refuses("suite", "store.h", "Stork")


@pytest.mark.parametrize("make, cause", [
    (lambda path: None, "No such file or directory"),
    (os.mkdir, "it is not a regular file"),
    (os.mkfifo, "it is not a regular file"),
    (lambda path: path.symlink_to(path), "Too many levels of symbolic links"),
])
def test_header_that_is_no_file(folder, make, cause):
    make(folder.path / "odd.h")
    assert folder.refuses("suite", "odd.h") == f"testkit: error: cannot read 'odd.h': {cause}\n"


def test_a_mistake_leaves_earlier_output_alone(folder):
    folder.accepts("suite", "store.h")
    assert "atomik" in folder.mistakes(STORE + "//testkit:atomik\n" + TOUCH)
