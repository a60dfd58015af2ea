"""Parallel builds with several generators, in several directories, on headers that the build writes."""

import pytest

from project import printed

pytestmark = pytest.mark.plain_only


def rule(name):
    """Makes the header from its .in, and adds a line to runs.txt each time."""
    source = "${CMAKE_SOURCE_DIR}/" + name + ".in"
    return (f"add_custom_command(OUTPUT {name} DEPENDS {source} VERBATIM",
            "  COMMAND ${CMAKE_COMMAND} -E echo ran >> ${CMAKE_BINARY_DIR}/runs.txt",
            f"  COMMAND ${{CMAKE_COMMAND}} -E copy {source} {name})")


SHELF = "add_library(shelf ../shelf.c {})"
BUILT_HERE = "target_include_directories({} ${{CMAKE_CURRENT_BINARY_DIR}})"
LISTED = (*rule("shelf.h"), SHELF.format("shelf.h"), BUILT_HERE.format("shelf PUBLIC"))
BEHIND_A_TARGET = (*rule("shelf.h"), "add_custom_target(headers DEPENDS shelf.h)", "add_library(api INTERFACE)",
                   "add_dependencies(api headers)", BUILT_HERE.format("api INTERFACE"),
                   "add_library(my::api ALIAS api)", SHELF.format(""),
                   "target_link_libraries(shelf PUBLIC $<BUILD_INTERFACE:my::api>)")


@pytest.mark.parametrize("generator, library, header", [
    ("Ninja Multi-Config", LISTED, "HEADER ${CMAKE_BINARY_DIR}/lib/shelf.h"),
    ("Unix Makefiles", LISTED, ""),
    ("Ninja", BEHIND_A_TARGET, "HEADER shelf.h"),
    ("Unix Makefiles", BEHIND_A_TARGET, "HEADER shelf.h"),
], ids=["Multi-Config named", "Make listed", "Ninja behind a target", "Make behind a target"])
def test_a_header_that_another_directory_generates(project, generator, library, header):
    project.generator = generator
    project.move("shelf.h", "shelf.h.in")
    project.write("lib/CMakeLists.txt", *library)
    project.write("tests/CMakeLists.txt", f"testkit_add_stub(shelf Shelf {header})")
    project.describe("add_subdirectory(lib)", "add_subdirectory(tests)", f"testkit_add_suite(shelf Shelf {header})")
    project.build("-j", "8", "--target", "testkit-generate")
    assert project.read("build/runs.txt") == "ran\n"
    project.write("shelf.h.in", "#define SHELF_COUNTS", project.read("shelf.h.in"))
    project.build("-j", "8")
    assert project.results("-R", "^stub/Shelf/count$") == {"stub/Shelf/count": "passed"}
    project.write("shelf.h.in", project.read("shelf.h.in").replace("subject plain", "subject oak"))
    project.build("-j", "8")
    assert "suite/Shelf/oak/put/read-after-write" in project.tests()
    assert "Generating" not in project.build("-j", "8")
    assert project.read("build/runs.txt") == "ran\n" * 3


@pytest.mark.parametrize("target", ["all", "testkit-generate"])
def test_make_runs_the_rule_of_a_header_that_no_library_lists_once(project, target):
    project.generator = "Unix Makefiles"
    project.write("port.h.in", "int port_open(void);", "int port_close(void);")
    project.describe(*rule("port.h"), "add_library(port INTERFACE)", "testkit_add_stub(port port_open HEADER port.h)",
                     "testkit_add_stub(port port_close HEADER port.h)").build("-j", "8", "--target", target)
    assert project.read("build/runs.txt") == "ran\n"
    assert len(list(project.binary.rglob("port_*_stub.gen.c"))) == 2


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_regenerating_waits_for_the_headers_of_link_and_leaves_a_stubs_copies_alone(project, generator):
    project.generator = generator
    project.write("port.h.in", "int port_open(void);")
    project.write("shelf.tk.h", '#include "shelf.h"', '#include "port.h"', '#include "shelf_stub.gen.h"')
    project.write("lib/CMakeLists.txt", *rule("port.h"), "add_library(port INTERFACE port.h)",
                  BUILT_HERE.format("port INTERFACE"))
    project.describe("add_subdirectory(lib)", "add_library(shelf shelf.c shelf.h)", "testkit_add_checks()",
                     "testkit_add_stub(shelf Shelf OUTPUT_DIRECTORY gen)",
                     "testkit_add_suite(shelf Shelf HEADER shelf.tk.h LINK port shelf_Shelf_stub OUTPUT_DIRECTORY gen)")
    project.kit.commit(project.root)
    assert printed(project.try_build("-j", "8", "--target", "testkit-check-structural")).count("is missing") == 5
    assert not (project.root / "gen").exists() and not list(project.binary.rglob("*.o"))


def test_a_library_may_link_its_own_stubs(project):
    project.write("port.h", "int port_open(void);", "int port_close(void);")
    project.write("port.c", "int port_count;")
    project.describe("add_library(port STATIC port.c port.h)", "testkit_add_stub(port port_open)",
                     "testkit_add_stub(port port_close)",
                     "target_link_libraries(port PRIVATE port_port_open_stub port_port_close_stub)")
    project.build("--target", "testkit-generate")
    assert len(list(project.binary.rglob("port_*_stub.gen.c"))) == 2


def test_two_interfaces_and_two_generators_on_one_target_regenerate_only_as_needed(any_generator):
    project = any_generator
    for suffix in "ch":
        text = project.read(f"shelf.{suffix}")
        project.write(f"rack.{suffix}", text.replace("Shelf", "Rack").replace("shelf", "rack").replace("SHELF", "RACK"))
    # Neither directory that calls the functions has called find_package.
    project.write("lib/CMakeLists.txt", "find_package(Testkit REQUIRED)",
                  "add_library(both ../shelf.c ../shelf.h ../rack.c ../rack.h)")
    project.write("a/b/CMakeLists.txt", "testkit_add_suite(both Rack)", "testkit_add_stub(both Shelf)")
    project.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.25)", "project(consumer C)", "enable_testing()",
                  "add_subdirectory(lib)", "add_subdirectory(a/b)", "testkit_add_suite(both Shelf HEADER shelf.h)",
                  "testkit_add_stub(both Rack HEADER rack.h)")
    project.build("-j", "8")
    results = project.results("-R", "/put(/read-after-write)?$")
    assert list(results.values()) == ["passed"] * 4, results

    project.write("other.c", "int main(void) { return 0; }")
    project.write("CMakeLists.txt", project.read("CMakeLists.txt"), "add_executable(other other.c)",
                  "target_compile_definitions(other PRIVATE OTHER)", "target_link_options(both INTERFACE -s)")
    assert "Generating shelf" not in (log := project.build("-j", "8")) and "Generating rack" not in log
    project.write("rack.h", project.read("rack.h"), "/* A last word. */")
    log = project.build("-j", "8")
    assert "Generating rack_spec" in log and "Generating rack_stub" in log and "Generating shelf_spec" not in log
