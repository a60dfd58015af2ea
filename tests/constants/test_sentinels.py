"""The checks of `testkit sentinel` pass correct codes and error structs, and each fails for its own reason."""

import re

import pytest

pytestmark = pytest.mark.bulk

BAD = {
    "BadTwins/distinct": "TWIN_A and TWIN_B are both 1",
    "BadCount/count": "FEW_COUNT is 9, but there are 2 values",
    "BadZero/ok": "ZERO_FULL is 0, so it reads as success",
    "BadOk/ok": "SEVEN_FULL equals FINE",
    "BadName/name-prefix": "STRAY_FULL does not start with MINE_",
    "BadErrno/no-overlap": "LOW_FULL is 2, and so is ENOENT of errno.h",
    "BadEnum/no-overlap": "NEAR_FULL is 501, and so is NET_SLOW of neighbour.h",
    "BadMacro/no-overlap": "FAR_FULL is 700, and so is NEIGHBOUR_EBUSY",
    "BadSidecar/no-overlap": "SIDE_FULL is 600, and so is NET_FAST of neighbour.tk.h",
}
FAULTS = [
    ("no-prefix", "Disk", "message-prefix", 'DISK_EFULL, "full", does not start with "disk: "'),
    ("twin-message", "Disk", "messages", "DISK_EFULL and DISK_EWORN have the same message"),
    ("empty-message", "Disk", "messages message-prefix", "DISK_EWORN has no message"),
    ("no-message", "Disk", "unknown-code", "for an unknown code; if that is meant, add 'except=DISK_EGONE'"),
    ("unknown-null", "Disk", "unknown-code", "gives NULL for the unknown code"),
    ("unknown-crashes", "Disk", "unknown-code", "disk_strerror(-1100)"),
    ("not-fallback", "zero", "unknown-code", "not the fallback"),
    ("is-at-least", "Job", "is", "an error of JOB_LOST is JOB_LATE"),
    ("is-never", "Job", "is", "an error of JOB_LATE is not JOB_LATE"),
    ("is-root", "Job", "is", "caused by one of JOB_LATE, is not JOB_LOST"),
    ("endless", "Job", "unwrap", "the chain does not end: job_cause gives the error itself"),
    ("drops-cause", "Job", "unwrap", "the cause is lost: job_cause gives NULL"),
    ("skips-cause", "Job", "unwrap", "the cause is lost: job_cause gives another error"),
    ("wrap-forgets", "boxed_code", "unwrap", "the cause is lost: boxed_inner gives NULL"),
    ("wrap-fails", "boxed_code", "is unwrap fields", "boxed_new gives NULL for BOXED_WET"),
    ("no-text", "boxed_code", "fields", "boxed_text gives NULL for an error of BOXED_TORN"),
    ("hides-name", "Job", "fields", "'name' does not show"),
    ("hides-line", "Job", "fields", "'where.line' does not show"),
    ("hides-code", "Job", "fields", "the code does not show"),
    ("struct-prefix", "Job", "message-prefix", 'does not start with "job "'),
]


@pytest.fixture(scope="module")
def unplanted(sentinels):
    return sentinels.verdicts()


def test_only_the_groups_with_bad_values_fail(unplanted):
    verdicts, printed = unplanted
    assert {name for name, verdict in verdicts.items() if verdict == "failed"} == {f"sentinel/{name}" for name in BAD}
    for reason in BAD.values():
        assert reason in printed
    assert "FAR_GONE" not in printed


def test_correct_codes_and_structs_are_exercised(unplanted):
    passed = {name for name, verdict in unplanted[0].items() if verdict == "passed"}
    for group, checks in {"Disk": "distinct ok messages message-prefix unknown-code no-overlap",
                          "Job": "name-prefix message-prefix is unwrap fields", "boxed_code": "ok is unwrap fields",
                          "zero": "ok count name-prefix messages unknown-code"}.items():
        assert passed >= {f"sentinel/{group}/{check}" for check in checks.split()}


def test_a_skip_says_what_would_enable_the_check(unplanted):
    verdicts = unplanted[0]
    assert verdicts["sentinel/Unmade/is"] == "nothing says what the field 'text' holds; add wrap=FN"
    assert verdicts["sentinel/Unmade/unwrap"] == "add 'unwrap=FN' to the 'sentinel' directive"
    assert verdicts["sentinel/BadErrno/messages"] == "put '//testkit:sentinel message=FN' on it"


@pytest.mark.parametrize("fault, group, checks, reason", FAULTS, ids=[row[0] for row in FAULTS])
def test_a_fault_fails_its_own_check(sentinels, fault, group, checks, reason):
    failed, printed = sentinels.failures(f"sentinel/{group}", fault=fault)
    assert failed == {f"sentinel/{group}/{check}" for check in checks.split()}
    assert reason in printed


def test_sqlite_needs_its_unused_codes_excepted(kit, tmp_path):
    sidecar = (kit.root / "examples/journal/libraries.tk.h").read_text()
    (tmp_path / "all.tk.h").write_text(re.sub(r"except=\S+", "", sidecar))
    kit.must("testkit", "sentinel", "all.tk.h", "sqlite", cwd=tmp_path)
    program = kit.compile([tmp_path / "errors.gen_test.c"], tmp_path / "checks", flags=["-lsqlite3"])
    printed = kit.run(program, "sentinel/sqlite/unknown-code").stdout
    accused = set(re.findall(r'"unknown error" for (\w+)', printed))
    assert {"SQLITE_INTERNAL", "SQLITE_EMPTY", "SQLITE_FORMAT"} <= accused
    assert all(name in sidecar for name in accused)
