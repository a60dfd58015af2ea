"""How a header is saved, and how its comments are styled, changes nothing."""

import re

import pytest

from header import NEXT_LINE, STORE, TOUCH, method

SAVED = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "BOM": lambda text: "\ufeff" + text,
    "tabs": lambda text: text.replace(" ", "\t"),
    "Latin-1": lambda text: text.replace(";", "; /* café */").encode("latin-1"),
    "no last newline": str.rstrip,
}
STYLES = ["/* testkit:{} */", "/**testkit:{}**/", "/// testkit : {}", "//! testkit:{}; // why",
          "/**\n * Prose.\n *\n * testkit:{}\n * More prose.\n */", "//testkit: \\\n  {}", "//testkit: \\\n// {}",
          "//\u00a0testkit:\u00a0{}"]


def without_lines(explanation):
    return re.sub(r"store.h:\d+", "", explanation)


@pytest.mark.parametrize("saved", SAVED)
def test_saved_another_way(folder, saved):
    folder.accepts("suite", "store.h")
    folder.write("store.h", SAVED[saved](STORE))
    folder.accepts("suite", "store.h", "--check")
    messages = folder.mistakes(SAVED[saved](STORE + "//testkit:atomik\n" + TOUCH))
    assert messages.startswith(f"store.h:{NEXT_LINE}:11: error")


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_comment_style(folder, style, line_end):
    styled = re.sub(r"//testkit:(.*)", lambda found: style.format(found[1]), STORE).replace("\n", line_end)
    assert without_lines(folder.explain(styled)) == without_lines(folder.explain(STORE))


def test_trailing_comments(folder):
    trailing = re.sub(r"(//.*)\n(.*)", r"\2 \1", STORE)
    assert without_lines(folder.explain(trailing)) == without_lines(folder.explain(STORE))


def test_continued_list_keeps_its_second_line(folder):
    assert "req A B" in folder.explain(STORE + "//testkit:req A \\\n//    B\n" + TOUCH)


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_accents_in_a_reason(folder, encoding):
    text = STORE + '//testkit:skip smoke "déjà vu"\n' + TOUCH
    assert "switched off: d" in method(folder.explain(text.encode(encoding)), "store_touch")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_is_named(folder, encoding):
    assert "UTF-16" in folder.mistakes(("\ufeff" + STORE).encode(encoding))


def test_path_with_spaces_and_accents_compiles(folder):
    folder.write("mes données/ré serve.h", STORE)
    folder.accepts("suite", "mes données/ré serve.h", "-o", "où ça.c")
    folder.kit.must("gcc", "-fsyntax-only", "-Imes données", "où ça.c", *folder.kit.package("--cflags", "testkit"),
                    cwd=folder.path)


@pytest.mark.parametrize("comment, cause", [("// testkit atomic", "lacks its colon"),
                                            ("// Safe. testkit:atomic", "other text stands before it")])
def test_near_miss_warns(folder, comment, cause):
    folder.write("store.h", f"{STORE}{comment}\n{TOUCH}")
    done = folder.run("explain", "store.h")
    assert done.returncode == 0 and cause in done.stderr and "atomic" not in done.stdout
