"""testkit_add_stub: which function a call reaches, for each kind of library, and what a stub's users get."""

import shutil
from pathlib import Path

import pytest

from project import printed

pytestmark = pytest.mark.plain_only

REPLACED = "tk_returns(s->uart_receive, 7); tk_equal(t, driver_poll(), 7);"
REAL = "tk_equal(t, driver_poll(), 101); tk_equal(t, tk_call(s->uart_receive, 0)->port, 1);"


@pytest.fixture
def board(project):
    shutil.copytree(Path(__file__).parent / "board", project.root / "board")
    return project


def libraries(kind, driver="STATIC"):
    return (f"add_library(hal {kind} board/uart.c)", "target_include_directories(hal PUBLIC board)",
            f"add_library(driver {driver} board/driver.c)", "target_link_libraries(driver PUBLIC hal)")


def write_test(project, stem, *bodies, name="test"):
    """Each body is the stub's options, and the statements that use it as `s`."""
    project.write(f"{name}.c", "#include <testkit/criterion.h>", "#include <testkit/assert.h>",
                  f'#include "{stem}_stub.gen.h"', "int driver_poll(void);",
                  *(f"TK_TEST(stub, t{i}) {{ __auto_type s = {stem}_stub_new(t, {options}); {statements} }}"
                    for i, (options, statements) in enumerate(bodies)))


def assert_all_pass(project, units):
    project.assert_passes()
    assert list(project.results("-L", "unit").values()) == ["passed"] * units


def test_stub_wins_over_a_static_library_in_any_order(board):
    """The driver also needs uart_ports, which brings the real uart_receive into the link."""
    orders = ("hal driver @", "@ driver", "driver @ hal", "helpers")
    write_test(board, "uart_receive", (".strict = 1", REPLACED))
    board.write("helpers.c", "typedef int nothing;")
    board.describe(*libraries("STATIC"), "testkit_add_stub(hal uart_receive HEADER uart.h)",
                   "add_library(helpers helpers.c)",
                   "target_link_libraries(helpers PUBLIC driver hal_uart_receive_stub)",
                   *(f"testkit_add_test(t{i} SOURCES test.c LINK {order.replace('@', 'hal_uart_receive_stub')})"
                     for i, order in enumerate(orders)))
    assert_all_pass(board, len(orders))


@pytest.mark.parametrize("kind, driver", [("STATIC", "STATIC"), ("OBJECT", "STATIC"), ("SHARED", "STATIC"),
                                          ("SHARED", "SHARED")])
def test_wrap_keeps_the_real_function_callable(board, kind, driver):
    write_test(board, "uart", (".real = 1", REAL), (".real = 1", REPLACED))
    board.describe("add_link_options(LINKER:--as-needed)", *libraries(kind, driver),
                   "set(CMAKE_C_VISIBILITY_PRESET hidden)", "testkit_add_stub(hal uart.h WRAP)",
                   "testkit_add_test(unit SOURCES test.c LINK driver hal_uart_stub)")
    assert_all_pass(board, 2)


def test_libc(project):
    project.write("io.h", "#include <stdio.h>", "#include <unistd.h>")
    write_test(project, "read",
               (".real = 1", 'FILE *file = fopen("/dev/zero", "r"); char byte = 1; tk_not_null(t, file);'
                "tk_equal(t, read(fileno(file), &byte, 1), 1); tk_equal(t, byte, 0); fclose(file);"
                "tk_equal(t, tk_call_count(s->read), 1); tk_equal(t, tk_call_count(s->fopen), 1);"),
               (".real = 1", 'tk_returns(s->fopen, NULL); tk_null(t, fopen("/dev/zero", "r"));'))
    project.describe("add_library(libc INTERFACE)", "testkit_add_stub(libc read fopen HEADER io.h WRAP)",
                     "testkit_add_test(unit SOURCES test.c LINK libc_read_stub)")
    assert_all_pass(project, 2)


@pytest.mark.parametrize("static", ["OFF", "ON"])
def test_imported_library(project, static):
    write_test(project, "adler32", (".real = 1", 'tk_equal(t, adler32(1, (const Bytef *)"a", 1), 0x620062);'
                                    "tk_equal(t, tk_call_count(s->adler32), 1);"))
    project.describe(f"set(ZLIB_USE_STATIC_LIBS {static})", "find_package(ZLIB REQUIRED)",
                     "testkit_add_stub(ZLIB::ZLIB adler32 HEADER zlib.h WRAP)",
                     "testkit_add_test(unit SOURCES test.c LINK ZLIB_ZLIB_adler32_stub)")
    assert_all_pass(project, 1)


def test_struct_delegates_and_its_users_wait_for_the_header(any_generator):
    project = any_generator
    write_test(project, "shelf", (".delegate = real", "int weight = 0; s->iface.put(&s->iface, 1, 5);"
                                  "real->get(real, 1, &weight); tk_equal(t, weight, 5); real->close(real);"))
    project.write("test.c", project.read("test.c").replace("__auto_type", "Shelf *real = shelf_new(); __auto_type"))
    project.write("user.c", '#include "shelf_stub.gen.h"')
    project.describe("add_library(user OBJECT user.c)", "add_library(shelf shelf.c shelf.h)",
                     "testkit_add_stub(shelf Shelf OUTPUT_DIRECTORY shelftest LABELS extra)",
                     "target_link_libraries(user PRIVATE shelf_Shelf_stub)",
                     "testkit_add_test(unit SOURCES test.c LINK shelf_Shelf_stub)")
    project.build("--target", "user", "-j", "8")
    project.build("-j", "8")
    assert_all_pass(project, 1)
    assert {"selftest", "extra"} <= set(project.tests()["stub/Shelf/put"]["LABELS"])
    assert sorted(file.name for file in (project.root / "shelftest").iterdir()) == [
        "shelf_stub.gen.c", "shelf_stub.gen.h", "shelf_stub.gen_test.c"]
    before = project.build_times()
    project.configure().build()
    assert project.build_times() == before


def test_wrap_follows_the_header_under_make_and_needs_no_criterion(board):
    board.generator, board.binary = "Unix Makefiles", board.root / "gcc,debug"
    board.write("main.c", '#include "uart_stub.gen.h"', "int driver_poll(void);",
                "static void body(tk_test *t, void *result) { uart_stub_new(t); *(int *)result = driver_poll(); }",
                'int main(void) { int result = 1; return tk_run("poll", body, &result, 0) ? 1 : result; }')
    header = board.read("board/uart.h")
    board.write("board/uart.h", header.replace("int uart_receive(int port);", "#include <receive.h>"))
    board.write("board/receive.h", "int uart_receive(int port);")
    board.describe(*libraries("STATIC"), "testkit_add_stub(hal board/uart.h WRAP OUTPUT_DIRECTORY haltest)",
                   "add_executable(app main.c)", "target_link_libraries(app driver hal_uart_stub)")
    board.build("-j", "8")
    assert board.kit.run(board.binary / "app").returncode == 99
    board.write("board/uart.h", header)
    board.build("-j", "8")
    board.kit.must(board.binary / "app")
    assert "criterion" not in board.read("gcc,debug/CMakeFiles/app.dir/link.txt").replace(str(board.root), "")
    assert not list((board.root / "haltest").glob("*.wrap"))


@pytest.mark.parametrize("option", ["-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON", "-DCMAKE_C_FLAGS=-flto=auto"])
def test_wrap_warns_of_link_time_optimisation(board, option):
    board.describe(*libraries("STATIC"), "testkit_add_stub(hal uart.h WRAP)")
    assert "'hal' is built with link-time optimisation" in printed(board.try_configure(option))
