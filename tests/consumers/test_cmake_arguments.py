"""A call that is wrong stops the configure step, and says what is wrong."""

import pytest

from project import printed

pytestmark = pytest.mark.plain_only


@pytest.mark.parametrize("call, message", [
    ("testkit_add_suite()", "the first argument must be a target's name"),
    ("testkit_add_suite(shelve Shelf)", "there is no target 'shelve'"),
    ("testkit_add_suite(app Shelf)", "'app' is not a library"),
    ("testkit_add_suite(shelf)", "name what to generate for"),
    ("testkit_add_suite(shelf HEADER shelf.h)", "name what to generate for"),
    ("testkit_add_suite(shelf Shelf shelf.h)", "'shelf.h' is neither a C name nor a keyword"),
    ("testkit_add_suite(shelf Shelf STRCT)", "unknown keyword 'STRCT'"),
    ("testkit_add_suite(shelf Shelf LABELS fast TIME_OUT 3)", "unknown keyword 'TIME_OUT'"),
    ("testkit_add_suite(shelf Shelf LINK m SOURCES a.c)", "unknown keyword 'SOURCES'"),
    ("testkit_add_suite(shelf Shelf STRICT yes)", "unknown keyword 'yes'"),
    ("testkit_add_suite(shelf Shelf WRAP)", "unknown keyword 'WRAP'"),
    ("testkit_add_stub(shelf Shelf WRAP yes)", "unknown keyword 'yes'"),
    ("testkit_add_stub(shelf shelf_new shelf.h)", "a whole header stands alone"),
    ("testkit_add_stub(shelf shelf.h HEADER shelf.h)", "a whole header stands alone"),
    ("testkit_add_suite(shelf Shelf FIXTURE)", "FIXTURE needs a value"),
    ("testkit_add_suite(shelf Shelf NAME \"\" STRICT)", "NAME needs a value"),
    ("testkit_add_suite(shelf Shelf NAME a NAME b)", "NAME takes one value"),
    ("testkit_add_suite(shelf Shelf NAME a/b)", "NAME cannot hold '/'"),
    ("testkit_add_suite(shelf Shelf Other NAME a)", "NAME renames one interface"),
    ("testkit_add_suite(shelf Shelf LABELS \"a[\" STRICT)", "unmatched square bracket"),
    ("testkit_add_suite(shelf Shelf TIMEOUT 5s)", "TIMEOUT takes a number of seconds"),
    ("testkit_add_suite(shelf Shelf TIMEOUT 0)", "TIMEOUT takes a number of seconds"),
    ("testkit_add_suite(shelf Shelf HEADER ${CMAKE_SOURCE_DIR}/gone.h)", "gone.h does not exist"),
    ("testkit_add_suite(shelf Shelf)\ntestkit_add_suite(shelf Shelf)", "give one of the calls its own NAME"),
    ("testkit_add_suite(bare Shelf)", "looked in the file sets, PUBLIC_HEADER, sources and include directories"),
    ("testkit_add_suite(shelf Shelf OUTPUT_DIRECTORY t)\n"
     "testkit_add_suite(bare Shelf HEADER shelf.h OUTPUT_DIRECTORY t/)", "two calls generate"),
    ("testkit_add_test(mine shelf.c)", "expected a name, then SOURCES"),
    ("testkit_add_test(SOURCES shelf.c)", "the first argument must be a target's name"),
    ("testkit_add_test(mine SOURCES shelf.c FIXTURE a.c)", "unknown keyword 'FIXTURE'"),
])
def test_a_wrong_call_is_fatal(project, call, message):
    done = project.describe("add_library(shelf shelf.c shelf.h)", "add_library(bare shelf.c)",
                            "add_executable(app shelf.c)", call).try_configure()
    assert done.returncode != 0
    assert message in printed(done)


def test_values_in_capitals_are_accepted_where_a_value_is_due(project):
    project.describe("add_library(shelf shelf.c shelf.h)", "add_library(ZIP INTERFACE)",
                     "testkit_add_suite(shelf SHELF LINK m ZIP LABELS SLOW REQ-1 LABELS NIGHTLY)").configure()
    labels = project.tests()["shelf_SHELF_suite/not-built"]["LABELS"]
    assert set(labels) == {"tier1", "SHELF", "SLOW", "REQ-1", "NIGHTLY"}


def test_the_callers_variables_are_not_arguments(project):
    project.describe("set(arg_NAME Wrong)", "set(arg_LABELS wrong)", "set(arg_NAMES Wrong)", "set(arg_TIMEOUT never)",
                     "add_library(shelf shelf.c shelf.h)", "testkit_add_suite(shelf Shelf)",
                     "testkit_add_test(mine SOURCES shelf.c)").configure()
    labels = {name: set(test["LABELS"]) for name, test in project.tests().items()}
    assert labels == {"shelf_Shelf_suite/not-built": {"tier1", "Shelf"}, "mine/not-built": {"unit"}}


def test_a_project_without_enable_testing_is_warned(project):
    project.describe("add_library(shelf shelf.c shelf.h)", "testkit_add_suite(shelf Shelf)")
    project.write("CMakeLists.txt", project.read("CMakeLists.txt").replace("enable_testing()", ""))
    assert "Call enable_testing()" in printed(project.try_configure())
    assert "Call enable_testing()" not in printed(project.try_configure("-DBUILD_TESTING=OFF"))
