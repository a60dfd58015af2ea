"""The validator `portable`."""

import shutil
from pathlib import Path

import pytest

from folder import Folder


def project(kit, root, target, code):
    return Folder(kit, root, {
        ".testkit.yaml": f"validate:\n  layers:\n    - {{name: core, paths: [core], portable: [{target}]}}\n",
        "core/a.c": code, "core/a_test.c": "#include <stdio.h>\n", "host/b.c": "#include <unistd.h>\n"})


def test_portable_layer_passes(kit, tmp_path):
    code = "#include <limits.h>\n#include <stdint.h>\nuint32_t twice(uint32_t n) { int unused; return 2 * n; }\n"
    folder = project(kit, tmp_path, "", code)
    shutil.copy(Path(__file__).parent / "settings/portable.yaml", tmp_path / ".testkit.yaml")
    assert "passed (1 files of portable layers)" in folder.passes("portable")


@pytest.mark.parametrize("target, code, finding", [
    ("freestanding", "\n#include <stdio.h>\n", "core/a.c:2:10: error: for freestanding: 'stdio.h' file not found"),
    ("wasm32", '_Static_assert(sizeof(long) == 8, "wide");', "core/a.c:1:1: error: for wasm32: static"),
    ("wasm32", "int f(void) { return getpid(); }", "getpid"),
    ("abacus", "int a;", "does not know the target 'abacus'"),
])
def test_fault_is_named(kit, tmp_path, target, code, finding):
    assert finding in project(kit, tmp_path, target, code).fails("portable")
