"""Each kind of difference is a mismatch, and nothing else is."""

import os
import platform
import signal
import subprocess
import time
from pathlib import Path

import pytest

from campaigns import PORTABLE, SUBJECTS, fault

pytestmark = pytest.mark.bulk

MISMATCH = "observation-mismatch"
CONTAINERS = SUBJECTS / "containers.tk.h"
# A case that calls `mix`, in which the faults that end or hold up a program are.
MIXING = "4..4"


@pytest.mark.plain_only
def test_a_correct_library_matches_across_compilers_without_undefined_behaviour(lab):
    strict = "-Wall -Wextra -Werror -std=c11 -D_DEFAULT_SOURCE"
    campaign = lab.run("--reference", f"gcc {strict} -fsanitize=address,undefined -fno-sanitize-recover=all",
                       "--clone", f"clang {strict} -O2", "--", SUBJECTS / "portable.c", seeds="1..2")
    assert campaign.done.returncode == 0, campaign.done.stdout
    assert campaign.done.stdout.endswith("2 cases: 2 match\n") and "2 of 2 cases done" in campaign.done.stderr
    assert campaign.text("reference.log") == "" and "crash" not in campaign.done.stdout


@pytest.mark.parametrize("name, method, words", [
    ("integer", "mix", "prints 'out "), ("int64", "widen", "prints 'out "), ("float", "halve", "prints 'result "),
    ("bytes", "shout", "prints 'out \""), ("length", "shout", "prints 'out \""),
    ("status", "shout", "the clone prints 'status invalid'"), ("field", "summarize", "prints 'out.span.right "),
    ("string", "name_of", "the clone prints 'result \"grey\"'"), ("null", "name_of", "the clone prints 'result null'"),
    ("segv", "mix", "the clone has a memory fault"), ("abort", "mix", "the clone aborts"),
    ("exit", "mix", "the clone exits with a failure")])
def test_a_planted_difference_is_caught_in_the_call_that_has_it(lab, name, method, words):
    campaign = lab.run(*fault(name), seeds="1..6")
    assert campaign.done.returncode == 1
    assert set() < campaign.seeds_judged(MISMATCH) <= campaign.seeds_with(f"call:{method}")
    assert set(campaign.verdicts.values()) <= {"match", MISMATCH}
    assert f"{MISMATCH}: in call {method}, " in campaign.done.stdout and words in campaign.done.stdout


@pytest.mark.parametrize("name", ["padding", "chatter", "descendant"])
def test_what_is_no_observation_is_no_difference(lab, name):
    campaign = lab.run(*fault(name), seeds="1..6")
    assert campaign.seeds_with("call:mix") and campaign.seeds_with("call:summarize")
    assert campaign.done.returncode == 0, campaign.done.stdout


@pytest.mark.plain_only
@pytest.mark.parametrize("feature", ["long", "char-sign"])
def test_a_dependence_on_the_target_diverges_only_in_cases_tagged_for_it(lab, feature):
    if platform.machine() != "x86_64":
        pytest.skip("needs a compiler that has -m32, and a char with a sign")
    # Debian has /usr/include/asm only in a package that excludes the cross compilers.
    flags = ["-m32", "-msse2", "-mfpmath=sse", "-idirafter", "/usr/include/x86_64-linux-gnu"]
    if feature == "char-sign":
        flags = ["-funsigned-char"]
    campaign = lab.run("--clone", " ".join(["gcc", *flags, str(lab.library(*flags))]), seeds="1..12")
    mismatches, tagged = campaign.seeds_judged(MISMATCH), campaign.seeds_with(feature)
    assert set() < mismatches <= tagged < set(campaign.verdicts)
    assert campaign.seeds_judged("match") == set(campaign.verdicts) - mismatches
    assert {"name": feature, "cases": len(tagged), "mismatches": len(mismatches)} in campaign.report["features"]
    assert feature in campaign.done.stdout.split("every mismatch has: ")[1].splitlines()[0].split(", ")


@pytest.mark.parametrize("reference, clone, policy, verdict", [
    ("segv", "bus", "kind", "match"), ("segv", "bus", "exact", MISMATCH), ("segv", "segv", "exact", "match"),
    ("segv", "abort", "kind", MISMATCH)])
def test_crashes_compare_by_policy(lab, reference, clone, policy, verdict):
    campaign = lab.run(*fault(reference, "reference"), *fault(clone), "--crashes", policy, seeds=MIXING)
    assert list(campaign.verdicts.values()) == [verdict]
    assert ("matches in which both sides crash: 1" in campaign.done.stdout) == (verdict == "match")


@pytest.mark.parametrize("options, verdict, words", [
    (("--clone", "false"), "clone-infra-failure", "its build failed"),
    (("--reference", "false"), "reference-infra-failure", "its build failed"),
    (("--reference", "false", "--clone", "false"), "both-infra-failure", "its build failed"),
    (("--clone", "true"), "clone-infra-failure", "did not start"),
    (("--clone-runner", "true"), "clone-infra-failure", "the opening line is missing"),
    (("--clone-runner", "sh -c '$0 | sed 3d'"), "clone-infra-failure", "lines are missing"),
    (("--clone-runner", "sh -c '$0 | sed 3s/$/é/'"), "clone-infra-failure", "garbled"),
    (("--clone-adapter", "false"), "clone-infra-failure", "its adapter failed"),
    (fault("killed"), "clone-infra-failure", "stopped from outside"),
    (fault("flood"), "clone-infra-failure", "wrote too much"),
    (fault("unstable", "reference"), "reference-infra-failure", "two runs of it differ"),
    ((*fault("hang"), *fault("hang", "reference"), "--timeout", "50ms"), "both-infra-failure", "timed out")])
def test_a_side_that_gives_no_answer_is_neither_match_nor_mismatch(kit, lab, options, verdict, words):
    campaign = lab.run(*options, seeds=MIXING)
    assert list(campaign.verdicts.values()) == [verdict] and campaign.done.returncode == 1
    assert words in campaign.done.stdout
    assert not any(feature["cases"] for feature in campaign.report["features"])
    assert kit.must("testkit", "campaign", "verify", campaign.directory).stdout == f"verified 1 case: 1 {verdict}\n"


def test_trouble_of_testkits_own_is_a_harness_error(lab, tmp_path):
    campaign = lab.run(seeds=MIXING, env={"TMPDIR": str(tmp_path / "absent")})
    assert list(campaign.verdicts.values()) == ["harness-error"]
    assert "absent" in campaign.text("clone.log")


def test_an_adapter_reports_how_its_program_ended(lab):
    campaign = lab.run(*fault("abort", "reference"), "--crashes", "exact", "--clone-adapter",
                       f"env FAULT=abort {SUBJECTS}/adapter.sh {SUBJECTS}/portable.c", seeds=MIXING)
    assert campaign.done.returncode == 0, campaign.done.stdout
    assert campaign.read("cases/4/result.json")["clone"] == {"ending": "signal", "code": signal.SIGABRT}


def test_what_a_clone_lacks_is_not_generated(lab):
    lacked = ["float", "char-sign", "negative", "empty", "call:mix"]
    assert all(lab.run(seeds="1..6").seeds_with(feature) for feature in lacked)
    campaign = lab.run("--clone-lacks", ",".join(lacked), "--reference", "false", "--clone", "false", seeds="1..20")
    assert not any(campaign.seeds_with(feature) for feature in lacked)
    source = campaign.text("case.c")
    assert "widen(" in source
    assert not any(text in source for text in ("halve(", "mix(", "\\2", "\\3", " = -", ' = ""'))
    assert campaign.report["left_out"] == ["mix: the clone lacks it", "halve: the clone lacks 'float'"]


@pytest.mark.parametrize("name", ["none", "float", "int64", "bytes", "string"])
def test_what_a_clone_cannot_show_is_compared_by_fingerprint(lab, name):
    campaign = lab.run(*fault(name), "--clone-cannot-show", "float,int64,bytes,string", seeds="4..6")
    assert bool(campaign.seeds_judged(MISMATCH)) == (name != "none") and campaign.seeds_with("fingerprint")
    assert not any(text in campaign.text("case.c") for text in ("%.17g", "%ll", "tk_show_text"))
    assert (" #" in campaign.done.stdout) == (name != "none")


@pytest.mark.parametrize("name, verdicts", [("reversed", {"match"}), ("entry", {MISMATCH})])
def test_a_walk_has_entries_but_no_order(lab, name, verdicts):
    campaign = lab.run("set", *fault(name), header=CONTAINERS, seeds="1..1")
    assert set(campaign.verdicts.values()) == verdicts
    assert "entries 3" in campaign.text("reference.out") or "entries 4" in campaign.text("reference.out")


def test_calls_that_cannot_refuse_are_only_made_when_they_are_sound(lab):
    campaign = lab.run("stack", "--calls", "80", header=CONTAINERS)
    assert campaign.done.returncode == 0 and "crash" not in campaign.done.stdout
    assert "call pop" in campaign.text("clone.out")
    assert campaign.report["left_out"] == ["panic: it is switched off"]


def test_a_subject_that_neither_side_constructs_is_no_match(lab):
    sides = (*fault("unconstructed"), *fault("unconstructed", "reference"))
    assert lab.run("set", *sides, header=CONTAINERS, seeds="1..1").verdicts == {1: "both-infra-failure"}
    assert lab.run("set", *sides[:2], header=CONTAINERS, seeds="1..1").verdicts == {1: MISMATCH}


@pytest.mark.parametrize("header, library, observed", [
    ("gdbm/gdbm.tk.h", "-lgdbm", "call get\ntk> status ok"),
    ("lmdb/transactions.tk.h", "-llmdb", "call next"),
    ("store/store.h", "{examples}/store/sorted.c {examples}/store/hashed.c", "call get\ntk> status ok"),
    ("allocator/libc.tk.h", "-lc", "call realloc"),
    ("zlib/zlib.tk.h zlib", "-lz", "call decode\ntk> status ok")])
def test_real_libraries_match_themselves(kit, lab, tmp_path, header, library, observed):
    examples = kit.root / "examples"
    header, *name = header.split()
    compiler = f"{SUBJECTS}/caching-cc.sh {tmp_path} {{source}} {{program}} {library.format(examples=examples)}"
    campaign = lab.run(*name, "--reference", compiler, "--clone", compiler, header=examples / header,
                       seeds="2..3")
    assert campaign.done.returncode == 0 and "crash" not in campaign.done.stdout, campaign.text("clone.log")
    assert observed in campaign.text("clone.out")


def test_an_interruption_ends_the_programs_and_leaves_no_report(kit, lab, tmp_path):
    started, scratch = tmp_path / "started", tmp_path / "scratch"
    scratch.mkdir()
    command = ["testkit", "campaign", "run", str(PORTABLE), "-o", str(tmp_path / "out"), "-j1", "--timeout", "1h",
               "--reference-adapter", f"sh -c 'echo $$ > {started}.new; mv {started}.new {started}; exec sleep 3600'",
               "--clone", "false"]
    with subprocess.Popen(command, env={**kit.environment(), "TMPDIR": str(scratch)}, stderr=subprocess.PIPE,
                          text=True) as process:
        while not started.exists() and process.poll() is None:
            time.sleep(0.01)
        process.terminate()
        assert "interrupted" in process.communicate()[1] and process.returncode == 1
    assert not Path("/proc", started.read_text().strip()).exists()
    assert not (tmp_path / "out/report.json").exists() and not os.listdir(scratch)
