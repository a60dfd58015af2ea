"""Each check passes a correct program, and rejects a planted fault for its reason."""

import re
import shutil
from itertools import combinations
from pathlib import Path

import pytest

HERE = Path(__file__).parent
USUAL = ("help", "unknown-option", "missing-argument", "pairs")
CHECKS = ["unknown-option", "pairs", *(f"{command}/{check}" for command in ("tally", "classic", "convert")
                                       for check in USUAL),
          "wide/unknown-option", "wide/pairs", "serve/unknown-option", "serve/pairs", "report/pairs",
          "report/golden/all"]


@pytest.fixture(scope="module")
def subject(kit, checks_of, tmp_path_factory):
    program = tmp_path_factory.mktemp("a program") / "subject"
    kit.must("gcc", "-D_GNU_SOURCE", "-pthread", HERE / "subject.c", "-o", program)
    return checks_of(program, [HERE / "subject.c"], [])


def test_commands_that_must_never_run_have_no_check(subject):
    assert sorted(subject.names()) == sorted(CHECKS)


@pytest.mark.parametrize("check", [pytest.param(check, marks=[] if "tally" in check else [pytest.mark.bulk])
                                   for check in CHECKS if check != "wide/pairs"])
def test_correct_program_passes_and_leaves_nothing(subject, tmp_path, check):
    subject.expect(0, check, TMPDIR=str(tmp_path))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.bulk
@pytest.mark.parametrize("fault, check, report", [
    ("help-silent", "tally/help", "`subject tally --help` prints no help"),
    ("help-refused", "tally/help", "exits with 1, and prints no help\n    stderr: no"),
    ("unknown-accepted", "tally/unknown-option", "exits with 0 despite an unknown option"),
    ("unknown-ignored", "classic/unknown-option", "./input` exits with 0 despite an unknown option"),
    ("quiet", "tally/unknown-option", "refuses an unknown option without a word on standard error"),
    ("quiet", "tally/missing-argument", "refuses a missing argument without a word on standard error"),
    ("missing-accepted", "tally/missing-argument", "`subject tally --label` exits with 0"),
    ("usage-status", "convert/unknown-option", "exits with 3, which 'exits usage=' lacks"),
    ("pair-crashes", "tally/pairs", "`subject tally -r --sum` crashed with signal 6"),
    ("global-pair-crashes", "tally/pairs", "`subject -v tally --sum` crashed"),
    ("optional-crashes", "tally/pairs", "`subject tally --colour` crashed with signal 11"),
    ("operand-crashes", "classic/pairs", "`subject classic -a ./input` crashed"),
    ("value-crashes", "convert/pairs", "'--deep=1'` crashed"),
    ("odd-status", "convert/pairs", "`subject convert --format xml '--deep=1'` exits with 9"),
    ("grouped-pair-crashes", "wide/pairs", "`subject wide -a -f` crashed"),
    ("spins", "serve/pairs", "`subject serve -f` hangs: it was still computing after 200 ms"),
    ("thread-spins", "serve/pairs", "`subject serve -f` hangs: it was still computing"),
    ("child-spins", "serve/pairs", "`subject serve -f` hangs: it was still computing"),
    ("pair-waits", "serve/pairs", "`subject serve -f -a` hangs: it was still waiting"),
    ("reworded", "report/golden/all", "took <duration>!"),
    ("golden-status", "report/golden/all", "exits with 0, not 3"),
])
def test_fault_is_rejected_for_its_reason(subject, fault, check, report):
    assert report in subject.expect(1, check, FAULT=fault)


@pytest.mark.bulk
@pytest.mark.parametrize("fault, check, reason", [
    ("waits", "serve/pairs", "add 'never -f'"),
    ("floods", "serve/pairs", "add 'never -f'"),
    ("needs-both", "serve/pairs", "`subject serve -f -a` does not end, and fails with fewer options"),
    ("no-commands", "tally/unknown-option", "treats 'tally' like any other word"),
    ("always-fails", "classic/unknown-option", "add 'operands' or 'required'"),
])
def test_what_may_be_meant_is_skipped_with_the_directive_to_add(subject, fault, check, reason):
    assert reason in subject.expect(77, check, FAULT=fault)


@pytest.mark.bulk
def test_every_pair_meets_in_a_run_that_is_not_refused(subject, tmp_path):
    subject.expect(0, "wide/pairs", LOG=str(tmp_path / "log"))
    runs = [set(line.partition("wide")[2].split()) for line in (tmp_path / "log").read_text().splitlines()]
    met = {pair for run in runs if not {"-z", "-D"} <= run for pair in combinations(sorted(run), 2)}
    pairs = set(combinations(sorted(f"-{letter}" for letter in "abcdefgijklmnopqrstuvwxyzABCD"), 2))
    assert pairs - met == {("-D", "-z")} and len(runs) < len(pairs)


def test_a_child_that_holds_the_pipes_is_no_hang_and_is_ended(kit, subject, tmp_path):
    subject.expect(0, "serve/unknown-option", FAULT="leaves-child", LOG=str(tmp_path / "log"))
    kit.must("flock", tmp_path / "log", "true", timeout=60)


@pytest.mark.parametrize("fault, check, status, output", [
    ("value-crashes", "convert/pairs", 134, ""), ("reworded", "report/golden/all", 3, "[a  b][a,b][$HOME]\nit's\n")])
def test_the_printed_command_repeats_the_run(kit, subject, tmp_path, fault, check, status, output):
    [command] = re.findall(r"to see it: (.*)", subject.expect(1, check, FAULT=fault))
    done = kit.run("sh", "-c", f"ulimit -c 0; {command}; exit $?", env={"FAULT": fault, "TMPDIR": str(tmp_path)})
    assert done.returncode == status and done.stdout.startswith(output)
    assert "XDG_CONFIG_HOME=$PWD" in command


def test_goldens_are_written_only_on_request(subject, tmp_path):
    assert "TESTKIT_UPDATE=1" in subject.expect(1, "report/golden/all", TESTKIT_GOLDENS=str(tmp_path))
    assert list(tmp_path.iterdir()) == []
    subject.expect(0, "report/golden/all", TESTKIT_GOLDENS=str(tmp_path), TESTKIT_UPDATE="1")
    assert (tmp_path / "subject/report/all.stderr").read_text() == "subject: pid N took <duration>\n"


@pytest.mark.parametrize("program, cause", [("", "set TESTKIT_PROGRAM"), ("absent", "No such file")])
def test_a_program_that_does_not_start_is_no_refusal(subject, program, cause):
    assert cause in subject.expect(1, "unknown-option", TESTKIT_PROGRAM=program)


@pytest.mark.plain_only
def test_glib_program(kit, checks_of, tmp_path):
    kit.must("gcc", HERE / "glib_subject.c", "-o", tmp_path / "greet", *kit.package("--cflags", "--libs", "glib-2.0"))
    greet = checks_of(tmp_path / "greet", [HERE / "glib_subject.c"], kit.package("--cflags", "glib-2.0"))
    assert sorted(greet.names()) == sorted(USUAL)
    for check in USUAL:
        greet.expect(0, check)
    assert "`greet --loud --times 1` crashed" in greet.expect(1, "pairs", FAULT="1")


@pytest.mark.bulk
def test_testkits_own_command_line(kit, checks_of):
    """Each run loads libclang, and the commands share one parser. So all give help, and `enum` gets every check."""
    tool = kit.root / "tool"
    own = checks_of(Path(shutil.which("testkit", path=kit.prefix / "bin")),
                    [tool / "cli/main.c", tool / "cli/commands.c", HERE / "testkit.tk.h"],
                    [f"-I{tool}", '-DTESTKIT_VERSION=""', *kit.package("--cflags", "glib-2.0")])
    commands = re.findall(r"^  (\S+) ", kit.must("testkit", "--help").stdout, re.M)
    assert sorted(name for name in own.names() if name.endswith("/pairs")) == sorted(f"{c}/pairs" for c in commands)
    for name in own.names():
        if name.endswith("help") or name.startswith(("enum/", "golden/", "unknown-option")):
            own.expect(0, name)
