"""The one build of Testkit by Meson that a test run makes: a subproject of consumer/, which is then installed."""

import fcntl
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest

from kit import Kit
from meson_project import ROOT, MesonProject, copy_testkit


def build_and_install(project: MesonProject) -> None:
    for example in ("store", "driver", "cmocka", "journal", "orders", "notes"):
        shutil.copytree(ROOT / "examples" / example, project.root, dirs_exist_ok=True)
    shutil.copytree(Path(__file__).parent / "consumer", project.root, dirs_exist_ok=True)
    copy_testkit(project.root / "subprojects/testkit")
    shutil.copy(ROOT / "meson/testkit.wrap", project.root / "subprojects")
    libdir = project.kit.libdir.relative_to(project.kit.prefix)
    project.setup("--force-fallback-for=testkit", "-Dtestkit:install=enabled", f"--libdir={libdir}",
                  f"--prefix={project.root / 'first-prefix'}")
    project.build()
    project.kit.must("meson", "install", "-C", project.binary)
    # No installed file may depend on where it was put.
    (project.root / "first-prefix").rename(project.root / "prefix")


@pytest.fixture
def consumer(kit: Kit, tmp_path_factory: pytest.TempPathFactory) -> Iterator[MesonProject]:
    """The built consumer, held by one test at a time across all of pytest-xdist's workers."""
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent
    project = MesonProject(kit, shared / "meson consumer")
    with open(shared / "meson.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not project.root.exists():
            build_and_install(project)
        assert (project.root / "prefix").exists(), "the shared build failed, in the first test that needed it"
        yield project


@pytest.fixture
def meson_kit(consumer: MesonProject) -> Kit:
    """The Testkit that Meson installed."""
    return Kit(consumer.root / "prefix")
