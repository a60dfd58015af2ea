"""tk_explore and tk_simulate. One file, so that the program is built once however the tests are spread."""

import json
import os
import re
import shlex
import signal
import subprocess
import time
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

from simulated import SIM, Simulated

CHAOS = {name: 1 << int(bit) for name, bit in re.findall(
    r"TK_CHAOS_(\w+) = 1 << (\d+)", (SIM.parents[1] / "runtime/include/testkit/sim.h").read_text())}


def place(file, text):
    """The file and number of the one line that has the text."""
    number, = (number for number, line in enumerate((SIM / file).read_text().splitlines(), 1) if text in line)
    return f"{file}:{number}"


class TestPrimitives:
    MISUSES = {
        "barrier": "value == 2 * round", "broadcast": "waits in pthread_cond_wait for changed",
        "c11_threads": "waits in cnd_wait for c11_changed", "cancel": "has ended without releasing mutex",
        "clocks": "TK_HOURS(6)", "condition": "waits in pthread_cond_wait for changed", "join": "value == 0",
        "kinds_of_mutex": "which it holds itself", "mutex": "value == 2", "once": "value == 1", "pipe": "&& value",
        "read_lock": "waits in pthread_rwlock_wrlock for rwlock", "semaphore": "value == 2", "spin_lock": "value == 2",
        "thread_locals": "*mine == number", "timed_wait": "pthread_cond_timedwait", "timeouts": "sem_timedwait",
        "c11_mutex": "value == 2", "trylock": "value == 2", "write_lock": "value == 2",
    }

    def test_each_keeps_its_promise_and_repeats_itself(self, sim):
        assert f"{len(self.MISUSES)} passed" in sim.passes("primitive", RUNS=4, TESTKIT_VERIFY=1)

    @pytest.mark.bulk
    def test_the_misuse_of_each_is_found(self, sim):
        results = sim.results("primitive", BROKEN=1)
        for name, words in self.MISUSES.items():
            assert words in results[f"primitive/{name}"]["report"].partition("steps:")[0], name

    @pytest.mark.bulk
    def test_a_spin_starves_nobody(self, sim):
        assert "6 passed" in sim.passes("spin", RUNS=3)

    def test_less_usual_promises_are_kept(self, sim):
        assert "6 passed" in sim.passes("idiom", RUNS=3)

    @pytest.mark.bulk
    def test_a_second_read_lock_behind_a_waiting_writer_is_a_deadlock(self, sim):
        report = sim.fails("idiom/writers_first", BROKEN=1)
        assert ": deadlock: " in report and "waits in pthread_rwlock_rdlock for for_writers" in report

    @pytest.mark.plain_only
    def test_a_sanitizer_that_is_linked_statically_sees_each_thread_once(self, kit, tmp_path):
        program = kit.compile([SIM / "idioms.c"], tmp_path / "idioms", cc="clang", flags=["-fsanitize=address"])
        assert "6 passed" in Simulated(kit, program, tmp_path).passes("idiom", RUNS=2)

    def test_a_spin_without_end_is_a_hang(self, sim):
        report = sim.fails("stuck/spinning")
        line = place("endings.c", "SPIN(variable")
        assert f"hang: the run does not end\n    main is still running  ({line})" in report


class TestEndings:
    def test_a_deadlock_says_who_holds_and_who_waits(self, sim):
        lines = sim.fails("stuck/cycle").splitlines()
        assert lines[1].endswith("deadlock: threads wait for what can never come")
        assert lines[2:6] == [f"    {text}  ({place('endings.c', mark)})" for text, mark in (
            ("main holds right", "takes right"),
            ("main waits in pthread_mutex_lock for left, which thread 1 holds", "wants left"),
            ("thread 1 holds left", "takes left"),
            ("thread 1 waits in pthread_mutex_lock for right, which main holds", "wants right"))]

    @pytest.mark.parametrize("name, lines", [
        ("itself", ["main waits in pthread_mutex_lock for left, which it holds itself"]),
        ("abandoned", ["thread 1 has ended without releasing left"]),
        ("unsignalled", ["main waits in pthread_join for thread 1", "thread 1 waits in pthread_cond_wait for never"]),
    ])
    @pytest.mark.bulk
    def test_other_deadlocks(self, sim, name, lines):
        report = sim.fails(f"stuck/{name}")
        assert all(f"\n    {line}  (endings.c:" in report for line in lines), report

    @pytest.mark.parametrize("name, words", [
        ("assert", "violation: assert(flag == 0) failed"), ("criterion", "violation: the flag is up"),
        ("abort", "crash: crashed with SIGABRT"), ("exit", "crash: exit(3) was called"),
        pytest.param("null", "crash: crashed with SIGSEGV", marks=pytest.mark.plain_only),
    ])
    @pytest.mark.bulk
    def test_a_failure_that_needs_a_switch_at_a_read(self, sim, name, words):
        report = sim.fails(f"end/{name}")
        line = place("endings.c", f"ENDING({name},")
        assert words in report and line in report.partition("steps:")[0]
        assert f"is pre-empted before it reads flag  ({line})" in report

    @pytest.mark.bulk
    def test_a_program_may_exit_with_zero(self, sim):
        assert "end/clean_exit: 40 runs" in sim.passes("end/clean_exit", RUNS=40)

    def test_an_escape_is_named_and_is_no_pass(self, sim):
        assert {name: (result["status"], result["report"]) for name, result in sim.results("escape").items()} == {
            f"escape/{call}": ("skipped", f"it cannot be simulated: {call} escapes the scheduler's control\n")
            for call in ("fork", "alarm", "flock", "kill")}

    def test_misuse_is_explained(self, sim):
        results = sim.results("misuse")
        for name, words in {"no_such_node": "there is no node 9", "never_run": "tk_sim_run was not called",
                            "empty_range": "an empty range", "nested": "cannot start another",
                            "overlap": "none in both", "outside": "tk_sim_note needs a thread"}.items():
            assert results[f"misuse/{name}"]["status"] == "failed" and words in results[f"misuse/{name}"]["report"]


class TestTraces:
    @pytest.mark.parametrize("name", ["trace/entropy", "fault/healing"])
    @pytest.mark.bulk
    def test_a_seed_gives_the_same_bytes(self, sim, name):
        def trace(seed):
            sim.passes(name, RUNS=1, TESTKIT_SEED=seed, TESTKIT_RECORD=sim.folder)
            return (sim.folder / f"{name.replace('/', '.')}.sim.jsonl").read_bytes()

        first = trace(1)
        assert first.count(b"\n") > 10 and first == trace(1)
        assert first.partition(b"\n")[2] != trace(2).partition(b"\n")[2]

    def test_verifying_passes_what_the_seed_controls(self, sim):
        assert "4 passed" in sim.passes("trace", "time", "fault/healing", "fault/lives", RUNS=10, TESTKIT_VERIFY=1)

    def test_verifying_shows_where_two_runs_part(self, sim):
        sim.passes("trace/entropy", RUNS=2, BROKEN=1)
        report = sim.fails("trace/entropy", RUNS=2, BROKEN=1, TESTKIT_VERIFY=1)
        assert "not deterministic: two runs of one schedule differ at step" in report
        assert len(set(re.findall(r"sleeps for \S+ ms", report))) == 2


class TestFaults:
    @pytest.mark.bulk
    def test_without_them_all_is_well(self, sim):
        assert "9 passed" in sim.passes("fault", RUNS=5, CHAOS=0)

    @pytest.mark.parametrize("name, kind, failure, fault", [
        ("chores", "ALLOCATION", "no memory", "an allocation fails"),
        ("chores", "SHORT_IO", "a short read", "read moves at most 7 of 8 bytes"),
        ("file", "SHORT_IO", "== 8) failed", "write moves at most 7 of 8 bytes"),
        ("chores", "WAKEUPS", "woken", "wakes on never without a signal"),
        ("chores", "DECLARED", "struck", "a cosmic ray"),
        ("window", "DECLARED", "the invariant is_off does not hold", "the disk is full"),
        ("clock", "CLOCK_SKEW", "the wall clock went back", "its clock is"),
        ("ping", "LATENCY", "did not come", "the message is late by"),
        ("ping", "PARTITIONS", "did not come", "partition"),
        ("stream", "MESSAGE_LOSS", "violation: got ", "the message is lost"),
        ("stream", "MESSAGE_REPEATS", "got 1 in place of 2", "the message comes again"),
        ("stream", "MESSAGE_REORDERING", "got 2 in place of 1", "the message lets others pass"),
        ("stream", "CRASHES", "started again", "crashes"),
        ("stream", "POWER_LOSS", "started again", "loses power"),
    ])
    @pytest.mark.bulk
    def test_each_kind_strikes_and_is_shown(self, sim, name, kind, failure, fault):
        assert failure in sim.fails(f"fault/{name}", CHAOS=CHAOS[kind]).splitlines()[1]
        assert any(moment["kind"].startswith("fault") and fault in moment["text"]
                   for moment in sim.moments(f"fault/{name}"))

    @pytest.mark.bulk
    def test_latency_and_skew_neither_lose_nor_reorder(self, sim):
        assert " delays" in sim.passes("fault/stream", RUNS=30, CHAOS=CHAOS["LATENCY"] | CHAOS["CLOCK_SKEW"])

    def test_all_heals_before_the_final_check(self, sim):
        printed = sim.passes("fault/healing", "fault/window", RUNS=40, CHAOS=sum(CHAOS.values()), UNWATCHED=1)
        for words in "partitions", "crashes", "lost messages", "skewed clocks", "declared faults":
            assert re.search(rf"\d {words}", printed)

    @pytest.mark.bulk
    def test_a_declared_partition_may_be_one_way(self, sim):
        assert " partitions" in sim.passes("fault/one_way", RUNS=30)
        assert "a ping was lost" in sim.fails("fault/one_way", BROKEN=1)

    @pytest.mark.bulk
    def test_a_crash_ends_the_operations_and_completions_of_its_node(self, sim):
        assert " crashes" in sim.passes("fault/lives", RUNS=30)
        assert "an operation was cut short" in sim.fails("fault/lives", BROKEN=1)

    @pytest.mark.bulk
    def test_completions_come_in_either_order(self, sim):
        assert "failed in arrive" in sim.fails("time/completions", BROKEN=1)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs).get("class", "")))

    def handle_data(self, data):
        self.text += data


class TestFailures:
    SAMPLE = (SIM / "sample-1.schedule").read_text()

    @pytest.mark.bulk
    def test_shrinking_takes_out_operations_faults_and_switches(self, sim):
        report = sim.fails("shrink/bank")
        assert re.search(r"shrinking took operations from \d+ to 2, faults from \d+ to 1, switches from \d+ to", report)
        assert sim.decisions("shrink/bank").count("switch") <= 2
        assert [moment["text"] for moment in sim.moments("shrink/bank") if "withdraws" in moment["text"]] == [
            "withdraws 7"] * 2

    def test_a_long_report_keeps_its_cause_and_its_last_steps(self, sim):
        earlier, _, last = sim.fails("shrink/long_story").partition("The last steps:\n")
        assert re.search(r"Earlier faults and switches:\n.* the cause ", earlier)
        assert re.findall(r"step (\d+)", last) == [str(number) for number in range(11, 51)]

    def test_the_timeline_has_lanes_windows_lines_and_the_violation(self, sim):
        report = sim.fails("fault/stream", CHAOS=CHAOS["PARTITIONS"], TESTKIT_SEED=5)
        path = sim.artifact("fault/stream", ".html")
        assert f"the timeline is in {path}\n" in report and "rerun: TESTKIT_SEED=5 " in report
        page = Page(path)
        for words in "server", "partition", "<b>number</b> 1", place("worlds.c", "<b>number"), "got 0 of 1":
            assert words in page.text
        assert {"window", "violation"} <= {name for _, classes in page.tags for name in classes.split()}
        assert "<b>number" not in path.read_text()

    def test_the_reproducer_runs_first_until_the_bug_is_fixed(self, sim):
        assert sim.results("primitive/once", TESTKIT_REPLAY=1)["primitive/once"]["status"] == "skipped"
        sim.fails("primitive/once", BROKEN=1)
        assert "the saved reproducer still fails" in sim.fails("primitive/once", BROKEN=1, RUNS=1, TESTKIT_SEED=9)
        assert ": 3 runs" in sim.passes("primitive/once", RUNS=3)

    def test_a_stored_reproducer_still_replays(self, sim):
        report = sim.fails("shrink/bank", REPLAY=self.SAMPLE)
        assert "overdrawn" in report and report.count("withdraws 7") == 2 and "is pre-empted" in report
        sim.passes("shrink/bank", REPLAY=re.sub("fault .*\n", "", self.SAMPLE))

    @pytest.mark.parametrize("old, new, words", [
        ("schedule 1", "schedule 2", "replay:1: this reproducer has version 2, and needs a newer Testkit"),
        ("testkit", "", "this is no reproducer of a simulation"), ("end\n", "", "cut off before its 'end'"),
        ("fault", "mishap", "expected a kind of decision"), ("end\n", "end\nmore", "there is more after"),
    ])
    def test_a_damaged_reproducer_is_refused(self, sim, old, new, words):
        assert words in sim.fails("shrink/bank", REPLAY=self.SAMPLE.replace(old, new))


def logged(path, column):
    return [int(line.split()[column]) for line in path.read_text().splitlines()]


class TestLongRuns:
    @staticmethod
    def start(sim, *words, **env):
        """In a group of its own, as a shell starts a command."""
        return subprocess.Popen([sim.program, "--json=report.json", *words], cwd=sim.folder, start_new_session=True,
                                env={**sim.kit.environment(), "TESTKIT_BUDGET": "20s", **env}, text=True,
                                stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))

    @staticmethod
    def interrupt(sim, process):
        os.killpg(process.pid, signal.SIGINT)
        printed, _ = process.communicate(timeout=60)
        assert process.returncode == -signal.SIGINT
        return printed, {test["name"]: test for test in json.loads((sim.folder / "report.json").read_text())["tests"]}

    def test_progress_and_a_clean_stop(self, sim):
        with self.start(sim, "-j2", "soak/numbers", "soak/plain_sleep", "trace") as process:
            line = process.stderr.readline()
            printed, results = self.interrupt(sim, process)
        assert re.fullmatch(r"soak/numbers: \d+ runs in \d+ s of 20 s, and no failure so far\n", line)
        runs = results["soak/numbers"]["runs"]
        assert f"soak/numbers: {runs} runs, up to" in printed and "0 passed, 0 failed, 3 skipped" in printed
        assert {name: result["report"] for name, result in results.items()} == {
            "soak/numbers": f"interrupted after {runs} runs, of which none failed\n",
            "soak/plain_sleep": "interrupted\n", "trace/entropy": "not started, because of an interrupt\n"}

    def test_a_stop_while_shrinking_keeps_the_failure(self, sim):
        log = sim.folder / "log"
        with self.start(sim, "soak/slow_to_shrink", LOG=str(log)) as process:
            while not log.exists() and process.poll() is None:
                time.sleep(0.005)
            printed, results = self.interrupt(sim, process)
        assert results["soak/slow_to_shrink"]["status"] == "failed"
        assert "too large" in printed and "shrinking was cut short" in printed
        assert "draw" in sim.decisions("soak/slow_to_shrink")

    @pytest.mark.plain_only
    @pytest.mark.parametrize("runs, verify", [(300, 0), (100, 1)])
    def test_memory_stays_flat(self, sim, runs, verify):
        sim.passes("soak/numbers", RUNS=runs, LOG=sim.folder / "log", TESTKIT_VERIFY=verify)
        pages = logged(sim.folder / "log", 1)
        assert len(pages) >= runs and min(pages[-10:]) <= max(pages[20:30]) + 1


class TestShards:
    @staticmethod
    def split(sim, *words, **env):
        command = f"LOG={{}}.log TESTKIT_SHARD={{}}/3 {shlex.quote(str(sim.program))} --json={{}}.json --xml={{}}.xml"
        return sim.kit.run("parallel", "--plain", "-j3", command, *words, ":::", 1, 2, 3, cwd=sim.folder,
                           env={"RUNS": "10", "HOME": str(sim.folder), **env}).returncode

    @staticmethod
    def merge(sim, *words):
        return sim.kit.run("testkit", "merge", *words, cwd=sim.folder)

    @pytest.mark.bulk
    def test_shards_share_out_the_seeds_and_their_reports_merge(self, sim):
        sim.passes("soak/numbers", RUNS=30, LOG="all.log")
        numbers = logged(sim.folder / "all.log", 0)
        assert self.split(sim, "soak/numbers") == 0
        assert len(set(numbers)) == 30
        assert [logged(sim.folder / f"{shard + 1}.log", 0) for shard in range(3)] == [numbers[i::3] for i in range(3)]
        assert ElementTree.parse(sim.folder / "2.xml").find("testsuite").get("name") == "testkit shard 2/3"
        merged = self.merge(sim, "1.json", "2.json", "3.json")
        assert (merged.returncode, merged.stdout) == (
            0, "PASS soak/numbers: 30 runs in all\n1 passed, 0 failed, 0 skipped\n")

        assert self.split(sim, "soak/numbers", UNLUCKY=str(numbers[4])) == 1
        merged = self.merge(sim, "--json", "1.json", "2.json", "3.json")
        test, = json.loads(merged.stdout)["tests"]
        assert (merged.returncode, test["status"], test["runs"]) == (1, "failed", 22)
        assert test["report"].startswith("shard 2/3 failed:\n") and "rerun: TESTKIT_SHARD=2/3 " in test["report"]
        assert sim.artifact("soak/numbers", ".shard-2-of-3.html").exists()
        sim.fails("soak/numbers", UNLUCKY=numbers[4], TESTKIT_SHARD="2/3", TESTKIT_REPLAY=1)

    SAMPLE = (SIM / "report-1.json").read_text()

    @pytest.mark.parametrize("old, new, status, words", [
        ("1/2", "2/2", 0, 'PASS a/"b": 14 runs in all\nSKIP a/c\nshard 1/2 skipped:\nno é\n'),
        ("1/2", "1/2", 1, "both 'one' and 'two' have shard 1/2"),
        ("1/2", "2/3", 1, "which an earlier report splits in 2"),
        ("1/2", "3/2", 1, "not i/n with i from 1 to n"),
        (SAMPLE, '{"version": 1, "tests": []}', 1, 'FAIL a/"b": 7 runs in all\nno report has shard 2/2\n'),
        ('"version": 1', '"version": 2', 1, "needs a newer Testkit"),
        ("]}", "", 1, "'two' is not a whole report"),
        (SAMPLE, "", 1, "'two' is not a whole report"),
    ], ids=range(8))
    def test_merging_a_stored_report_with_another(self, kit, tmp_path, old, new, status, words):
        (tmp_path / "one").write_text(self.SAMPLE)
        (tmp_path / "two").write_text(self.SAMPLE.replace(old, new))
        done = kit.run("testkit", "merge", "one", "two", cwd=tmp_path)
        assert done.returncode == status and words in done.stdout + done.stderr, done.stdout + done.stderr
