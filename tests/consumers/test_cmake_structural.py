"""testkit_add_checks and .testkit.yaml in a CMake build. tests/tool/test_validate.py has each finding."""

import shutil

import pytest

from project import Project, printed

pytestmark = pytest.mark.plain_only

LIBRARY = "add_library(shelf shelf.c shelf.h)"
CHECKS = "testkit_add_checks()"


def check(project):
    return project.try_build("--target", "testkit-check-structural")


def mend(project, done):
    lines = (done.stdout + done.stderr).partition("run these commands and commit:\n")[2].splitlines()
    project.kit.must("bash", "-ec", "\n".join(line for line in lines if line.startswith("    ")), cwd="/")
    assert "committed-output: passed" in project.build("--target", "testkit-check-structural")


def test_the_check_fails_until_its_commands_are_run(any_generator):
    """The build tree is in the repository and not ignored, and the checks are added before the rules."""
    project, folder = any_generator, "it's <a,b> test"
    suite = f'testkit_add_suite(shelf Shelf OUTPUT_DIRECTORY "{folder}")'
    project.write("sub/CMakeLists.txt", CHECKS, "testkit_add_stub(shelf Shelf OUTPUT_DIRECTORY .)")
    project.describe(CHECKS, LIBRARY, suite, "add_subdirectory(sub)").kit.commit(project.root)
    assert printed(done := check(project)).count("is missing") == 5 and done.returncode != 0
    assert not (project.root / folder).exists()
    mend(project, done)

    project.write("shelf.h", project.read("shelf.h").replace("subject plain", "subject oak"))
    project.write("sub/shelf_stub.gen.c", project.read("sub/shelf_stub.gen.c") + "/* mine */")
    assert "oak" in printed(done := check(project)) and "-/* mine */" in printed(done) and done.returncode != 0
    assert "/* mine */" in project.read("sub/shelf_stub.gen.c")
    mend(project, done)

    project.write("sub/shelf_stub.gen.h", "/* Above the banner. */", project.read("sub/shelf_stub.gen.h"))
    mend(project, check(project))
    assert "Above the banner" in project.read("sub/shelf_stub.gen.h.orig")

    project.describe(LIBRARY, suite, CHECKS)
    assert printed(done := check(project)).count("is orphaned") == 3
    mend(project, done)
    assert not list(project.binary.rglob("shelf*.o"))


@pytest.mark.parametrize("any_generator", ["Ninja", "Unix Makefiles"], indirect=True)
def test_the_configuration_may_come_change_and_go(any_generator):
    project = any_generator
    project.write("sub/CMakeLists.txt", "testkit_add_suite(my::shelf Shelf)")
    project.describe(LIBRARY, "add_library(my::shelf ALIAS shelf)", "add_subdirectory(sub)", CHECKS,
                     "testkit_add_stub(shelf Shelf OUTPUT_DIRECTORY own)").kit.commit(project.root)
    target = ("--target", "shelf_Shelf_suite")
    project.build(*target)
    project.write(".testkit.yaml", "output:", "  directory: gen/{target}", "  comment: First notice")
    project.build(*target)
    assert "First notice" in project.read("gen/shelf/shelf_spec.gen.c")
    project.write(".testkit.yaml", project.read(".testkit.yaml").replace("First", "Second"))
    project.build(*target)
    assert "Second notice" in project.read("gen/shelf/shelf_spec.gen.c")
    mend(project, check(project))
    assert "Second notice" in project.read("own/shelf_stub.gen.c")

    project.write(".testkit.yaml", "output:", "  folder: gen")
    assert ".testkit.yaml:2:3: error: unknown key" in printed(project.try_build(*target))
    (project.root / ".testkit.yaml").unlink()
    project.build(*target)
    assert "notice" not in next(project.binary.rglob("shelf_spec.gen.c")).read_text()
    assert "'gen/shelf/shelf_spec.gen.c' is orphaned" in printed(check(project))


def test_the_configuration_around_the_build_tree_does_not_count(kit, project, tmp_path):
    other = Project(kit, tmp_path / "other")
    other.write(".testkit.yaml", "not: ours")
    Project(kit, project.root, other.binary).describe(LIBRARY, "testkit_add_suite(shelf Shelf)").build(
        "--target", "testkit-generate")


def test_the_command_line_passes_its_choices_through_the_build(kit, project):
    def validate(*words):
        return kit.run("testkit", "validate", *words, cwd=project.root)

    project.describe(LIBRARY, "testkit_add_suite(shelf Shelf OUTPUT_DIRECTORY gen)", CHECKS).kit.commit(project.root)
    project.configure()
    assert "is missing" in printed(done := validate("structural")) and done.returncode == 1
    project.write("lenient.yaml", "validate: {exclude: [gen]}")
    assert "not applicable" in printed(done := validate("--config", "lenient.yaml", "structural"))
    assert done.returncode == 0
    assert "has nothing to examine" in printed(done := validate("--config", "lenient.yaml", "committed-output"))
    assert done.returncode == 1


def test_the_command_line_says_what_a_build_without_the_checks_lacks(kit, project):
    done = kit.run("testkit", "validate", "structural", cwd=project.describe().configure().root)
    assert done.returncode == 1 and "call testkit_add_checks()" in done.stderr
    (project.root / "migrations").mkdir()
    (project.root / "migrations/002-gap.sql").write_text("CREATE TABLE t (x);\n")
    done = kit.run("testkit", "validate", "structural", cwd=project.describe(CHECKS).configure().root)
    assert done.returncode == 1 and "002-gap.sql" in done.stdout and "has no target" not in done.stderr


def test_a_build_in_the_source_tree(kit, project):
    project = Project(kit, project.root, project.root)
    project.describe(LIBRARY, "testkit_add_suite(shelf Shelf OUTPUT_DIRECTORY gen)", "testkit_add_stub(shelf Shelf)",
                     CHECKS)
    kit.commit(project.root)
    project.configure().build("--target", "testkit-generate")
    assert "orphaned" not in printed(done := check(project))
    mend(project, done)


def test_outside_a_repository_the_check_says_so(kit, project):
    project.describe(LIBRARY, "testkit_add_suite(shelf Shelf OUTPUT_DIRECTORY gen)", CHECKS).configure()
    done = kit.run("ninja", "-C", project.binary, "testkit-check-structural",
                   env={"GIT_CEILING_DIRECTORIES": str(project.root.parent)})
    assert done.returncode != 0 and "is not in a git repository" in printed(done)


def test_the_example_passes_in_a_fresh_clone(kit, tmp_path):
    origin = Project(kit, shutil.copytree(kit.root / "examples/gauge", tmp_path / "origin"), tmp_path / "first")
    origin.build("--target", "testkit-generate")
    kit.commit(origin.root)
    kit.must("git", "clone", origin.root, tmp_path / "clone")
    clone = Project(kit, tmp_path / "clone", generator="Unix Makefiles")
    assert "passed (3 generated" in clone.build("--target", "testkit-check-structural")


def test_an_argument_is_refused(project):
    assert "unknown keyword 'STRICT'" in printed(project.describe("testkit_add_checks(STRICT)").try_configure())
