"""`testkit validate bench-regression`. A script stands in for the program, so that the times are the test's own."""

import json
import re
import shutil
from itertools import cycle, islice
from pathlib import Path

import pytest

pytestmark = pytest.mark.bulk

BRIEF = {"TESTKIT_BENCH_TIME": "1ms"}
SAMPLE = (Path(__file__).parent / "baseline-1.ini").read_text()
PROGRAM = """#!/bin/sh
echo >>runs
echo "$@" >words
for word; do case $word in --bench-json=*) sed -n "$(wc -l <runs)p" script >"${word#*=}" ;; esac; done
"""


@pytest.fixture
def compare(kit, tmp_path):
    def compare(status, times=(1000,), baseline=SAMPLE, yardsticks=(9000,), allocations=1024, name="bench/work/step",
                machine="builder", config=None, build="release", words=()):
        (tmp_path / "script").write_text("".join(json.dumps({"context": {"library_build_type": build}, "benchmarks": [{
            "name": name, "median_time": time, "yardstick_time": yardstick, "counted_calls": 1024,
            "counted_allocs": allocations, "most_allocs": 1}]}) + "\n"
            for time, yardstick in islice(zip(cycle(times), cycle(yardsticks)), 3 * 54)))
        (tmp_path / "runs").write_text("")
        (tmp_path / "program").write_text(PROGRAM)
        (tmp_path / "program").chmod(0o755)
        (tmp_path / "testdata").mkdir(exist_ok=True)
        if baseline is not None:
            (tmp_path / "testdata/bench-baseline.ini").write_bytes(baseline.encode())
        if config:
            (tmp_path / ".testkit.yaml").write_text(config)
        done = kit.run("testkit", "validate", "--bench=program", "bench-regression", *words, cwd=tmp_path,
                       env={"TESTKIT_MACHINE": machine})
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr
    return compare


def test_a_slowdown_fails_after_three_rounds(compare, tmp_path):
    assert "bench/work/step has slowed from 1040 ns to 1300 ns, by more than 5%" in compare(1, [1300])
    assert len((tmp_path / "runs").read_text()) == 27


@pytest.mark.parametrize("suffix", ["#2", "#insert"])
def test_a_later_benchmark_of_a_test_is_measured_again_by_that_test(compare, tmp_path, suffix):
    name = f"bench/work/step{suffix}"
    compare(0, baseline=None, name=name, words=["--capture"])
    assert f"{name} has slowed" in compare(1, [1300], None, name=name)
    assert (tmp_path / "words").read_text().endswith(" -- bench/work/step\n")


def test_one_more_allocation_for_a_new_key_fails(kit, unoptimised, tmp_path):
    (tmp_path / "program").write_text(f'#!/bin/sh\nexec "{unoptimised.program}" "$@" "*/tight/slots_put/hot-path"\n')
    (tmp_path / "program").chmod(0o755)
    validate = ("testkit", "validate", "--bench=program", "bench-regression")
    kit.must(*validate, "--capture", cwd=tmp_path, env=BRIEF)
    done = kit.run(*validate, cwd=tmp_path, env={**BRIEF, "FAULT": "insert-allocates"})
    assert done.returncode == 1 and "slots_put/hot-path#insert makes 1024 allocations" in done.stderr


@pytest.mark.parametrize("case", [
    dict(times=[1085]), dict(times=[500]), dict(times=[1300] * 9 + [1000] * 18), dict(times=[1300, 1300, 900]),
    dict(times=[1300], yardsticks=[11700]), dict(times=[1000], yardsticks=[4000]), dict(allocations=1000),
    dict(times=[1300], config="bench:\n  threshold: 30%\n"),
], ids=["below the threshold", "faster", "one bad round", "not sound", "a slower machine", "a faster yardstick",
        "fewer allocations", "a wider threshold"])
def test_what_is_no_regression_passes(compare, case):
    assert "bench-regression: passed (1 " in compare(0, **case)


def test_a_busy_machine_excuses_only_code_that_feels_it(compare):
    busy = [9000, 15000, 18000]
    assert "has slowed from 1040 ns to 1350 ns" in compare(1, [1350], yardsticks=busy)
    compare(0, [1100, 1730, 2080], yardsticks=busy)
    compare(0, [1350], yardsticks=[12000, 15000, 18000])


def test_what_looks_slower_is_run_until_the_machine_is_calm(compare, tmp_path):
    report = compare(1, [1400] * 18 + [1300] * 9, yardsticks=[18000] * 18 + [9000] * 9)
    assert "has slowed from 1040 ns to 1300 ns" in report
    assert len((tmp_path / "runs").read_text()) == 3 * 27


def test_a_machine_that_never_calms_is_given_up(compare, tmp_path):
    assert "looks slower, but so does the machine" in compare(0, [2000], yardsticks=[18000])
    assert len((tmp_path / "runs").read_text()) == 54


def test_the_busy_runs_of_a_baseline_show_what_the_code_feels(compare):
    busy = [15000] * 27 + [9000] * 9
    compare(0, [1000], None, busy, words=["--capture"])
    assert "has slowed from 1000 ns to 1300 ns" in compare(1, [1300], None, [15000])
    compare(0, [1660] * 27 + [1000] * 9, None, busy, words=["--capture"])
    compare(0, [1660], None, [15000])
    assert "has slowed from 1000 ns to 1300 ns" in compare(1, [1300], None)


def test_the_bar_is_one_chance_in_a_hundred(compare):
    """Mann and Whitney's table for 9 and 9 has 14 as the most inversions at that level."""
    compare(1, [2000] * 7 + [1000, 1045 * 1.05 - 10])
    compare(0, [2000] * 7 + [1000, 1035 * 1.05 - 10])


def test_one_more_allocation_fails_on_any_machine(compare):
    assert "makes 1025 allocations in 1024 calls; it made 1024" in compare(1, allocations=1025, machine="other")


@pytest.mark.parametrize("case, reason", [
    (dict(machine="other"), "the baseline is from 'builder', and this is 'other'"),
    (dict(build="debug"), "times mean nothing in this build")])
def test_times_that_cannot_be_compared_are_not(compare, case, reason):
    assert f"comparing counts only: {reason}" in compare(0, [9000], **case)


def test_benchmarks_that_come_and_go_are_named(compare):
    report = compare(1, name="bench/work/other")
    assert "bench/work/step is in the baseline, but did not run" in report and "other is not in the baseline" in report


def test_a_baseline_as_an_editor_saves_it_is_the_same(compare):
    assert "has slowed" in compare(1, [1300], "\ufeff# ours\r\n" + SAMPLE.replace("\n", " \r\n").rstrip())


@pytest.mark.parametrize("damage", [
    "", SAMPLE[:SAMPLE.index("[end]")], SAMPLE[:140], SAMPLE.replace("1020;", ""), SAMPLE.replace("1020", "nan"),
    SAMPLE.replace("allocations=1024", "allocations=10x"), SAMPLE.replace("worst", "<<<<<<< ours\nworst"),
    re.sub(r"\[bench/.*?\n\n", "", SAMPLE, flags=re.S), SAMPLE.replace("machine=builder", ""), SAMPLE + "\0",
], ids=range(10))
def test_a_damaged_baseline_is_an_error(compare, damage):
    assert "bench-baseline.ini' cannot be used: " in compare(1, baseline=damage)


@pytest.mark.parametrize("old, new, message", [
    ("worst=1", "worst=1\nallocations=9999", "needs 'allocations', only once"), ("=builder", "=", "needs 'machine'")])
def test_a_repeated_or_empty_value_is_an_error(compare, old, new, message):
    assert message in compare(1, baseline=SAMPLE.replace(old, new))


def test_a_baseline_without_counts_says_so(compare):
    assert "has no count of the allocations" in compare(0, baseline=SAMPLE.replace("calls=1024", "calls=0"))


def test_a_later_version_is_refused(compare):
    assert "it has version 2" in compare(1, baseline=SAMPLE.replace("version=1", "version=2"))


def test_without_a_baseline_there_is_nothing_to_pass(compare):
    report = compare(1, baseline=None)
    assert "nothing to examine" in report and "--capture" in report


def test_capturing_writes_the_sample(compare, tmp_path):
    compare(0, range(1000, 1090, 10), None, config="bench:\n  baseline: kept/ours.ini\n", words=["--capture"])
    four_times = re.sub(r"=(.*;)$", lambda times: "=" + times[1] * 4, SAMPLE.replace("runs=9", "runs=36"), flags=re.M)
    assert (tmp_path / "kept/ours.ini").read_text() == four_times


def test_any_name_survives_the_file(compare):
    compare(0, baseline=None, name='bench/[é] %41="#2', words=["--capture"])
    assert "passed (1 " in compare(0, baseline=None, name='bench/[é] %41="#2')


def test_a_malformed_threshold_is_an_error(compare):
    assert ".testkit.yaml:2:3: error: 'bench.threshold' must be" in compare(1, config="bench:\n  threshold: 0.05\n")


def test_a_program_that_fails_is_an_error(kit, tmp_path):
    done = kit.run("testkit", "validate", "--capture", "--bench", shutil.which("false"), "bench-regression",
                   cwd=tmp_path)
    assert done.returncode == 1 and "failed" in done.stderr and not (tmp_path / "testdata").exists()


def test_its_report_is_shown_line_by_line(kit, tmp_path):
    (tmp_path / "program").write_text("#!/bin/sh\necho FAIL one; echo why; exit 1\n")
    (tmp_path / "program").chmod(0o755)
    done = kit.run("testkit", "validate", "--capture", "--bench=program", "bench-regression", cwd=tmp_path)
    assert "failed:\nFAIL one\nwhy\n" in done.stderr
