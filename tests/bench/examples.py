"""Each example's tier 1 runs in seconds: in no more time than 100 empty Criterion tests take."""

import shutil
from collections.abc import Iterator
from functools import partial

from check_cost import empty_criterion_tests
from measure import Figure, Setting, cost_of, side_by_side
from project import Project

BASELINE_TESTS = 100


def figures(setting: Setting) -> Iterator[Figure]:
    # In a copy, since an example may keep its output in the source tree.
    examples = shutil.copytree(setting.kit.root / "examples", setting.work / "examples")
    projects = [Project(setting.kit, file.parent) for file in sorted(examples.glob("*/CMakeLists.txt"))
                if "testkit_add_suite" in file.read_text()]
    empty = empty_criterion_tests(setting, BASELINE_TESTS)
    for project in (empty, *projects):
        project.configure("-DCMAKE_BUILD_TYPE=Release").build()

    floor, *costs = side_by_side([partial(cost_of, "ctest", cwd=empty.binary),
                                  *(partial(cost_of, "ctest", "-L", "tier1", "--no-tests=error", cwd=project.binary)
                                    for project in projects)], rounds=5)
    for project, cost in zip(projects, costs):
        ran = list(project.results("-L", "tier1").values()).count("passed")
        yield Figure(f"{project.root.name}, against {BASELINE_TESTS} empty Criterion tests",
                     cost.seconds / floor.seconds, 1, f"{cost.seconds:.2f} s, {floor.seconds:.2f} s; {ran} checks ran")
