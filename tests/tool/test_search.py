"""Finding the header: on the include path, and with --search."""

import pytest

from header import STORE, TOUCH

SEARCH = ("explain", "--search", "list", "Store")


@pytest.fixture(autouse=True)
def places(folder):
    (folder.path / "store.h").unlink()
    folder.write("list", "include\n")
    folder.write("include/unrelated.h", "int unrelated(;\n")


def test_on_the_include_path(folder):
    folder.write("include/lib/store.h", STORE)
    folder.accepts("suite", "lib/store.h", "-o", "out.c", "--", "-Iinclude")
    assert '#include "lib/store.h"' in folder.read("out.h")


@pytest.mark.parametrize("name, neighbour", [
    ("forward.h", "typedef struct Store Store;\n"),
    ("umbrella.h", '#include "lib/store.h"\nvoid use(Store *);\n'),
    ("broken.h", "Store broken(;\n"),
    ("CMakeFiles/store.h", STORE),
])
def test_found(folder, name, neighbour):
    folder.write("include/lib/store.h", STORE)
    folder.write(f"include/{name}", neighbour)
    (folder.path / "include/loop").symlink_to(".")
    assert "method store_put" in folder.accepts(*SEARCH)


def test_found_twice_unless_in_an_earlier_group(folder):
    folder.write("include/a.h", STORE)
    folder.write("include/b.h", STORE + TOUCH)
    assert "more than one header: include/a.h, include/b.h" in folder.refuses(*SEARCH)
    folder.write("list", "include/b.h\n\ninclude\n")
    assert "store_touch" in folder.accepts(*SEARCH)


def test_not_found(folder):
    assert "no header declares 'Store'; looked in: include" in folder.refuses(*SEARCH)


def test_the_broken_candidate_is_the_one_meant(folder):
    folder.write("include/forward.h", "typedef struct Store Store;\n")
    folder.write("include/store.h", STORE + "int broken(;\n")
    assert folder.refuses(*SEARCH).startswith("include/store.h:")


def test_names_in_two_headers(folder):
    folder.write("include/a.h", STORE)
    folder.write("include/b.h", STORE.replace("Store", "Shelf"))
    assert "'Shelf' is in include/b.h" in folder.refuses(*SEARCH, "Shelf")


def test_missing_list(folder):
    assert "absent" in folder.refuses("explain", "--search", "absent", "Store")
