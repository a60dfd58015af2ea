"""Hand-written properties and state machines: what they find, how small it gets, and what is reported."""

import itertools
import re
from pathlib import Path

import pytest

HERE = Path(__file__).parent
INCLUDES = [f"-I{HERE.parent / folder}" for folder in ("suite/support", "runtime/primitives")]


@pytest.fixture(scope="module")
def program(kit, tmp_path_factory):
    return kit.compile([HERE / "properties.c", HERE / "tour_test.c"], tmp_path_factory.mktemp("properties") / "run",
                       flags=INCLUDES)


@pytest.fixture
def run(kit, program, tmp_path):
    def run(name, status, **env):
        done = kit.run(program, "--verbose", name, cwd=tmp_path, env=env)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr
    return run


def drawn(report):
    return re.findall(r"// drew (.*?)(?:  <-.*)?$", report, re.M)


def steps(report):
    return re.findall(r"^ +// (\w+)$", report, re.M)


@pytest.mark.parametrize("name, verdict", [
    ("assertion", "law: "), ("crash", "crash: crashed with SIGABRT"), ("exit", "crash: exited with status 0"),
    ("hang", "hang: hung: no progress for 0.3 s"), ("leak", "leak: each run leaks 24 bytes"),
    ("descriptor", "leak: each run leaks 1 file descriptor"),
    ("asserted", "law: too large"), ("expected", "law: lt(i64, "),
])
def test_each_class_of_failure_is_named_and_shrunk(run, name, verdict):
    report = run(f"fails/{name}", 1)
    assert re.search(r"properties\.c:\d+: " + re.escape(verdict), report), report
    assert drawn(report) == ["500"]


def test_a_sanitizers_finding_is_shrunk_and_reported_once(kit, run):
    if not kit.sanitized:
        pytest.skip("needs ASan")
    report = run("fails/sanitizer", 1)
    assert drawn(report) == ["500"]
    assert report.count("ERROR: AddressSanitizer: heap-buffer-overflow") == 1


def test_a_failure_that_does_not_repeat_is_flaky(run):
    assert "flaky: " in run("fails/flaky", 1)


@pytest.mark.parametrize("name, smallest", [
    ("string", ['"aaa"']), ("bytes", [r'"\xff"']), ("real", ["8.0"]), ("boundary", ["INT64_MIN"]),
    ("capital", ['"Q"']), ("punctuation", ['"%"']), ("high_half", ["4294967296"]),
    ("described", ['(User){.name = "", .address = {.zip = 7}}', "REPLY_BUSY"]),
])
def test_each_kind_of_value_shrinks(run, name, smallest):
    assert drawn(run(f"fails/{name}", 1)) == smallest


@pytest.mark.parametrize("seed", "1234")
def test_a_float_shrinks_to_a_plainer_form(run, seed):
    assert drawn(run("fails/rounded", 1, TESTKIT_SEED=seed)) == ["16777217.0"]
    assert drawn(run("fails/fraction", 1, TESTKIT_SEED=seed)) == ["0.30078125"]


def test_values_are_related_to_earlier_ones(run):
    one, other = drawn(run("fails/prefix", 1))
    assert other.startswith(one[:-1])


def test_some_cases_are_thousands_of_steps_long(run):
    assert re.search(r"shrunk from \d{4} steps to 1200", run("fails/late", 1))


@pytest.mark.parametrize("name, message", [
    ("range", "harness error: a draw was given an empty range"), ("choice", "nothing to choose from"),
    ("assumption", "cases were dropped, and only 0 ran"), ("nesting", "cannot run inside another"),
    ("outside", "tk_for_all"),
])
def test_a_mistake_in_the_test_is_named(run, tmp_path, name, message):
    assert message in run(f"misused/{name}", 1)
    assert not (tmp_path / "testkit-artifacts").exists()


@pytest.mark.parametrize("name, covered", [
    ("passes/ranges", "2000 cases"), ("passes/assumption", r"400 cases and \d+ dropped"),
    ("passes/cache", "400 cases"), ("passes/ignored_leak", "400 cases"), ("varint/round_trips", "1000 cases"),
    ("account/is_never_overdrawn", r"withdraw: \d+ ok"), ("laws/kept", "c: it NEVER RAN"),
])
def test_a_true_property_passes_and_says_what_it_covered(run, name, covered):
    assert re.search(covered, run(name, 0))


def test_a_body_may_skip_the_test(run):
    assert "no device" in run("skips/inside", 77)


def test_the_manuals_faults_are_found(run):
    assert drawn(run("varint/round_trips", 1, FAULT="varint")) == ["128"]
    assert steps(run("account/is_never_overdrawn", 1, FAULT="overdraft")) == ["deposit", "hold", "withdraw"]


@pytest.mark.parametrize("name, message, history", [
    ("after_every", "'is_short' does not hold after 'b'", "aab"),
    ("eventually_after", "'ends_with_b' does not hold within 3 steps after 'a'", "aaaa"),
    ("never", "'has_abba' holds, and never should", "abba"),
])
def test_a_broken_law_shows_its_shortest_history(run, name, message, history):
    report = run(f"laws/{name}", 1)
    assert f"law: {message}" in report
    assert "".join(steps(report)) == history


def test_a_law_about_an_unknown_step_is_refused(run):
    assert "no action or method is named 'd'" in run("laws/misspelt", 1)


def test_an_exhaustive_search_runs_every_sequence(run, tmp_path):
    assert "all up to depth 4" in run("logs/exhaustive", 0)
    assert set((tmp_path / "log").read_text().split()) == {
        "".join(letters) for length in range(1, 5) for letters in itertools.product("ab", repeat=length)}


def test_the_seed_and_the_shard_choose_the_cases(run, tmp_path):
    def cases(**env):
        run("logs/sampled", 0, **env)
        return (tmp_path / "log").read_text()
    assert cases() == cases()
    assert len({cases(), cases(TESTKIT_SEED="7"), cases(TESTKIT_SHARD="1/2"), cases(TESTKIT_SHARD="2/2")}) == 4


def test_a_budget_replaces_the_number_of_cases(run):
    assert int(re.search(r"(\d+) cases?", run("passes/ranges", 0, TESTKIT_BUDGET="0.001ms"))[1]) == 1


@pytest.mark.parametrize("name, value", [("BUDGET", "10"), ("BUDGET", "-1s"), ("SHARD", "0/2"), ("SHARD", "3/2")])
def test_a_malformed_setting_is_refused(run, name, value):
    assert f"TESTKIT_{name} is '{value}'" in run("passes/cache", 1, **{f"TESTKIT_{name}": value})


class TestReproducer:
    def test_it_runs_first_until_the_fault_is_fixed(self, run):
        run("fails/assertion", 1)
        again = run("fails/assertion", 1, TESTKIT_SEED="99")
        assert "the saved reproducer still fails" in again and drawn(again) == ["500"]
        assert "400 cases" in run("fails/assertion", 0, FIXED="1")

    def test_it_can_run_alone(self, run):
        assert "to replay" in run("fails/assertion", 77, TESTKIT_REPLAY="1")
        run("fails/assertion", 1)
        assert drawn(run("fails/assertion", 1, TESTKIT_REPLAY="1")) == ["500"]

    def test_its_option_pins_the_case(self, run, tmp_path):
        run("fails/assertion", 1)
        option = (tmp_path / "testkit-artifacts/fails.assertion.inc").read_text()
        pinned = "\n".join(re.findall(r'"(.*)\\n"', option)) + "\n"
        assert drawn(run("fails/assertion", 1, PINNED=pinned)) == ["500"]
        assert "cases" not in run("fails/assertion", 0, PINNED=pinned, FIXED="1")
