"""The terminal harness: its own tests, its screen against tmux's, and its being optional."""

import re
import shutil
import tempfile
import time
from pathlib import Path

import pytest

import term_program
from kit import Kit
from project import Project, printed


def test_the_harness_passes_its_own_tests(kit, tmp_path):
    report = kit.must(term_program.build(kit, tmp_path), "--tap").stdout
    written = sum(len(re.findall(r"^(TK_TEST|REJECTED)\(", file.read_text(), re.M))
                  for file in term_program.SOURCES.glob("*.c"))
    assert len(re.findall(r"^ok [^#\n]*$", report, re.M)) == written


@pytest.mark.plain_only
def test_tmux_sees_the_frame_that_the_example_holds_as_golden(kit, tmp_path):
    example = kit.root / "examples/picker"
    kit.must("gcc", example / "main.c", example / "picker.c", "-o", tmp_path / "picker",
             *kit.package("--cflags", "--libs", "ncursesw"))

    # A socket's path must be short.
    with tempfile.TemporaryDirectory() as folder:
        def tmux(*words, run=kit.must):
            return run("tmux", "-u", "-f", "/dev/null", "-S", Path(folder) / "socket", *words,
                       env={"LC_ALL": "C.UTF-8", "TMUX": ""}).stdout

        def await_pane(is_ready):
            deadline = time.monotonic() + 20
            while not is_ready(pane := tmux("capture-pane", "-p")):
                assert time.monotonic() < deadline, pane

        try:
            # Else ncurses draws the box in a character set that capture-pane prints as letters.
            tmux("new-session", "-d", "-x", 24, "-y", 8, "env", "NCURSES_NO_UTF8_ACS=1", tmp_path / "picker")
            await_pane(lambda pane: "1 of 4" in pane)
            tmux("send-keys", "Down", "Down")
            await_pane(lambda pane: pane == (example / "third.golden").read_text())
        finally:
            tmux("kill-server", run=kit.run)


@pytest.mark.plain_only
def test_only_the_component_needs_libvterm(kit, tmp_path):
    assert "vterm" not in " ".join(kit.package("--static", "--libs", "testkit"))
    without = Kit(shutil.copytree(kit.prefix, tmp_path / "prefix", ignore=shutil.ignore_patterns("*testkit-term*")))
    asks = ['find_package(Testkit QUIET OPTIONAL_COMPONENTS term)',
            'message(STATUS "optional: ${Testkit_FOUND} ${Testkit_term_FOUND}")',
            'find_package(Testkit COMPONENTS other)', 'find_package(Testkit REQUIRED COMPONENTS term)']

    done = Project(without, tmp_path / "unbuilt").describe(*asks).try_configure()
    assert done.returncode != 0
    for text in "optional: 1 FALSE", "has no component other", "was built without the component term":
        assert text in printed(done)

    # An empty search path hides libvterm; Criterion has been found by then.
    hide = f'set(ENV{{PKG_CONFIG_LIBDIR}} "{tmp_path}")'
    done = Project(kit, tmp_path / "missing").describe(hide, *asks).try_configure()
    assert done.returncode != 0
    assert "optional: 1 FALSE" in printed(done) and "pkg-config does not find libvterm" in printed(done)
