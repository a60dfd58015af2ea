"""The checks that `testkit sim` and `testkit chaos` generate, on the scores example."""

import re
import shutil
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples/scores"
BRIEF = {"TESTKIT_BUDGET": "150ms"}


def build(kit, folder, *edits):
    """One program with both kinds of check, whose bug $BUG chooses."""
    shutil.copytree(EXAMPLE, folder, dirs_exist_ok=True)
    header = folder / "scores.h"
    for old, new in edits:
        assert old in header.read_text()
        header.write_text(header.read_text().replace(old, new))
    kit.must("testkit", "stub", "database.h", "Database", cwd=folder)
    for kind in ("sim", "chaos"):
        kit.must("testkit", kind, "scores.h", "Scores", cwd=folder)
    sources = ["scores.c", "scores_fixture.c", "database_stub.gen.c", "scores_sim.gen.c", "scores_chaos.gen.c"]
    program = kit.compile([folder / name for name in sources], folder / "scores",
                          flags=['-DSCORES_PLANT_BUG=atoi(getenv("BUG"))'])

    def run(*arguments, bug=0, **env):
        shutil.rmtree(folder / "testkit-artifacts", ignore_errors=True)
        done = kit.run(program, "--verbose", *arguments, cwd=folder, env={"BUG": str(bug), **env})
        return done.returncode, done.stdout + done.stderr

    return run


@pytest.fixture(scope="module")
def scores(kit, tmp_path_factory):
    return build(kit, tmp_path_factory.mktemp("scores"))


def test_the_checks_have_their_names(scores):
    assert sorted(scores("--list")[1].split()) == [
        f"{kind}/Scores/cached/{check}"
        for kind in ("chaos", "sim") for check in ("scenario", "schedules", "sequences")]


@pytest.mark.parametrize("check", ["scenario", "schedules", "sequences"])
def test_correct_code_passes_under_faults(scores, check):
    status, report = scores(f"chaos/Scores/cached/{check}", **BRIEF)
    assert status == 0 and "faults: " in report, report


def test_sim_injects_nothing(scores):
    status, report = scores("--filter", "sim/*", bug=1, **BRIEF)
    assert status == 0 and "3 passed" in report and "faults: " not in report, report


@pytest.mark.parametrize("check", ["scenario", "schedules", "sequences"])
def test_a_failed_call_that_has_an_effect_is_found(scores, check):
    status, report = scores(f"chaos/Scores/cached/{check}", bug=1)
    assert status == 1 and report.count("the stub fails") == 1, report
    assert "nomem" not in report


@pytest.mark.bulk
def test_a_race_around_a_dependency_is_found_and_shrunk(scores):
    status, report = scores("sim/Scores/cached/schedules", bug=2, TESTKIT_BUDGET="60s")
    assert status == 1 and "no order of these calls fits a map" in report, report
    assert 4 <= len(re.findall(r"^    /\* +\d+\.\.\d+ +\*/", report, re.M)) <= 6
    assert re.search(r"Database stub: read\(self = address_1, key = \d+", report) and "read returns 0" in report


def test_a_trace_holds_the_stubs_and_is_the_same_in_another_process(scores, tmp_path):
    traces = []
    for name in ("first", "second"):
        (tmp_path / name).mkdir()
        status, report = scores("chaos/Scores/cached/scenario", TESTKIT_SEED="5", TESTKIT_VERIFY="1",
                                TESTKIT_RECORD=str(tmp_path / name), **BRIEF)
        assert status == 0, report
        [trace] = (tmp_path / name).glob("*.sim.jsonl")
        traces.append(trace.read_text())
    assert traces[0] == traces[1] and "Database stub: write(" in traces[0]


@pytest.mark.bulk
def test_the_directive_chooses_the_faults_and_the_soak(kit, tmp_path):
    run = build(kit, tmp_path, ("errors latency allocation", "latency soak=300ms"), ("cases=300", "cases=1"))
    status, report = run("chaos/Scores/cached/sequences", bug=1)
    assert status == 0 and re.search(r"faults: \d+ delays\n", report), report
    assert ": 1 run," not in report and ": 1 run," in run("sim/Scores/cached/sequences")[1]


@pytest.mark.parametrize("words, message", [("latancy", "'latency'"), ("soak=long", "long")])
def test_a_wrong_directive_is_refused(kit, tmp_path, words, message):
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True)
    header = tmp_path / "scores.h"
    header.write_text(header.read_text().replace("errors latency allocation", words))
    done = kit.run("testkit", "chaos", "scores.h", cwd=tmp_path)
    assert done.returncode == 1 and "scores.h:10" in done.stderr and message in done.stderr
