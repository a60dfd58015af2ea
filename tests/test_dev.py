"""./dev installs what a command lacks and nothing else. The package tools here are stand-ins that only report."""

import shutil

import pytest

pytestmark = pytest.mark.plain_only


@pytest.fixture
def machine(kit, tmp_path):
    """Runs `./dev demo` with only the given scripts and the shell's basics on the PATH, up to its first build."""
    def run(scripts):
        for basic in ("bash", "cat", "dirname", "env", "realpath"):
            (tmp_path / basic).symlink_to(shutil.which(basic))
        for name, body in {"cmake": "echo building; exit 1", "id": "echo 0", **scripts}.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
            (tmp_path / name).chmod(0o755)
        done = kit.run(kit.root / "dev", "demo", env={"PATH": str(tmp_path), "TESTKIT_BUILD_DIR": str(tmp_path)})
        assert done.returncode != 0
        return done.stdout + done.stderr
    return run


def debian(missing):
    return {"dpkg-query": f'case "$4" in {missing}) echo "un ";; *) echo "ii ";; esac', "apt-get": 'echo "apt-get $*"'}


def test_only_the_demos_missing_packages_are_named_and_installed(machine):
    output = machine(debian("cmake|libcriterion-dev|valgrind"))
    assert "Installing cmake libcriterion-dev\n" in output
    assert "apt-get install -qq --no-install-recommends cmake libcriterion-dev\n" in output
    assert "building" in output


def test_nothing_is_installed_when_nothing_is_missing(machine):
    output = machine(debian("none"))
    assert "apt-get" not in output and "building" in output


def test_a_user_goes_through_sudo(machine):
    output = machine({**debian("cmake"), "id": "echo 1000", "sudo": 'echo "sudo $*"'})
    assert "sudo env DEBIAN_FRONTEND=noninteractive apt-get install" in output


def test_a_user_without_sudo_is_told_what_to_run(machine):
    output = machine({**debian("cmake"), "id": "echo 1000"})
    assert "as root, run: apt-get install cmake" in output and "building" not in output


def test_elsewhere_the_packages_are_listed(machine):
    output = machine({})
    assert "libclang-dev" in output and "building" in output


def test_an_unknown_command_is_wrong_usage(kit):
    done = kit.run(kit.root / "dev", "tset")
    assert done.returncode == 2 and "usage:" in done.stderr
