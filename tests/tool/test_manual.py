"""The manual page as `man` shows it, and the completion as bash runs it."""

import re

import pytest

pytestmark = pytest.mark.bulk

# What bash does on a tab: it splits at `=` too, and passes the current and the previous word.
COMPLETE = """
source <(testkit help --completion)
COMP_WORDS=(testkit "$@") COMP_CWORD=$#
read -r _ _ function _ < <(complete -p testkit)
"$function" testkit "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
printf '%s\\n' "${COMPREPLY[@]}"
"""


def offered(folder, *words):
    done = folder.kit.must("bash", "-uc", COMPLETE, "-", *words, cwd=folder.path)
    assert done.stderr == ""
    return set(done.stdout.splitlines()) - {""}


def commands(folder):
    return re.findall(r"^  ([\w-]+) ", folder.accepts("--help"), re.M)


def options(folder, command):
    lines = re.findall(r"^  (?:(-\w),|   ) (--[\w-]+)", folder.accepts(command, "--help"), re.M)
    return {spelling for line in lines for spelling in line if spelling}


def test_manual_renders_without_warnings_and_says_what_help_says(folder):
    page = folder.write("testkit.1", folder.accepts("help", "--man"))
    done = folder.kit.must("man", "--warnings=w", "-l", page, env={"MANWIDTH": "80", "LC_ALL": "C.UTF-8"})
    assert done.stderr == ""
    shown = "".join(done.stdout.split())
    expected = re.findall(r"^\S.*", folder.accepts("help", "directives"), re.M) + [".testkit.yaml"]
    for command in commands(folder):
        expected += [folder.accepts(command, "--help").splitlines()[0].removeprefix("usage: "),
                     *options(folder, command)]
    assert [text for text in expected if "".join(text.split()) not in shown] == []


def test_completion_offers_every_command_and_its_own_options(folder):
    assert offered(folder, "") == set(commands(folder))
    for command in commands(folder):
        assert offered(folder, command, "-") == options(folder, command)


@pytest.mark.parametrize("words, expected", [
    (["su"], {"suite"}),
    (["--v"], {"--version"}),
    (["help", "concurrent"], {"concurrent", "concurrent-readers"}),
    (["help", "dir"], {"directives"}),
    (["scaffold", "s"], {"stub", "suite"}),
    (["scaffold", "stub", "st"], {"store.h", "st age"}),
    (["suite", "st"], {"store.h", "st age"}),
    (["suite", "-o", "sto"], {"store.h"}),
    (["suite", "-p", "st"], {"st age"}),
    (["suite", "--build-dir", "=", "st"], {"st age"}),
    (["suite", "store.h", "--", "--"], set()),
])
def test_completion(folder, words, expected):
    (folder.path / "st age").mkdir()
    assert offered(folder, *words) == expected


def test_help_takes_one_thing_to_print(folder):
    assert "one topic" in folder.refuses("help", "--man", "suite", status=2)
