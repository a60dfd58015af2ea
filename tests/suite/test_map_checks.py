"""Each check passes a correct map, and rejects a map that breaks its contract, for that reason."""

import pytest

pytestmark = pytest.mark.bulk

# The fault, the check that must find it, and what its report must say.
FAULTS = [
    ("put-drops", "map_put/read-after-write", "gave miss after it was written, want ok"),
    ("put-refuses", "map_put/read-after-write", "gave failure for a new key, want ok"),
    ("corrupt", "map_put/read-after-write", "gave the wrong value after it was written"),
    ("empty-dropped", "map_put/read-after-write", ', "", 0);'),
    ("stops-at-nul", "map_put/read-after-write", "gave the wrong value"),
    ("short-keys", "map_put/read-after-write", "gave the wrong value"),
    ("growth-loses", "map_put/read-after-write", "gave miss after other keys were written"),
    ("get-consumes", "map_put/read-after-write", "when it was read again"),
    ("length-too-long", "map_put/read-after-write", "a length beyond the buffer"),
    ("overwrite-ignored", "map_put/overwrite", "wrong value after it was overwritten"),
    ("overwrite-keeps-length", "map_put/overwrite", "wrong value after it was overwritten"),
    ("overwrite-hits-neighbour", "map_put/overwrite", "after another key was overwritten"),
    ("overwrite-counts", "map_put/overwrite", "map_count gave 2 after an overwrite, want 1"),
    ("add-replaces", "map_add/add", "wrong value after it was added a second time"),
    ("add-says-ok", "map_add/add", "gave ok for a present key, want exists"),
    ("miss-is-ok", "map_get/miss", "gave ok for a key that was never written, want miss"),
    ("miss-is-io", "map_get/miss", "gave failure for a key that was never written, want miss"),
    ("prefix-matches", "map_get/miss", "gave ok for a key that was never written"),
    ("has-always", "map_has/miss", "want miss"),
    ("has-never", "map_has/read-after-write", "want ok"),
    ("del-keeps", "map_del/delete-removes", "gave ok after it was deleted, want miss"),
    ("del-takes-next", "map_del/delete-removes", "after other keys were deleted"),
    ("del-keeps-count", "map_count/count", "after a delete"),
    ("del-miss-is-ok", "map_del/miss", "add 'absent ok'"),
    ("del-miss-takes-one", "map_del/miss", "after a missing key was deleted"),
    ("count-off-by-one", "map_count/count", "gave 1 on a fresh subject, want 0"),
    ("clear-keeps", "map_clear/clear", "gave ok after a clear, want miss"),
    ("clear-keeps-count", "map_clear/clear", "gave 1 after a clear, want 0"),
    ("overwrite-leaks", "plain/leaks", "24 bytes allocated by"),
    ("growth-leaks", "plain/leaks", "during map_put(self"),
    ("long-value-leaks", "plain/leaks", "more calls */"),
    ("refusal-leaks", "plain/leaks", "during map_add(self"),
    ("leaks-descriptor", "plain/leaks", "file descriptors"),
    ("compact-leaks", "map_compact/smoke", "each instance leaks 24 bytes in 1 block"),
    ("compact-crashes", "map_compact/smoke", "SIGABRT"),
    ("compact-exits", "map_compact/smoke", "exit"),
    ("no-instance", "map_free/smoke", "the subject 'plain' could not be constructed"),
]


@pytest.mark.parametrize("seed", ["", "1", "2", "3"])
def test_correct_map_passes_everything(faulty, seed):
    verdicts = faulty.run(TESTKIT_SEED=seed)
    assert (verdicts.failed, verdicts.skipped) == ({}, {})
    assert {f"plain/{check}" for _, check, _ in FAULTS if not check.startswith("plain/")} < set(verdicts.passed)


@pytest.mark.parametrize("fault, check, report", FAULTS)
def test_fault_is_rejected_for_its_reason(faulty, fault, check, report):
    for seed in [""] if "leaks" in fault else ["", "1", "2"]:
        done = faulty.check(check, FAULT=fault, TESTKIT_SEED=seed)
        assert done.returncode == 1
        assert report in done.stdout
        assert "faulty.h:" in done.stdout and "rerun: " in done.stdout


@pytest.mark.parametrize("fault, failing", [
    ("count-off-by-one", {"plain/map_count/count"}),
    ("add-says-ok", {"plain/map_add/add"}),
    ("has-never", {"plain/map_has/read-after-write"}),
    ("clear-keeps", {"plain/map_clear/clear"}),
    ("compact-crashes", {"plain/map_compact/smoke"}),
    ("caches", set()),
])
def test_only_the_guilty_check_fails(faulty, fault, failing):
    assert set(faulty.run(FAULT=fault).failed) == failing


def test_failure_shows_the_calls_as_c(faulty):
    lines = faulty.check("map_del/delete-removes", FAULT="del-keeps").stdout.splitlines()
    calls = [line.strip() for line in lines if line.startswith("    ")]
    key = calls[1].split('"')[1]
    assert calls[0].startswith("self = map_new();")
    assert calls[3] == f'map_del(self, "{key}");  // 0 (ok)'
    assert calls[4].startswith(f'map_get(self, "{key}", out.ptr, out.cap, &out.len);  // 0 (ok), out = "')


def test_hang_is_one_failed_check_that_shows_its_call(faulty):
    done = faulty.check("map_compact/smoke", "--timeout", "0.3", FAULT="compact-hangs")
    assert done.returncode == 1
    assert "self = map_new();" in done.stdout and "map_compact(self, " in done.stdout


def test_crash_among_many_checks_fails_only_its_own(kit, faulty):
    done = kit.run(faulty.program, env={"FAULT": "compact-crashes"})
    assert done.returncode == 1
    assert f"{len(faulty.names()) - 1} passed, 1 failed, 0 skipped" in done.stdout
    assert "map_compact(self, " in done.stdout


def test_same_seed_gives_the_same_report(faulty):
    reports = [faulty.check("map_put/overwrite", FAULT="overwrite-ignored", TESTKIT_SEED=seed).stdout for seed in "778"]
    assert reports[0] == reports[1] != reports[2]
