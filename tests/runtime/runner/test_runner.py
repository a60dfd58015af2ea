"""Test programs as their users run them: selection, exit status, reports and the guard."""

import json
import os
import re
import shlex
import signal
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

HERE = Path(__file__).parent
ODD = "fail/it's [odd] # SKIP <&>"
SHORT = ("--timeout", "0.2")

# Every check must end the same way in the process itself and, beside another, in a worker.
both_modes = pytest.mark.parametrize("company", [(), ("goodness",)], ids=["alone", "worker"])


def build(kit, folder, *sources, cc="gcc", flags=()):
    private = ["-g", "-D_GNU_SOURCE", f"-I{kit.root / 'runtime'}"]
    return kit.compile([HERE / source for source in sources], folder / "program", cc=cc, flags=[*private, *flags])


@pytest.fixture(scope="module")
def program(kit, tmp_path_factory):
    return build(kit, tmp_path_factory.mktemp("it's a folder"), "checks.c", "units.c")


@pytest.fixture
def run(kit, program):
    return lambda *words, **env: kit.run(program, *words, env=env, timeout=60)


def results_of(done):
    return {test["name"]: test for test in json.loads(done.stdout)["tests"]}


def rerun_line(done):
    return re.search(r"^rerun: (.*)$", done.stdout, re.MULTILINE).group(1)


class TestSelection:
    @pytest.mark.parametrize("words, names", [
        (["good/plain"], ["good/plain"]),
        (["good/plain/"], ["good/plain/REQ-1"]),
        (["good"], ["good/plain", "good/plain/REQ-1", "good/prints", "good/forks"]),
        (["*/fir?t", "goodness", "where/first"], ["goodness", "where/first"]),
        ([ODD], [ODD]),
        (["--label", "REQ-1"], ["good/plain/REQ-1"]),
        (["--label=REQ-1", "--label", "unit", "*/plain*"], ["good/plain/REQ-1", "passes/plain"]),
        (["--filter", "@(skip|passes)/plain"], ["skip/plain", "passes/plain"]),
    ])
    def test_list_honours_it(self, run, words, names):
        assert run("--list", *words).stdout.splitlines() == names

    def test_what_is_printed_while_loading_spoils_neither_the_list_nor_a_report(self, run):
        listed = run("--list", "goodness", BANNER="ready> ")
        assert (listed.stdout, listed.stderr) == ("goodness\n", "ready> ")
        assert run("--tap", "goodness", BANNER="ready> ").stdout.startswith("TAP version")

    def test_labels_are_listed(self, run):
        listed = run("--list=labels").stdout.splitlines()
        assert {"good/plain\ttier1,Store", "passes/with_context\tunit"} <= set(listed)

    @pytest.mark.parametrize("words, complaint", [
        (["goo"], "nothing selected by the pattern 'goo'"),
        (["goodness", "typo"], "nothing selected by the pattern 'typo'"),
        ([""], "nothing selected by the pattern ''"),
        (["--label", "tier1", "--label", "tier9"], "nothing selected by the label 'tier9'"),
        (["--label", "unit", "goodness"], "nothing selected"),
        (["--filter", "typo/*"], "nothing selected by --filter"),
        (["--list", "typo"], "nothing selected"),
        (["--tap", "typo"], "nothing selected"),
        (["--frobnicate"], "unknown option '--frobnicate'"),
        (["-Z"], "unknown option '-Z'"),
        (["--label"], "--label needs a value"),
        (["--strict=yes"], "--strict takes no value"),
        (["--list=all"], "not 'all'"),
        (["--timeout", "-1"], "not '-1'"),
        (["-jmany"], "not 'many'"),
        (["--color=sometimes"], "not 'sometimes'"),
        (["--tap", "--json"], "same place"),
        (["--xml=/dev/null/report", "goodness"], "cannot write '/dev/null/report'"),
    ])
    def test_wrong_usage(self, run, words, complaint):
        done = run(*words)
        assert (done.returncode, done.stdout) == (2, "")
        assert complaint in done.stderr

    @pytest.mark.parametrize("name, words", [("goodness", ["goodness"]), ("passes/plain", ["--list"])])
    def test_two_of_one_name(self, run, name, words):
        done = run(*words, EXTRA_NAME=name)
        assert done.returncode == 2
        assert f"two tests are named '{name}'" in done.stderr

    def test_ten_times_the_checks_take_about_ten_times_as_long(self, run):
        def processor_time(count):
            before = os.times()
            assert len(run("--list", "many", EXTRA_COUNT=str(count)).stdout.splitlines()) == count
            return sum(os.times()[2:4]) - sum(before[2:4])

        assert processor_time(100_000) < 30 * max(processor_time(10_000), 0.02)

    def test_every_option_in_the_help_is_in_the_manual(self, kit, run):
        options = set(re.findall(r"--[a-z-]+", run("--help").stdout))
        assert "--strict" in options
        assert options <= set(re.findall(r"--[a-z-]+", (kit.root / "docs/running.md").read_text()))


class TestStatus:
    @pytest.mark.parametrize("words, status, totals", [
        (["goodness"], 0, (1, 0, 0)),
        (["fail/plain"], 1, (0, 1, 0)),
        (["skip/plain"], 77, (0, 0, 1)),
        (["--strict", "skip/plain"], 1, (0, 1, 0)),
        (["--strict", "skip/waived"], 77, (0, 0, 1)),
        (["good", "skip"], 0, (4, 0, 2)),
        (["-j2", "goodness", "fail"], 1, (1, 4, 0)),
        (["skip", "skips"], 77, (0, 0, 6)),
        (["--strict", "skip", "skips"], 1, (0, 4, 2)),
        (["-j1", "--fail-fast", "fail/plain", "where"], 1, (0, 1, 2)),
        (["--always-succeed", "fail/plain"], 0, (0, 1, 0)),
        (["logs/warning"], 1, (1, 0, 0)),
        (["--ignore-warnings", "logs/warning"], 0, (1, 0, 0)),
    ])
    def test_status_and_closing_line(self, run, words, status, totals):
        done = run(*words)
        assert done.returncode == status
        assert done.stdout.endswith("%d passed, %d failed, %d skipped\n" % totals)

    @both_modes
    def test_a_skip_gives_its_reason(self, run, company):
        assert "SKIP skip/plain: add `op clear`\nto enable it\n" in run("skip/plain", *company).stdout

    def test_verbose_and_quiet(self, run):
        assert "PASS goodness\n" in run("--verbose", "goodness", "passes/plain").stdout
        done = run("-q", "fail", "fails/assertion")
        assert (done.returncode, done.stdout, done.stderr) == (1, "", "")

    def test_criterions_variables_apply(self, run):
        done = run(CRITERION_TEST_PATTERN="*/plain", CRITERION_OUTPUTS="json:-")
        assert set(results_of(done)) == {"good/plain", "skip/plain", "fail/plain", "passes/plain"}

    def test_one_check_runs_in_the_process_itself(self, run):
        assert f"parent {os.getpid()} worker 0 own-side 0" in run("where/first").stdout
        assert run("where").stdout.count("worker 1 own-side 0") == 2

    def test_one_check_does_not_start_criterion(self, kit, program):
        def leads_its_own_group(*words):
            """Criterion's start-up makes the process the leader of a group."""
            with subprocess.Popen([program, *words], env=kit.environment(), stdout=subprocess.DEVNULL) as process:
                os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
                return os.getpgid(process.pid) == process.pid

        assert leads_its_own_group("good")
        assert not leads_its_own_group("goodness")


class TestReplay:
    @both_modes
    def test_the_command_reruns_the_failure(self, kit, run, company):
        first = run(ODD, *company, TESTKIT_SEED="42")
        assert rerun_line(first).startswith("TESTKIT_SEED=42 ")
        again = kit.run("sh", "-c", rerun_line(first))
        assert (again.returncode, rerun_line(again)) == (1, rerun_line(first))

    def test_the_command_keeps_what_made_it_fail(self, run, program):
        done = run("--strict", *SHORT, "skip/plain")
        assert shlex.split(rerun_line(done)) == [str(program), "--strict", *SHORT, "skip/plain"]

    def test_random_is_drawn_once(self, run):
        def seeds():
            return re.findall(r"(?:seed |SEED=)(\d+)", run("where", "fail/plain", TESTKIT_SEED="random").stdout)

        first = seeds()
        assert (len(first), len(set(first))) == (3, 1)
        assert first != seeds()

    @pytest.mark.parametrize("seed", ["soon", "-1", "99999999999999999999"])
    def test_a_bad_seed(self, run, seed):
        done = run("goodness", TESTKIT_SEED=seed)
        assert done.returncode == 2
        assert f"not '{seed}'" in done.stderr


class TestGuard:
    @both_modes
    @pytest.mark.parametrize("name, cause, mark", [
        *(pytest.param(*row, "crashed", marks=pytest.mark.plain_only) for row in [
            ("die/fault", "crashed with SIGSEGV: invalid memory access at 0x10"),
            ("die/fault-on-threads", "crashed with SIGSEGV: invalid memory access at 0x10"),
            ("die/overflow", "crashed with SIGSEGV: stack overflow"),
            ("die/overflow-on-thread", "crashed with SIGSEGV: stack overflow"),
        ]),
        ("die/assert", "crashed with SIGABRT: abort() or a failed assert()", "crashed"),
        ("die/exit", "exit(0) was called before the test ended", "exited"),
        ("die/_exit", "_exit(0) was called before the test ended", "exited"),
        ("die/quick_exit", "quick_exit(0) was called before the test ended", "exited"),
        ("hang/spin", "hung: no progress for 0.2 s (--timeout changes the limit)", "hung"),
        ("hang/block", "hung: no progress for 0.2 s (--timeout changes the limit)", "hung"),
    ])
    def test_one_failure_with_the_calls_before_it(self, run, company, name, cause, mark):
        done = run(*(SHORT if mark == "hung" else ()), name, *company)
        assert done.returncode == 1
        assert (f'FAIL {name}\nstore.h:12: {cause}\nopen() -> 0\nput("key")  <- {mark} here\n'
                "note: a hint\nrerun: ") in done.stdout
        assert " passed, 1 failed, 0 skipped\n" in done.stdout

    @both_modes
    def test_a_crash_loses_no_output(self, run, company):
        assert "last words\n" in run("die/fault", *company).stdout

    @both_modes
    def test_long_journals_keep_their_end(self, run, company):
        assert 'put("key 99999")  <- ' in run("long/crash", *company).stdout
        assert 'put("key 99999") -> 0\nnote: a hint' in run("long/failure", *company).stdout

    def test_workers_that_end_in_other_ways(self, run):
        results = results_of(run("--json", "worker"))
        assert {test["status"] for test in results.values()} == {"failed"}
        assert "killed by signal 9" in results["worker/killed"]["report"]
        assert "the worker ended before the test did" in results["worker/vanishes"]["report"]
        assert "SIGABRT" in results["worker/aborts-at-exit"]["report"]
        assert 'put("key")  <- ' in results["worker/closes-all"]["report"]

    def test_progress_is_no_hang(self, run):
        assert run("--timeout", "0.5", "slow/keeps-going").returncode == 0

    def test_the_subjects_children_are_not_guarded(self, run):
        assert run("good/forks").stdout == "1 passed, 0 failed, 0 skipped\n"

    def test_a_pause_is_no_hang(self, kit, program):
        with subprocess.Popen([program, "--tap", "--timeout", "0.5", "slow/keeps-going"], env=kit.environment(),
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            process.stdout.readline()
            time.sleep(0.1)
            process.send_signal(signal.SIGSTOP)
            time.sleep(0.7)
            process.send_signal(signal.SIGCONT)
            assert process.wait(60) == 0

    def test_zero_switches_the_limit_off(self, kit, program):
        with pytest.raises(subprocess.TimeoutExpired):
            kit.run(program, "--timeout", "0", "hang/block", timeout=0.3)

    @pytest.mark.plain_only
    def test_a_valgrind_report_fails(self, kit, program):
        done = kit.run("valgrind", "-q", program, "detect/overrun")
        assert done.returncode == 1
        assert "Invalid write" in done.stderr and "store.h:12: valgrind found a fault" in done.stdout


class TestReports:
    @staticmethod
    def tap_points(done):
        version, plan, *lines = done.stdout.split("\n")[:-1]
        points = [line for line in lines if not line.startswith("# ")]
        assert (version, plan) == ("TAP version 13", f"1..{len(points)}")
        return sorted(re.fullmatch(rf"(ok|not ok) {number} - (.*)", line).groups()
                      for number, line in enumerate(points, 1))

    def test_tap_has_one_point_for_each_selected_test(self, run):
        done = run("--tap", "good/prints", "die/assert", ODD, "skip/plain", "passes/parameters", "fails/assertion")
        assert done.returncode == 1
        assert self.tap_points(done) == [
            ("not ok", "die/assert"), ("not ok", ODD.replace("#", r"\x23")), ("not ok", "fails/assertion"),
            ("ok", "good/prints"), ("ok", "passes/parameters"), ("ok", "skip/plain # SKIP add `op clear`")]
        assert '# put("key")  <- crashed here\n# note: a hint\n# rerun: ' in done.stdout
        assert re.search(r"^# .*units.c:\d+: wrong answer$", done.stdout, re.MULTILINE)
        assert "printed by the subject" in done.stderr and "FAIL die/assert" in done.stderr

    @pytest.mark.parametrize("name, point", [("good/prints", "ok"), ("die/fault", "not ok"), ("hang/spin", "not ok")])
    def test_tap_of_one_check(self, run, name, point):
        assert self.tap_points(run("--tap", *SHORT, name)) == [(point, name)]

    def test_all_skipped_is_no_error_to_a_tap_harness(self, run):
        assert run("--tap", "skip").returncode == 0

    @both_modes
    @pytest.mark.parametrize("name, text", [
        (ODD, '<a href="&">]]> \\ \\x01\\x0d\\xff\\xed\\xa0\\x80\\xef\\xbf\\xbf caf\u00e9\nok 7 # SKIP\n\\xe2\\x82'),
        ("die/assert", 'put("key")  <- crashed here'),
    ], ids=["odd", "crash"])
    def test_xml_and_json_hold_any_text(self, run, tmp_path, company, name, text):
        done = run(f"--xml={tmp_path}/r.xml", "-O", f"json:{tmp_path}/r.json", name, *company)
        assert done.returncode == 1
        suite = ElementTree.parse(tmp_path / "r.xml").find("testsuite")
        assert (suite.get("tests"), suite.get("failures")) == (str(1 + len(company)), "1")
        assert text in {case.get("name"): case for case in suite}[name].find("failure").text
        tests = json.loads((tmp_path / "r.json").read_bytes())["tests"]
        assert text in {test["name"]: test for test in tests}[name]["report"]

    def test_a_lost_report_fails_the_run(self, run):
        done = run("--xml=/dev/full", "goodness")
        assert done.returncode == 1
        assert "cannot write the xml report" in done.stderr


class TestHandWritten:
    @pytest.fixture(scope="class")
    def results(self, kit, program):
        return results_of(kit.run(program, "--json", "-j4", "passes", "skips", "fails", "limited"))

    @pytest.mark.parametrize("suite, status", [("passes", "passed"), ("skips", "skipped"), ("fails", "failed")])
    def test_verdicts(self, results, suite, status):
        found = {name: test["status"] for name, test in results.items() if name.startswith(f"{suite}/")}
        assert found and found == dict.fromkeys(found, status)

    @pytest.mark.parametrize("name, reason", [
        ("skips/criterion", "not today"),
        ("skips/testkit", "not today"),
        ("skips/disabled", "disabled"),
        ("fails/exit", "exit(0) was called"),
        ("fails/exit_at_once", "_exit(0) was called"),
        ("fails/exit_in_fini", "exit(0) was called"),
        ("fails/crash_in_fini", "SIGABRT"),
        ("fails/in_init", "the fixture objects"),
        ("fails/in_fini", "the fixture objects"),
        ("fails/missing_signal", "without the expected signal"),
        ("fails/missing_exit", "without the expected exit status 3"),
        ("fails/own_timeout", "still running after 0.1 s"),
        ("limited/hangs", "still running after 0.1 s"),
        ("fails/parameters", "value 2"),
        ("fails/theory", "value 2"),
        ("fails/testkit", "no good"),
        ("fails/cleanup", "the clean-up objects"),
        ("fails/thread", "from a thread"),
    ])
    def test_reasons(self, results, name, reason):
        assert reason in results[name]["report"]

    @pytest.mark.parametrize("name, printed", [
        ("passes/with_context", "clean-up\nfini\n"),
        ("fails/assertion_with_context", "clean-up\nfini\n"),
        ("skips/testkit", "clean-up\n"),
        ("skips/mixed", "clean-up\n"),
    ])
    def test_cleanups_run_once_and_before_fini(self, run, name, printed):
        output = run(name).stdout
        assert output.startswith(printed) and output.count("clean-up") == 1

    def test_timeout_applies_when_given(self, run):
        assert "still running after 0.2 s" in run(*SHORT, "unlimited/hangs").stdout


@pytest.mark.plain_only
@pytest.mark.parametrize("cc", ["gcc", "clang"])
class TestSanitizers:
    @staticmethod
    def expect(kit, program, faults, env=None):
        """The good tests pass, and each fault fails with its sanitizer's report: alone, and in a worker."""
        assert kit.run(program, "good/plain", "good/prints", "good/unit", "skip", env=env).returncode == 0
        for names in [list(faults), *([name] for name in faults if "unit" not in name)]:
            done = kit.run(program, "--json", *names, env=env)
            assert done.returncode == 1
            for name, test in results_of(done).items():
                assert test["status"] == "failed" and faults[name] in test["report"]
                assert "unit" in name or 'put("key")' in test["report"]
                assert re.search(f"SUMMARY: .*{faults[name]}", done.stderr)

    def test_address_and_undefined(self, kit, tmp_path, cc):
        flags = ["-fsanitize=address,undefined"]
        program = build(kit, tmp_path, "checks.c", "faulty_units.c", cc=cc, flags=flags)
        self.expect(kit, program, {
            "detect/overrun": "heap-buffer-overflow", "detect/leak": "leaked", "detect/unit_leak": "leaked",
            "detect/integer": "UndefinedBehavior", "detect/unit_integer": "UndefinedBehavior"})
        lenient = dict.fromkeys(["ASAN_OPTIONS", "UBSAN_OPTIONS"], "halt_on_error=0:exitcode=0:symbolize=0")
        self.expect(kit, program, {"detect/overrun": "overflow", "detect/integer": "Undefined"}, lenient)

    def test_thread(self, kit, tmp_path, cc):
        program = build(kit, tmp_path, "checks.c", "faulty_units.c", cc=cc, flags=["-fsanitize=thread"])
        self.expect(kit, program, {"detect/race": "data race"})
        done = kit.run(program, *SHORT, "hang/spin", "goodness")
        assert "hung here" in done.stdout and "ThreadSanitizer" not in done.stderr


class TestLinking:
    SMALL = "small/fails\nsmall/ignores_its_context\n"
    COLLECT = ("-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections")

    @pytest.mark.parametrize("cc", ["gcc", "clang"])
    @pytest.mark.parametrize("standard", ["c99", "c11", "c2x"])
    def test_the_header_gives_no_warning(self, kit, cc, standard):
        kit.must(cc, f"-std={standard}", "-Wall", "-Wextra", "-Werror", "-fsyntax-only",
                 *kit.package("--cflags", "testkit"), HERE / "small_unit.c")

    def test_collected_sections_and_criterion_first(self, kit, tmp_path):
        program = build(kit, tmp_path, "small_unit.c", flags=[*self.COLLECT, "-Wl,-z,start-stop-gc", "-lcriterion"])
        assert kit.run(program, "--list").stdout == self.SMALL
        assert kit.run(program).stdout.endswith("1 passed, 1 failed, 0 skipped\n")

    def test_collected_sections_with_criterions_header(self, kit, tmp_path):
        program = build(kit, tmp_path, "faulty_units.c", flags=self.COLLECT)
        assert kit.run(program, "good/unit").returncode == 0

    def test_tests_left_in_an_archive(self, kit, tmp_path):
        kit.must("gcc", "-c", *kit.package("--cflags", "testkit"), HERE / "small_unit.c", "-o", tmp_path / "small.o")
        kit.must("ar", "rc", tmp_path / "small.a", tmp_path / "small.o")
        done = kit.run(build(kit, tmp_path, tmp_path / "small.a"))
        assert done.returncode == 2
        assert "nothing selected" in done.stderr

    def test_tests_in_a_shared_library(self, kit, tmp_path):
        library = tmp_path / "libunits.so"
        kit.must("gcc", "-shared", "-fPIC", HERE / "faulty_units.c", "-o", library, "-lcriterion")
        program = build(kit, tmp_path, flags=["-Wl,--no-as-needed", library])
        assert kit.run(program, "good/unit").returncode == 0

    def test_the_users_main_wins(self, kit, tmp_path):
        program = build(kit, tmp_path, "small_unit.c", "own_main.c")
        listed = kit.run(program, "--list")
        assert (listed.stdout, listed.stderr) == (self.SMALL, "own main\n")
        done = kit.run(program)
        assert done.returncode == 1
        assert "as it should" in done.stderr

    def test_a_worker_does_not_overwrite_what_follows_a_tiny_main(self, kit, tmp_path):
        in_order = ["-Os", "-fno-reorder-functions", "-fno-toplevel-reorder"]
        assert kit.run(build(kit, tmp_path, "tiny_main.c", flags=in_order)).returncode == 0
