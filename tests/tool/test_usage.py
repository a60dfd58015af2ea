"""Help, the version, and wrong command lines."""

import re

import pytest


def test_every_command_has_help_and_every_option_is_in_the_manual(folder):
    manual = (folder.kit.root / "docs/command-line.md").read_text()
    commands = re.findall(r"^  (\w+) ", folder.accepts("--help"), re.M)
    assert {"suite", "explain", "help"} <= set(commands)
    for command in commands:
        text = folder.accepts(command, "--help")
        assert text.startswith(f"usage: testkit {command} ")
        assert text == folder.accepts("help", command)
        assert [word for word in [f"testkit {command}", *re.findall(r"--\w[\w-]*", text)] if word not in manual] == []


def test_version(folder):
    assert folder.accepts("--version") == f"testkit {folder.kit.package('--modversion', 'testkit')[0]}\n"


def test_help_on_a_directive_lists_its_choices(folder):
    assert "next-call next-write self" in folder.accepts("help", "borrowed")


@pytest.mark.parametrize("line, cause", [
    ("", "a command is missing"),
    ("suiet", "the nearest is 'suite'"),
    ("--version x", "unexpected 'x'"),
    ("suite", "HEADER is missing"),
    ("suite --search list", "--search needs a NAME"),
    ("suite store.h -o", "'-o' lacks its value"),
    ("suite store.h --output=", "lacks its value"),
    ("suite store.h --check=yes", "'--check' takes no value"),
    ("suite store.h --dep x", "unknown option '--dep'"),
    ("suite store.h --out a.c", "unknown option '--out'"),
    ("suite store.h --chekc", "the nearest is '--check'"),  # codespell:ignore
    ("suite store.h -Iinclude", "compiler flags go after '--'"),
    ("suite store.h -o a.c -o b.c", "given twice"),
    ("suite store.h -o a.txt", "must end in .c"),
    ("suite store.h --name a/b", "cannot hold '/'"),
    ("suite store.h --depfile-target x", "needs --depfile"),
    ("suite store.h -- Store", "not a compiler flag"),
    ("explain store.h --check", "unknown option '--check'"),
    ("help atomik", "the nearest is 'atomic'"),
])
def test_wrong_usage(folder, line, cause):
    assert cause in folder.refuses(*line.split(), status=2)
