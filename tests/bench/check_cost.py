"""A generated check run by CTest costs at most a third of an empty Criterion test run the same way."""

from collections.abc import Iterator
from functools import partial

from measure import Figure, Setting, cost_of, side_by_side
from project import Project


def empty_criterion_tests(setting: Setting, count: int) -> Project:
    """With Criterion's own main, and one CTest test each."""
    project = Project(setting.kit, setting.work / "empty")
    project.write("empty.c", "#include <criterion/criterion.h>", *(f"Test(empty, t{i}) {{}}" for i in range(count)))
    return project.describe("pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)",
                            "add_executable(empty empty.c)", "target_link_libraries(empty PkgConfig::CRITERION)",
                            *(f"add_test(NAME t{i} COMMAND empty --filter empty/t{i})" for i in range(count)))


def figures(setting: Setting) -> Iterator[Figure]:
    store = Project(setting.kit, setting.kit.root / "examples/store", setting.work / "store")
    store.configure("-DCMAKE_BUILD_TYPE=Release").build()
    # A skipped check does no work, and would flatter the figure.
    checks = [name for name, result in store.results("-L", "tier1").items() if result == "passed"]
    empty = empty_criterion_tests(setting, len(checks))
    empty.configure("-DCMAKE_BUILD_TYPE=Release").build()

    ours, floor = side_by_side([partial(cost_of, "ctest", "-R", f"^({'|'.join(checks)})$", cwd=store.binary),
                                partial(cost_of, "ctest", cwd=empty.binary)], rounds=7)
    yield Figure("a check of the store, against an empty Criterion test", ours.seconds / floor.seconds, 1 / 3,
                 f"{ours.seconds * 1000 / len(checks):.1f} ms, {floor.seconds * 1000 / len(checks):.1f} ms; "
                 f"{len(checks)} of each")
