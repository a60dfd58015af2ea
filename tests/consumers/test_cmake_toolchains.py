"""No optimisation or instrumentation of the project's loses a check, a self-test or a hand-written test."""

import pytest

from everything import LIBRARIES, TESTS, add_sources, assert_nothing_lost

pytestmark = pytest.mark.plain_only

SHRINKING = ("set(CMAKE_UNITY_BUILD ON)", "set(CMAKE_C_VISIBILITY_PRESET hidden)",
             "add_compile_options(-O2 -ffunction-sections -fdata-sections)", "add_link_options(LINKER:--gc-sections)")
LTO = ("add_compile_options(-flto)", "add_link_options(-flto)")


def everywhere(flags):
    return (f"add_compile_options({flags})", f"add_link_options({flags})")


@pytest.mark.parametrize("compiler, settings", [
    ("gcc", (*SHRINKING, "set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)")),
    ("clang", (*SHRINKING, *LTO, "add_link_options(-fuse-ld=lld)")),
    ("gcc", everywhere("-fsanitize=address,undefined -fno-sanitize-recover=all --coverage")),
    ("clang", everywhere("-fsanitize=thread -fprofile-instr-generate -fcoverage-mapping")),
], ids=["gcc LTO", "clang LTO lld", "gcc ASan gcov", "clang TSan profile"])
def test_no_test_is_lost(project, usual_results, compiler, settings):
    add_sources(project).describe(*settings, *LIBRARIES, *TESTS).configure(f"-DCMAKE_C_COMPILER={compiler}").build()
    assert_nothing_lost(project, usual_results)
