"""The declaration is found wherever a target keeps its headers, and the generated code can include it."""

import pytest

from project import printed

pytestmark = pytest.mark.plain_only

SUITE = "testkit_add_suite(shelf Shelf)"
# Tells the library's own source where the header went, without the target's include directories.
HIDDEN = ("add_library(shelf shelf.c)",
          'set_source_files_properties(shelf.c PROPERTIES INCLUDE_DIRECTORIES "${CMAKE_SOURCE_DIR}/api/deep")')

PLACES = {
    "file set": "target_sources(shelf PUBLIC FILE_SET HEADERS BASE_DIRS api FILES api/deep/shelf.h)",
    "private file set": "target_sources(shelf PRIVATE FILE_SET own TYPE HEADERS FILES api/deep/shelf.h)",
    "public header": "set_target_properties(shelf PROPERTIES PUBLIC_HEADER api/deep/shelf.h)",
    "source": "target_sources(shelf PRIVATE api/deep/shelf.h)",
    "conditional source": 'target_sources(shelf PRIVATE "$<1:api/deep/shelf.h>" "$<0:api/gone.h;api/lost.h>")',
    "public directory": 'target_include_directories(shelf PUBLIC "$<BUILD_INTERFACE:${CMAKE_SOURCE_DIR}/api>" '
                        "$<INSTALL_INTERFACE:include>)",
    "private directory": "target_include_directories(shelf PRIVATE api)",
}


@pytest.mark.parametrize("place", PLACES)
def test_a_header_is_found_in_each_place_even_when_added_after_the_call(project, place):
    project.move("shelf.h", "api/deep/shelf.h")
    project.describe(*HIDDEN, SUITE, PLACES[place]).assert_passes()


@pytest.mark.parametrize("lines, program", [
    (["add_library(shelf SHARED shelf.c shelf.h)", SUITE], "shelf_Shelf_suite"),
    (["add_library(shelf OBJECT shelf.c shelf.h)", SUITE], "shelf_Shelf_suite"),
    (["add_library(shelf INTERFACE)", "target_sources(shelf INTERFACE shelf.c shelf.h)", SUITE], "shelf_Shelf_suite"),
    (["add_library(shelf shelf.c shelf.h)", "add_library(my::alias ALIAS shelf)",
      "testkit_add_suite(my::alias Shelf)"], "shelf_Shelf_suite"),
    (["add_library(code shelf.c)", "add_library(Their::shelf INTERFACE IMPORTED)",
      'target_include_directories(Their::shelf INTERFACE "${CMAKE_SOURCE_DIR}")',
      "testkit_add_suite(Their::shelf Shelf LINK code)"], "Their_shelf_Shelf_suite"),
], ids=["shared", "object", "interface", "alias", "imported"])
def test_each_kind_of_library(project, lines, program):
    project.describe(*lines).assert_passes()
    assert (project.binary / program).exists()


def test_the_call_may_be_in_another_directory(any_generator):
    project = any_generator
    project.move("shelf.h", "lib, v2/shelf.h")
    project.move("shelf.c", "lib, v2/shelf.c")
    project.write("lib, v2/CMakeLists.txt", "add_library(shelf shelf.c shelf.h)")
    project.write("tests/CMakeLists.txt", SUITE)
    project.describe('add_subdirectory("lib, v2")', "add_subdirectory(tests)").assert_passes()


def test_an_earlier_place_wins(project):
    project.write("old/shelf.h", project.read("shelf.h").replace("subject plain", "subject old"))
    project.describe("add_library(shelf shelf.c shelf.h)", "target_include_directories(shelf PRIVATE old)", SUITE)
    project.build()
    assert any("/plain/" in name for name in project.tests())
    assert not any("/old/" in name for name in project.tests())


def test_headers_of_one_name_are_told_apart(project):
    project.move("shelf.h", "b/shelf.h")
    project.move("shelf.c", "b/shelf.c")
    project.write("a/shelf.h", "int something_else(void);")
    project.describe("add_library(shelf b/shelf.c a/shelf.h b/shelf.h)", SUITE).assert_passes()


def test_a_listed_header_does_not_hide_a_system_header(project):
    project.write("stddef.h", "#error this is not the standard header")
    project.describe("add_library(shelf shelf.c shelf.h stddef.h)", SUITE).assert_passes()


def test_not_found_says_where_it_looked(project):
    project.write("api/other.h", "int other(void);")
    project.describe("add_library(shelf shelf.c shelf.h)", "target_include_directories(shelf PRIVATE api)",
                     "testkit_add_suite(shelf Cupboard)")
    done = project.try_build()
    error = printed(done).partition("error:")[2]
    assert done.returncode != 0
    assert "Cupboard" in error and "shelf.h" in error and "/api" in error


def test_the_directories_of_a_linked_library_are_not_searched(project):
    project.write("api/other.h", "int other(void);")
    project.describe("add_library(shelf shelf.c)", 'target_include_directories(shelf PUBLIC "${CMAKE_SOURCE_DIR}")',
                     "add_library(user INTERFACE)", "target_include_directories(user INTERFACE api)",
                     "target_link_libraries(user INTERFACE shelf)", "testkit_add_suite(user Shelf)")
    done = project.try_build()
    assert done.returncode != 0 and "/api" in printed(done).partition("error:")[2]


def test_found_twice_names_both_and_header_chooses(project):
    project.write("copy.h", project.read("shelf.h"))
    library = "add_library(shelf shelf.c shelf.h copy.h)"
    done = project.describe(library, SUITE).try_build()
    error = printed(done).partition("error:")[2]
    assert done.returncode != 0
    assert "shelf.h" in error and "copy.h" in error
    project.describe(library, "testkit_add_suite(shelf Shelf HEADER copy.h)").assert_passes()


@pytest.mark.parametrize("headers", ["api/deep/shelf.h", "other.h api/deep/shelf.h"])
def test_header_names_files_that_the_target_does_not(project, headers):
    project.move("shelf.h", "api/deep/shelf.h")
    project.write("other.h", "int other(void);")
    project.describe(*HIDDEN, f"testkit_add_suite(shelf Shelf HEADER {headers})").assert_passes()


@pytest.mark.parametrize("headers", ["deep/shelf.h", "other.h deep/shelf.h"])
def test_header_may_be_one_that_only_the_include_path_has(project, headers):
    project.move("shelf.h", "api/deep/shelf.h")
    project.write("other.h", "int other(void);")
    project.describe(*HIDDEN, "target_include_directories(shelf SYSTEM INTERFACE api)",
                     f"testkit_add_suite(shelf Shelf HEADER {headers})").assert_passes()


def test_a_missing_header_is_named(project):
    done = project.describe("add_library(shelf shelf.c)", "testkit_add_suite(shelf Shelf HEADER gone.h)").try_build()
    assert done.returncode != 0 and "gone.h" in printed(done).partition("error:")[2]


def test_several_names_share_one_program(project):
    project.write("rack.h", project.read("shelf.h").replace("Shelf", "Rack").replace("shelf", "rack")
                  .replace("SHELF_H", "RACK_H"))
    project.write("rack.c", project.read("shelf.c").replace("Shelf", "Rack").replace("shelf", "rack"))
    project.write("both.h", project.read("shelf.h"), project.read("rack.h"))
    project.describe("add_library(shelf shelf.c rack.c both.h)", "testkit_add_suite(shelf Shelf Rack)").assert_passes()
    assert {name.split("/")[1] for name in project.tests()} == {"Shelf", "Rack"}
    assert [file.name for file in project.binary.rglob("*.gen.c")] == ["shelf_spec.gen.c"]


def test_header_may_be_made_by_the_build(any_generator):
    project = any_generator
    project.move("shelf.h", "shelf.h.in")
    project.describe("add_custom_command(OUTPUT shelf.h DEPENDS shelf.h.in VERBATIM",
                     "                   COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_SOURCE_DIR}/shelf.h.in shelf.h)",
                     "add_library(shelf shelf.c shelf.h)",
                     'target_include_directories(shelf PRIVATE "${CMAKE_BINARY_DIR}")',
                     "testkit_add_suite(shelf Shelf HEADER shelf.h)").assert_passes()
