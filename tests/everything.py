"""One project with every kind of test, for proving that a way of building loses none of them."""

import shutil
from pathlib import Path

from project import Project

LIBRARIES = ("add_library(shelf shelf.c shelf.h)", "add_library(hal board/uart.c board/uart.h)",
             "add_library(driver board/driver.c)", "target_link_libraries(driver PUBLIC hal)")
TESTS = ("testkit_add_suite(shelf Shelf)", "testkit_add_stub(shelf Shelf)", "testkit_add_stub(hal uart.h)",
         "testkit_add_test(unit SOURCES ${CMAKE_SOURCE_DIR}/plain.c ${CMAKE_SOURCE_DIR}/stubbed.c",
         "                 LINK driver hal_uart_stub)")
OWN_TESTS = {"unit/driver/polls_the_stub", "unit/plain/adds"}


def add_sources(project: Project) -> Project:
    """Adds what LIBRARIES and TESTS need beside the shelf."""
    shutil.copytree(Path(__file__).parent / "consumers/board", project.root / "board")
    project.write("stubbed.c", "#include <testkit/criterion.h>", '#include "uart_stub.gen.h"', "int driver_poll(void);",
                  "TK_TEST(driver, polls_the_stub) {",
                  "    __typeof__(uart_stub_new(t)) stub = uart_stub_new(t);",
                  "    tk_returns(stub->uart_receive, 7);", "    tk_equal(t, driver_poll(), 7);", "}")
    project.write("plain.c", "#include <criterion/criterion.h>", "Test(plain, adds) { cr_assert(1 + 1 == 2); }")
    return project


def assert_nothing_lost(project: Project, expected: dict[str, str]) -> None:
    """The built project has the `expected` results, and its suite still finds a fault."""
    assert project.results() == expected, project.ctest("--rerun-failed", "--output-on-failure").stdout
    assert "failed" in project.results("-R", "read-after-write", env={"SHELF_FAULT": "forgets"}).values()
