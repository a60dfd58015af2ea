"""Classic concurrency bugs, and whole programs with such bugs. `./dev bench simulation` tries more seeds."""

import pytest

DEADLOCKS = {"lock_order", "lost_wakeup", "one_signal_for_two", "philosophers"}
CRASHES = {"order_violation": "crashed with SIGSEGV", "crowd": "exit(-1) was called",
           "wrong_lock": "crashed with SIGABRT"}


@pytest.mark.bulk
def test_each_bug_is_found_and_replays(kit, bugs):
    crashes = {**CRASHES, "order_violation": "see standard error"} if kit.sanitizer_flags else CRASHES
    found = bugs.results("broken", RUNS=2000)
    replayed = bugs.results("broken", TESTKIT_REPLAY=1)
    assert len(found) == 22
    for test, result in found.items():
        name = test.removeprefix("broken/")
        headline = result["report"].partition("\n")[0]
        assert (": deadlock: " if name in DEADLOCKS else crashes.get(name, ": violation: assert(")) in headline, test
        assert replayed[test]["report"].partition("note:")[0] == result["report"].partition("note:")[0]


def test_no_fixed_version_is_accused(bugs):
    assert "22 passed" in bugs.passes("fixed", RUNS=10)
