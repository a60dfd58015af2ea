"""Each check and each hand-written test is one CTest test, with its name, labels and options."""

import pytest

from project import printed

pytestmark = pytest.mark.plain_only

LIBRARY = "add_library(shelf shelf.c shelf.h)"
SUITE = "testkit_add_suite(shelf Shelf)"
READ_AFTER_WRITE = "suite/Shelf/plain/put/read-after-write"
CRITERION = "#include <criterion/criterion.h>"


def test_ctest_has_exactly_the_programs_checks_and_they_find_a_fault(kit, any_generator):
    project = any_generator.describe(LIBRARY, SUITE)
    project.assert_passes("-L", "tier1")
    program = next(file for file in project.binary.rglob("shelf_Shelf_suite") if file.is_file())
    tests = project.tests()
    assert list(tests) == kit.must(program, "--list").stdout.splitlines()
    assert set(tests[READ_AFTER_WRITE]["LABELS"]) == {"tier1", "Shelf"}
    assert project.results(env={"SHELF_FAULT": "forgets"})[READ_AFTER_WRITE] == "failed"


def test_a_labelled_test_fails_until_the_program_is_built_and_after_clean(any_generator):
    project = any_generator.describe(LIBRARY, SUITE).configure()
    not_built = {"shelf_Shelf_suite/not-built": "failed"}
    assert project.results("-L", "tier1") == not_built
    assert "is not built" in project.ctest("--output-on-failure").stdout
    project.assert_passes()
    project.build("--target", "clean")
    assert project.results("-L", "Shelf") == not_built


def test_new_labels_and_a_timeout_need_no_build(project):
    project.describe(LIBRARY, SUITE).build()
    project.describe(LIBRARY, "testkit_add_suite(shelf Shelf LABELS fast nightly TIMEOUT 0.5)").configure()
    test = project.tests()[READ_AFTER_WRITE]
    assert set(test["LABELS"]) == {"tier1", "Shelf", "fast", "nightly"}
    assert test["TIMEOUT"] == 60


def test_a_hang_is_reported_by_the_check_and_not_by_ctest(project):
    project.describe(LIBRARY, "testkit_add_suite(shelf Shelf TIMEOUT 0.25)").build()
    done = project.ctest("-R", READ_AFTER_WRITE, "--output-on-failure", env={"SHELF_FAULT": "hangs"})
    assert "***Failed" in done.stdout and "0.25 s" in done.stdout


def test_a_skipped_check_is_skipped_and_strict_fails_it(project):
    project.write("shelf.h", project.read("shelf.h").replace("op put", "op put; retryable"))
    needs_a_hook = "suite/Shelf/plain/put/retryable"
    project.describe(LIBRARY, SUITE).build()
    assert project.results()[needs_a_hook] == "skipped"
    project.describe(LIBRARY, "testkit_add_suite(shelf Shelf STRICT)").build()
    assert project.results()[needs_a_hook] == "failed"


def test_name_and_labels_stay_text(any_generator):
    name, label = 'é "1" [[x]] #2 \\t @b@ (&>', '${x} $<CONFIG> "q" \\n [==[y]==] @PROJECT_NAME@'
    project = any_generator.describe(LIBRARY, f"testkit_add_suite(shelf Shelf NAME [===[{name}]===] "
                                              f"LABELS [===[{label}]===])")
    project.assert_passes()
    assert set(project.tests()[READ_AFTER_WRITE.replace("Shelf", name)]["LABELS"]) == {"tier1", name, label}


def test_two_tests_of_one_name_are_an_error_that_name_mends(project):
    libraries = (LIBRARY, "add_library(second shelf.c shelf.h)", SUITE, "add_subdirectory(more)")
    project.write("more/CMakeLists.txt", "testkit_add_suite(second Shelf)")
    project.describe(*libraries).build()
    done = project.ctest()
    assert done.returncode != 0
    assert "two tests are named suite/Shelf/" in printed(done)
    assert "in shelf_Shelf_suite and in second_Shelf_suite" in printed(done)

    project.write("more/CMakeLists.txt", "testkit_add_suite(second Shelf NAME Second)")
    project.assert_passes("-L", "Second")
    assert {name.split("/")[1] for name in project.tests()} == {"Shelf", "Second"}


def test_hand_written_tests_are_discovered_one_by_one(any_generator):
    project = any_generator.describe(LIBRARY, "target_include_directories(shelf PUBLIC .)",
                                     "testkit_add_test(mine SOURCES mine.c LINK shelf LABELS quick)")
    project.write("mine.c", CRITERION, '#include "shelf.h"',
                  "Test(shelf, opens) { Shelf *s = shelf_new(); cr_assert(s); s->close(s); }",
                  "Test(shelf, opens_twice) { cr_assert(0); }", 'Test(later, skips) { cr_skip("not yet"); }')
    project.build()
    assert project.results("-L", "unit", "-L", "quick") == {
        "mine/shelf/opens": "passed", "mine/shelf/opens_twice": "failed", "mine/later/skips": "skipped"}


def test_a_program_without_tests_is_no_pass(project):
    project.write("mine.c", CRITERION)
    done = project.describe("testkit_add_test(mine SOURCES mine.c)").try_build()
    assert done.returncode != 0 and "no tests" in printed(done)


def test_what_the_code_prints_when_it_loads_is_no_test(project):
    project.write("mine.c", CRITERION, "#include <stdio.h>", "Test(a, b) { cr_assert(1); }",
                  '__attribute__((constructor)) static void hello(void) { puts("message(FATAL_ERROR [;"); }')
    project.describe("testkit_add_test(mine SOURCES mine.c)").build()
    assert project.results() == {"mine/a/b": "passed"}


def test_a_program_that_cannot_list_fails_the_build_and_leaves_no_old_tests(any_generator):
    project = any_generator.describe("testkit_add_test(mine SOURCES mine.c)")
    project.write("mine.c", CRITERION, "Test(a, b) { cr_assert(1); }")
    project.assert_passes()
    project.write("mine.c", project.read("mine.c"), "#include <stdio.h>", "#include <stdlib.h>",
                  '__attribute__((constructor)) static void start(void) { fputs("no disk", stderr); exit(3); }')
    for _ in range(2):
        done = project.try_build()
        assert done.returncode != 0 and "no disk" in printed(done) and "could not list its tests" in printed(done)
    assert project.results("-L", "unit") == {"mine/not-built": "failed"}


def test_a_fixture_adds_subjects_and_link_supplies_their_code(project):
    project.write("tests/fixture.c", "#include <testkit/fixture.h>", '#include "shelf.h"', "Shelf *spare_new(void);",
                  "TK_SUBJECT(Shelf, spare, Shelf *) { *self = spare_new(); }")
    project.write("tests/spare.c", '#include "../shelf.h"', "Shelf *spare_new(void) { return shelf_new(); }")
    project.write("tests/CMakeLists.txt", "add_library(spare spare.c)", "target_link_libraries(spare PRIVATE shelf)",
                  "testkit_add_suite(shelf Shelf FIXTURE fixture.c LINK spare)")
    project.describe(LIBRARY, "add_subdirectory(tests)").build()
    results = project.results("-R", "read-after-write")
    assert results == {READ_AFTER_WRITE: "passed", READ_AFTER_WRITE.replace("plain", "spare"): "passed"}
