"""Classic concurrency bugs, and whole programs with such bugs. `./dev bench simulation` tries more seeds."""

import pytest

pytestmark = pytest.mark.bulk

DEADLOCKS = {"lock_order", "lost_wakeup", "one_signal_for_two", "philosophers"}
CRASHES = {"order_violation": "crashed with SIGSEGV", "crowd": "exit(-1) was called",
           "wrong_lock": "crashed with SIGABRT"}


def test_each_bug_is_found_and_replays(bugs):
    found = bugs.results("broken", RUNS=2000)
    replayed = bugs.results("broken", TESTKIT_REPLAY=1)
    assert len(found) == 22
    for test, result in found.items():
        name = test.removeprefix("broken/")
        headline = result["report"].partition("\n")[0]
        assert (": deadlock: " if name in DEADLOCKS else CRASHES.get(name, ": violation: assert(")) in headline, test
        assert replayed[test]["report"].partition("note:")[0] == result["report"].partition("note:")[0]


def test_no_fixed_version_is_accused(bugs):
    assert "22 passed" in bugs.passes("fixed", RUNS=10)
