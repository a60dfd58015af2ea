"""Subjects side by side: on generated calls, on a trace, and as the shadow of a running program."""

import re

import pytest

pytestmark = pytest.mark.bulk


def verdicts(report):
    return dict(re.findall(r"(\w+) against [\w ]+: ([\w-]+): ", report))


def rollout(shop, interface, *options, **env):
    status, report = shop.run("rollout", "--verbose", *options, f"rollout/{interface}/generated", **env)
    return status, verdicts(report), report


@pytest.mark.parametrize("interface", ["Store", "Till", "Pool"])
def test_equivalent_subjects_match(shop, interface):
    status, found, report = rollout(shop, interface)
    assert status == 0 and set(found.values()) == {"match"}, report
    assert int(re.search(r"(\d+) compared", report)[1]) > 200


@pytest.mark.parametrize("fault, verdict", [
    ("stale", "observation-mismatch"), ("skips-last", "observation-mismatch"), ("crashes", "observation-mismatch"),
    ("hangs", "clone-infra-failure"), ("unbuilt", "clone-infra-failure"),
])
def test_one_subject_fails_and_the_other_goes_on(shop, fault, verdict):
    status, found, report = rollout(shop, "Store", *["--timeout=1"] * (fault == "hangs"), FAULT=fault)
    assert (status, found) == (1, {"new": verdict, "third": "match"}), report


def test_a_reference_that_crashes_accuses_nobody(shop):
    status, found, report = rollout(shop, "Store", FAULT="old-crashes")
    assert status == 1 and set(found.values()) == {"reference-infra-failure"} and "signal 6" in report, report


def test_both_sides_may_fail(shop):
    status, found, report = rollout(shop, "Store", FAULT="none-built")
    assert status == 1 and set(found.values()) == {"both-infra-failure"}, report


def test_the_report_is_by_method_and_shrunk(shop):
    report = rollout(shop, "Store", FAULT="miscounts")[2].split("third against")[0]
    assert re.findall(r"  (\w+): \d+ compared, [1-9]\d* diverged", report) == ["count"]
    assert report.count(" self->") == 3, report


@pytest.mark.parametrize("fault, path", [("no-time", "made_at"), ("rounds", "total"), ("other-code", "codes"),
                                         ("wrong-id", "id")])
def test_an_equivalence_still_discriminates(shop, fault, path):
    status, found, report = rollout(shop, "Till", FAULT=fault)
    assert (status, found) == (1, {"new": "observation-mismatch"}) and f"out.{path} is " in report, report


def test_a_threshold_and_the_fixtures_own_equivalence(own_shop):
    fixture = """TK_HOOK(Till, equivalent, Till *) {
        const Receipt *const *pair = hook->argument;
        hook->done = pair[0]->order.cents == pair[1]->order.cents && pair[0]->made_at;
    }"""
    own_shop.edit("nomem=-ENOMEM", "nomem=-ENOMEM\n//testkit:rollout threshold=1%")
    own_shop.build("rollout", "differential-rollout", fixture=fixture)
    status, _, report = rollout(own_shop, "Store", FAULT="miscounts")
    assert status == 0 and re.search(r"count: \d+ compared, [1-9]", report), report
    assert rollout(own_shop, "Store", FAULT="skips-last")[0] == 1
    assert rollout(own_shop, "Till", FAULT="rounds")[0] == 0 and rollout(own_shop, "Till", FAULT="no-time")[0] == 1


def test_calls_may_come_from_a_trace(shop, tmp_path):
    path = tmp_path / "churn.jsonl"
    shop.run("program", "churn", "record", path, 200)
    path.write_text(path.read_text().replace('"miss"', '"invalid"'))  # only its calls count
    assert shop.run("rollout", "rollout/Store/traces", TESTKIT_TRACES=path)[0] == 0
    assert verdicts(shop.run("rollout", "rollout/Store/traces", TESTKIT_TRACES=path, FAULT="stale")[1]) == {
        "new": "observation-mismatch", "third": "match"}
    path.write_text(path.read_text().replace('"put"', "put"))
    report = shop.run("rollout", "rollout/Store/traces", TESTKIT_TRACES=path)[1]
    assert set(verdicts(report).values()) == {"harness-error"} and "churn.jsonl:3: this line is damaged" in report


@pytest.mark.parametrize("scene, fault, verdict", [
    ("churn", "", "match"), ("churn", "stale", "observation-mismatch"), ("odd", "crashes", "observation-mismatch"),
])
def test_a_shadow_follows_a_running_program(shop, scene, fault, verdict):
    status, report = shop.run("program", scene, "shadow", shop.folder / "rollout", 2000, FAULT=fault)

    assert status == 0 and f"lost 0, Success, shadow {int(verdict != 'match')}" in report, report
    assert f"Store/new against the primary: {verdict}" in report and "third against the primary: match" in report
    assert ("Till/new against the primary: match" in report) == (scene == "odd")
    assert ("shadow new: line" in report) == (fault == "stale")


def test_a_shadow_that_dies_leaves_the_program_running(shop):
    status, report = shop.run("program", "churn", "shadow", "false", 20000)
    assert status == 0 and re.search(r"lost [1-9]\d*, (Broken pipe|Connection reset by peer), shadow 1", report), report
