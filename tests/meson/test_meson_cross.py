"""Cross-compiling for aarch64, which has no Criterion here, and running under qemu."""

import platform
import shutil

import pytest

from meson_project import ROOT, MesonProject

pytestmark = [pytest.mark.plain_only,
              pytest.mark.skipif(platform.machine() == "aarch64", reason="the target must differ from the host")]

CROSS = f"--cross-file={ROOT}/examples/cross/aarch64.ini"


@pytest.mark.thorough
def test_an_installed_runtime_for_the_target_and_the_hosts_tool(kit, tmp_path):
    prefix = tmp_path / "target"
    runtime = MesonProject(kit, ROOT, tmp_path / "runtime").setup(CROSS, f"--prefix={prefix}", "--libdir=lib")
    kit.must("meson", "install", "-C", runtime.binary)
    assert not (prefix / "bin").exists()

    project = MesonProject(kit, shutil.copytree(ROOT / "examples/driver", tmp_path / "driver"))
    with open(project.root / "hal.h", "a") as header:
        header.write("#ifdef __aarch64__\nint hal_arm(void);\n#endif\n")
    project.setup(CROSS, f"--pkg-config-path={prefix}/lib/pkgconfig").build("hal_stub_selftest")
    assert "stub/hal/hal_arm" in project.passed("--no-rebuild", "--suite", "selftest")
