"""The .deb and the .tar.gz, unpacked away from the checkout."""

import re
import shutil

import pytest

from kit import Kit
from project import Project

pytestmark = pytest.mark.plain_only


def pack(kit, generator, folder):
    """`./dev` installs into a folder of the build that it made."""
    settings = kit.prefix.parent / "CPackConfig.cmake"
    if not settings.exists():
        pytest.skip("the prefix is not inside Testkit's CMake build")
    offered = re.search(r"set\(CPACK_GENERATOR (.*)", settings.read_text())[1]
    if generator == "DEB" and b"\0/usr/lib/llvm-" not in (kit.prefix / "bin/testkit").read_bytes():
        assert generator not in offered
        pytest.skip("libclang is not from a Debian package")
    assert generator in offered
    kit.must("cpack", "--config", settings, "-G", generator, "-B", folder)
    shutil.rmtree(folder / "_CPack_Packages")
    [package] = folder.iterdir()
    return package


def assert_serves(prefix, project):
    kit = Kit(prefix)
    assert (prefix / "share/man/man1/testkit.1").read_text() == kit.must("testkit", "help", "--man").stdout
    completion = prefix / "share/bash-completion/completions/testkit"
    assert completion.read_text() == kit.must("testkit", "help", "--completion").stdout
    assert (prefix / "share/doc/testkit/copyright").read_text() == (kit.root / "LICENSE").read_text()
    project = Project(kit, project.root)
    project.describe("add_library(shelf shelf.c shelf.h)", "testkit_add_suite(shelf Shelf)")
    project.assert_passes()
    assert str(prefix) in project.read("build/compile_commands.json")
    assert project.ctest("-L", "tier1", env={"SHELF_FAULT": "forgets"}).returncode != 0


def test_deb(kit, project, tmp_path):
    package = pack(kit, "DEB", tmp_path / "packages")
    depends = kit.must("dpkg-deb", "--field", package, "Depends").stdout.strip()
    for name in ("libcriterion-dev", "pkg-config", "libglib2.0-0", "libcyaml", "libclang1-", "libclang-common-"):
        assert name in depends
    (tmp_path / "control").write_text(f"Source: user\nBuild-Depends: {depends}\n")
    kit.must("dpkg-checkbuilddeps", "-I", tmp_path / "control")
    kit.must("dpkg-deb", "-x", package, tmp_path / "root")
    assert_serves(tmp_path / "root/usr", project)


def test_tarball(kit, project, tmp_path):
    shutil.unpack_archive(pack(kit, "TGZ", tmp_path / "packages"), tmp_path / "opt")
    [prefix] = (tmp_path / "opt").iterdir()
    assert_serves(prefix, project)
