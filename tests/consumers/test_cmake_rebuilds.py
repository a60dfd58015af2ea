"""What regenerates a suite, and what does not."""

import pytest

from project import printed

pytestmark = pytest.mark.plain_only

LIBRARY = "add_library(shelf shelf.c shelf.h)"
SUITE = "testkit_add_suite(shelf Shelf)"
COMMITTED = "testkit_add_suite(shelf Shelf OUTPUT_DIRECTORY shelftest)"


def counts(project, **options):
    return any("/count/" in name for name in project.tests(**options))


def assert_idle(project):
    before = project.build_times()
    log = project.build()
    assert project.build_times() == before, log
    assert "no work to do" in log or project.generator == "Unix Makefiles"


def test_a_build_with_nothing_changed_does_nothing(any_generator):
    project = any_generator.describe(LIBRARY, COMMITTED)
    project.build()
    assert_idle(project)
    project.configure()
    assert_idle(project)


def test_a_change_that_alters_no_output_regenerates_once(any_generator):
    project = any_generator.describe(LIBRARY, SUITE)
    project.build()
    project.write("shelf.h", project.read("shelf.h"), "/* A last word. */")
    assert "Generating shelf_spec.gen.c" in project.build()
    assert_idle(project)
    project.write("shelf.c", project.read("shelf.c"), "/* A last word. */")
    assert "Generating" not in project.build()


def test_a_changed_or_removed_included_header_regenerates(any_generator):
    project = any_generator.describe(LIBRARY, SUITE)
    header = project.read("shelf.h")
    project.write("shelf.h", '#include "config.h"', header)
    project.write("config.h", "")
    project.build()
    assert not counts(project)
    project.write("config.h", "#define SHELF_COUNTS")
    project.build()
    assert counts(project)
    project.write("shelf.h", header)
    (project.root / "config.h").unlink()
    project.build()
    assert not counts(project)
    assert_idle(project)


@pytest.mark.parametrize("any_generator", ["Ninja", "Ninja Multi-Config", "Unix Makefiles"], indirect=True)
def test_a_changed_flag_regenerates(any_generator):
    project = any_generator.describe(LIBRARY, SUITE)
    project.build()
    project.configure("-DCMAKE_C_FLAGS=-DSHELF_COUNTS").build()
    assert counts(project)
    project.configure("-DCMAKE_C_FLAGS=").build()
    assert not counts(project)
    project.describe(LIBRARY, SUITE, "target_compile_definitions(shelf PUBLIC SHELF_COUNTS)").build()
    assert counts(project)


@pytest.mark.parametrize("line", [
    "target_compile_options(shelf PUBLIC $<$<COMPILE_LANGUAGE:C>:-funsigned-char>)",
    "target_compile_options(shelf_Shelf_suite PRIVATE -funsigned-char)",
    "add_definitions(-funsigned-char)",
])
def test_flags_from_anywhere_reach_the_scan(project, line):
    project.write("shelf.h", "#ifdef __CHAR_UNSIGNED__", "#define SHELF_COUNTS", "#endif", project.read("shelf.h"))
    opening = ("enable_language(CXX)", 'set(CMAKE_C_FLAGS "-fsigned-char")', LIBRARY, SUITE)
    project.describe(*opening).build()
    assert not counts(project)
    project.describe(*opening, line).build()
    assert counts(project)


def test_each_configuration_has_its_own_checks(project):
    project.generator = "Ninja Multi-Config"
    project.write("shelf.h", "#ifdef NDEBUG", "#define SHELF_COUNTS", "#endif", project.read("shelf.h"))
    project.describe(LIBRARY, SUITE).build()
    assert list(project.tests(configuration="Release")) == ["shelf_Shelf_suite/not-built"]
    project.build(configuration="Release")
    assert counts(project, configuration="release") and not counts(project)
    assert_idle(project)


def test_a_mistake_in_the_header_fails_every_build_until_it_is_mended(any_generator):
    project = any_generator.describe(LIBRARY, SUITE)
    header = project.read("shelf.h")
    project.build()
    project.write("shelf.h", header.replace("op put", "op ptu"))
    for _ in range(2):
        done = project.try_build()
        assert done.returncode != 0 and "shelf.h:12:" in printed(done)
    project.write("shelf.h", header)
    project.assert_passes()


def test_committed_output_follows_the_header_and_survives_clean(any_generator):
    project = any_generator.describe(LIBRARY, COMMITTED)
    project.build()
    first = project.read("shelftest/shelf_spec.gen.c")
    project.write("shelf.h", project.read("shelf.h").replace("subject plain", "subject wooden"))
    project.build()
    project.build("--target", "clean")
    assert "wooden" in project.read("shelftest/shelf_spec.gen.c") and "wooden" not in first
    assert sorted(file.name for file in (project.root / "shelftest").iterdir()) == [
        "shelf_spec.gen.c", "shelf_spec.gen.h"]
    project.assert_passes()


def test_testkit_generate_restores_output_and_compiles_nothing(any_generator):
    project = any_generator.describe(LIBRARY, COMMITTED)
    project.build("--target", "testkit-generate")
    source = project.read("shelftest/shelf_spec.gen.c")
    project.write("shelftest/shelf_spec.gen.c", source, "/* edited */")
    (project.root / "shelftest/shelf_spec.gen.h").unlink()
    project.build("--target", "testkit-generate")
    assert project.read("shelftest/shelf_spec.gen.c") == source
    assert (project.root / "shelftest/shelf_spec.gen.h").exists()
    assert not list(project.binary.rglob("*.o"))
    assert str(project.root) not in source


def test_testkit_generate_exists_without_a_generator(project):
    project.describe().build("--target", "testkit-generate")


def test_committed_output_never_replaces_a_file_written_by_hand(project):
    project.write("shelftest/shelf_spec.gen.h", "/* mine */")
    done = project.describe(LIBRARY, COMMITTED).try_build()
    assert done.returncode != 0 and "testkit did not generate" in printed(done)
    assert project.read("shelftest/shelf_spec.gen.h") == "/* mine */\n"
    assert not (project.root / "shelftest/shelf_spec.gen.c").exists()
