"""CMake builds a second, instrumented copy of a library, as the library itself is built."""

import pytest

from project import Project

RACE = """#include "generated.h"
#include "tally.h"
#include <math.h>
#if !defined(OF_TARGET) || !defined(OF_DIRECTORY) || !defined(OF_FILE) || !defined(OF_FLAGS) || !defined(LATE)
#error a definition is missing
#endif
volatile double total;
void tally_add(void) { total = total + cbrt(step()); }
double tally_total(void) { return total; }"""

TEST = """#include "tally.h"
#include <assert.h>
#include <pthread.h>
#include <testkit/criterion.h>
#include <testkit/sim.h>
static void *add(void *unused) { tally_add(); return unused; }
static void body(void *unused) {
    pthread_t thread;
    pthread_create(&thread, NULL, add, unused);
    tally_add();
    pthread_join(thread, NULL);
    assert(tally_total() == PASSED_ON);
}
TK_TEST(tally, adds) { tk_explore(t, body, .runs = 100); }"""


@pytest.mark.plain_only
@pytest.mark.parametrize("kind", ["STATIC", "SHARED", "OBJECT"])
def test_only_the_copy_shows_a_race_on_memory(kit, tmp_path, kind):
    project = Project(kit, tmp_path / "a project")
    project.write("lib/src/tally.c", RACE)
    project.write("lib/include/tally.h", "void tally_add(void);", "double tally_total(void);")
    project.write("lib/step.in", "int step(void) { return 1; }")
    project.write("lib/CMakeLists.txt",
                  'string(APPEND CMAKE_C_FLAGS " -DOF_FLAGS")',
                  "add_compile_definitions(OF_DIRECTORY)",
                  'file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/generated.h" "int step(void);")',
                  'add_custom_command(OUTPUT step.c COMMAND cp "${CMAKE_CURRENT_SOURCE_DIR}/step.in" step.c VERBATIM)',
                  f"add_library(tally {kind} src/tally.c step.c)",
                  "add_library(my::tally ALIAS tally)",
                  'target_include_directories(tally PUBLIC include PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")',
                  "target_compile_definitions(tally PRIVATE OF_TARGET INTERFACE PASSED_ON=2)",
                  "target_link_libraries(tally PRIVATE m)",
                  "set_source_files_properties(src/tally.c PROPERTIES COMPILE_DEFINITIONS OF_FILE)")
    project.write("test.c", TEST)
    project.describe("add_subdirectory(lib)",
                     "testkit_add_test(plain SOURCES test.c LINK tally)",
                     "testkit_add_test(copied SOURCES test.c INSTRUMENT my::tally)",
                     "target_compile_definitions(tally PRIVATE LATE)").build()
    assert project.results() == {"plain/tally/adds": "passed", "copied/tally/adds": "failed"}
    assert "tally_total() == PASSED_ON" in project.ctest("--output-on-failure", "-R", "copied").stdout


def test_a_sanitized_library_is_not_instrumented_again(kit, tmp_path):
    project = Project(kit, tmp_path)
    project.write("one.c", "int one(void) { return 1; }")
    project.write("test.c", "int one(void);")
    project.describe("add_library(one one.c)", "target_compile_options(one PRIVATE -fsanitize=undefined,address)",
                     "testkit_add_test(copied SOURCES test.c INSTRUMENT one)").build("--target", "one_instrumented")
    symbols = kit.must("nm", project.binary / "libone_instrumented.a").stdout
    assert "__asan" in symbols and "__tsan" not in symbols
