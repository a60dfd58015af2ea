"""testkit_add_builder, testkit_add_enum and testkit_add_sentinel on one target, with committed output."""

import pytest

pytestmark = pytest.mark.plain_only

TYPES = ("typedef struct { int width; } Box;", "struct lid { char colour[4]; };", "Box box_defaults(void);",
         "typedef enum { SMALL, LARGE } Size;", "enum io_error { IO_OK, IO_FULL };",
         "enum net_error { NET_OK, NET_SLOW };")


def test_committed_files_stay_apart_and_follow_the_header(project):
    project.write("types.h", *TYPES)
    project.write("defaults.c", '#include "types.h"', "Box box_defaults(void) { return (Box){.width = 7}; }")
    project.write("box_test.c", '#include "box_builder.gen.h"', "#include <testkit/criterion.h>",
                  "TK_TEST(box, defaults) { tk_equal(t, box_builder_build(box_builder_new(t))->width, 7); }")
    common = "HEADER types.h OUTPUT_DIRECTORY gen"
    project.describe("add_library(types INTERFACE)",
                     f"testkit_add_builder(types Box lid FIXTURE defaults.c {common})",
                     f"testkit_add_enum(types Size {common})",
                     f"testkit_add_sentinel(types io_error {common})",
                     f"testkit_add_sentinel(types net_error {common})",
                     "testkit_add_test(box_test SOURCES box_test.c LINK types_Box_builder)").build()
    results = project.results("-R", "^(box_test|builder)/|/distinct$")
    assert results == dict.fromkeys([
        "box_test/box/defaults", "builder/Box/copies", "builder/Box/set/width", "builder/lid/copies",
        "builder/lid/set/colour", "enum/Size/distinct", "sentinel/io_error/distinct", "sentinel/net_error/distinct"
    ], "passed")
    assert {path.name for path in (project.root / "gen").glob("*.gen*")} == {
        "box_builder.gen.c", "box_builder.gen.h", "box_builder.gen_test.c", "size_enum.gen_test.c",
        "errors.gen_test.c", "net_error_errors.gen_test.c"}
    assert "no work to do" in project.build()

    project.write("types.h", project.read("types.h").replace("int width", "int width, depth"))
    project.build("--target", "types_Box_builder_selftest")
    assert project.results("-L", "Box", "-R", "depth") == {"builder/Box/set/depth": "passed"}
