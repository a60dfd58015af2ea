"""The `linearizable` check: races that it must find, and thread-safe code that it must leave alone."""

import html
import json
import os
import re

import pytest

pytestmark = pytest.mark.bulk

INTERFACES = ("Map", "Tally", "Set", "Cache", "Lagging", "Index", "Queue", "Stack", "Pipe", "Shelf", "Bank", "Tickets")
REAL = {"THREADS": "real"}  # the subject then escapes the scheduler
BRIEF = {"TESTKIT_BUDGET": "1ms"}  # so it runs the fewest rounds that it ever does


@pytest.fixture(scope="module")
def threaded(modeller):
    return build(modeller)


def build(modeller, *flags, cc="gcc"):
    others = modeller.kit.root / "tests/model/subjects/threaded_others.c"
    return modeller.build("threaded", *INTERFACES, flags=[others, *flags], cc=cc)


def check(interface):
    return f"{interface}/it/linearizable"


def calls(report):
    """Those of a history, each as its two times and its text."""
    return re.findall(r"^    /\* +(\d+)\.\.(\d+) +\*/ (.*)", report, re.M)


@pytest.mark.parametrize("interface, habit, model", [
    ("Map", "replaces-in-two-steps", "a map"),
    ("Map", "clears-one-by-one", "a map"),
    ("Cache", "writes-back", "a cache"),
    ("Queue", "pops-after-peeking", "a queue"),
    ("Queue", "empty-when-contended", "a queue"),
    ("Pipe", "publishes-early", "a queue"),
    ("Shelf", "reads-freed-slot", "a stack"),
    ("Tally", "bumps-in-two-steps", "what one thread gets from a fresh instance"),
    ("Bank", "sums-in-two-steps", "what one thread gets from a fresh instance"),
])
def test_a_race_is_found_and_shrunk(threaded, interface, habit, model):
    report = threaded.fails(check(interface), HABIT=habit, **REAL)
    assert f"not linearizable: no order of these calls fits {model}" in report
    assert 2 <= len(calls(report)) <= 8, report


@pytest.mark.parametrize("lock, habit", [
    ("mutex", "adds-after-looking"), ("spin", "adds-after-looking"), ("c11", "adds-after-looking"),
    ("condition", "adds-after-looking"), ("rwlock", "adds-under-read-lock"),
])
def test_a_window_opens_on_one_processor_with_any_lock(kit, threaded, lock, habit, tmp_path):
    done = kit.run("taskset", "-c", min(os.sched_getaffinity(0)), threaded.program, f"model/{check('Set')}",
                   env={"LOCK": lock, "HABIT": habit, **REAL}, cwd=tmp_path)
    report = done.stdout + done.stderr
    added = r"set_add\(self, \d+\);  // 1 \(ok\)"
    assert re.search(rf"fits a set\n  thread 1:\n.*({added})\n  thread 2:\n.*\1\nnote", report), report
    starts, ends, _ = zip(*calls(report))
    assert max(map(int, starts)) < min(map(int, ends))


def test_what_the_scheduler_finds_is_replayed(threaded, tmp_path):
    habit = {"HABIT": "adds-after-looking", "TESTKIT_ARTIFACTS": str(tmp_path)}
    report = threaded.fails(check("Set"), **habit)
    assert "is pre-empted" in report and len(calls(report)) == 2
    assert report.count("calls were inferred from signatures") == 1
    assert calls(threaded.fails(check("Set"), TESTKIT_REPLAY="1", **habit)) == calls(report)


def test_a_scheduled_deadlock_names_the_holders(threaded):
    assert re.search(r"caller \d waits in pthread_mutex_lock for object \d, which caller \d holds",
                     threaded.fails(check("Bank"), HABIT="locks-in-any-order"))


def test_a_race_that_needs_many_keys_is_found(threaded):
    assert len(calls(threaded.fails(check("Map"), HABIT="hides-while-growing"))) >= 8


def test_a_deadlock_names_the_holders(threaded):
    report = threaded.fails(check("Bank"), HABIT="locks-in-any-order", **REAL)
    assert "deadlock: each thread that has not ended waits" in report
    assert re.search(r"bank_transfer\(self, \d+\);  <- waits for a lock that thread \d holds", report)
    assert re.search(r"bank_total\(self\);  <- waits for a lock that thread \d holds", report)


def test_a_lock_that_is_kept_is_a_deadlock(threaded):
    assert re.search(r"waits for a lock that (it holds itself|thread \d never released)",
                     threaded.fails(check("Queue"), HABIT="keeps-lock", **REAL))


def test_threads_that_outlive_their_instance_fail(threaded):
    assert "threads outlive 'map_free'" in threaded.fails(check("Map"), HABIT="leaks-thread")


def test_a_call_that_ends_its_thread_fails(threaded):
    assert "'tickets_draw' ended the thread that called it" in threaded.fails(check("Tickets"), HABIT="ends-its-thread")


def test_a_pass_says_what_was_covered(threaded):
    report = threaded.passes(check("Set"), HABIT="counts-late")
    assert re.search(r": 500 histories of \d+ calls, 0 more undecided within 4 MiB; ", report)
    assert re.search(r" [1-9]\d* lock operations, [1-9]\d* switches", report)
    assert re.search(r"set_add: \d+ failure, \d+ ok\n", report)
    assert re.search(r"set_count: \d+ ok; not judged: it is 'concurrent weak'", report)


def test_a_budget_replaces_the_number_of_histories(threaded):
    assert ": 60 histories" in threaded.passes(check("Stack"), **BRIEF)
    assert "TESTKIT_BUDGET is 'soon'" in threaded.fails(check("Stack"), TESTKIT_BUDGET="soon")


@pytest.mark.parametrize("interface, habit, says", [
    ("Map", "", "map_clear: "),
    ("Map", "refuses", " nomem"),
    ("Map", "grows-pool", "map_put: "),
    ("Map", "never-replaces", "so it was compared with itself"),
    ("Map", "counts-one-more", "not judged: it departs from the model on a single thread too"),
    ("Tally", "", "not judged: it has no verb, and may be a statistic"),
    ("Cache", "", "cache_find: "),
    ("Index", "", "index_put: "),
    ("Queue", "full-when-contended", " full"),
    ("Queue", "busy-when-contended", " busy"),
    ("Pipe", "", "pipe_pop: "),
    ("Shelf", "", "shelf_push: "),
    ("Bank", "", "bank_total: "),
    ("Tickets", "has-few-thread-slots", "tickets_draw: "),
])
def test_correct_code_passes(threaded, interface, habit, says):
    assert says in threaded.passes(check(interface), HABIT=habit, **BRIEF)


@pytest.mark.parametrize("lock", ["rwlock", "spin", "c11", "condition"])
def test_correct_code_passes_with_any_lock(threaded, lock):
    assert re.search(r" [1-9]\d* switches", threaded.passes(check("Map"), LOCK=lock, **BRIEF))


@pytest.mark.parametrize("interface, habit, reason", [
    ("Lagging", "", "'eventually' lets reads lag behind writes"),
    ("Pipe", "takes-all-there-is", "'spsc' is judged only for a queue of items"),
    ("Tickets", "tells-the-time", "answers"),
    ("Tickets", "counts-by-thread", "answers"),
    ("Tickets", "skips-now-and-then", "answers"),
])
def test_what_cannot_be_judged_is_skipped(threaded, interface, habit, reason):
    done = threaded.run(check(interface), HABIT=habit)
    assert done.returncode == 77 and reason in done.stdout + done.stderr


@pytest.mark.plain_only
@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_thread_sanitizer_sees_the_subject_and_not_the_turns(modeller, cc):
    model = build(modeller, "-fsanitize=thread", cc=cc)
    for interface in ("Map", "Pipe", "Bank"):
        assert "ThreadSanitizer" not in model.passes(check(interface), **BRIEF)
    assert "not linearizable" in model.fails(check("Set"), HABIT="adds-after-looking")
    done = model.run(check("Map"), HABIT="adds-under-read-lock", LOCK="rwlock")
    assert done.returncode and "ThreadSanitizer: data race" in done.stdout + done.stderr


def test_a_failure_leaves_a_timeline_of_the_reported_calls(kit, threaded, tmp_path):
    habit = {"HABIT": "adds-after-looking", "TESTKIT_ARTIFACTS": str(tmp_path), **REAL}
    report = threaded.fails(check("Set"), TESTKIT_SEED="7", TESTKIT_SHARD="2/3", **habit)
    page = tmp_path / "model.Set.it.linearizable.shard-2-of-3.html"
    assert f"note: the timeline is in {page}\n" in report
    header, *moments = map(json.loads, page.with_suffix(".jsonl").read_text().splitlines())
    assert (header["seed"], header["lanes"]) == ("7", ["the test's thread", "thread 1", "thread 2"])
    assert [moment["kind"] for moment in moments] == ["begin"] * 2 + ["end"] * 2 + ["violation"] * 2
    for lane, (_, _, line) in enumerate(calls(report), 1):
        begin, end, violation = (moment for moment in moments if moment["lane"] == lane)
        assert f"{begin['text']}  // {end['text']}" == line
        assert begin["link"] == end["link"] == violation["link"]
        assert "set_add(" in (kit.root / "tests/model/subjects/threaded.h").read_text().split("\n")[begin["line"] - 1]
    assert page.read_text().count('class="call blamed"') == 2
    rerun = html.unescape(re.search(r'id="rerun">(.*?)<', page.read_text())[1])
    assert rerun.startswith("TESTKIT_SEED=7 TESTKIT_SHARD=2/3 ")
    assert "fits a set" in kit.run("sh", "-c", rerun, env=habit).stdout
