"""What a program may well do, and a replay must neither mistake nor overlook."""

import json

import pytest


def write(habits, interface, *calls):
    lines = [{"format": "testkit-calls", "version": 1, "interface": interface},
             *({"on": 1, "status": "ok"} | c for c in calls)]
    (habits.folder / "written.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return habits.folder / "written.jsonl"


def put(token, value):
    return {"call": "put", "in": {"key": {"redacted": token}, "val": value}}


@pytest.mark.parametrize("subject, says", [("Meter/new", "10 calls, 8 compared"),
                                           ("Safe/new", "never compared: get, each")])
def test_reused_addresses_null_buffers_and_stand_ins_accuse_nobody(habits, subject, says):
    status, report = habits.replay(subject, habits.folder / "traces")
    assert status == 0 and says in report, report


@pytest.mark.parametrize("fault, says", [("mean", 'out is {"f64":"1"}'), ("unit", 'out is "ft"'),
                                         ("summary", "out.count is")])
def test_a_result_that_is_no_integer_is_compared(habits, fault, says):
    status, report = habits.replay("Meter/new", habits.folder / "traces", FAULT=fault)
    assert status == 1 and f"at 'meter_{fault}', {says}" in report, report


def test_a_subject_with_no_room_at_all_diverges(habits):
    status, report = habits.replay("Safe/new", habits.folder / "traces", FAULT="no-room")
    assert status == 1 and "the status is full, and was ok" in report, report


def test_padding_after_text_is_no_difference(habits):
    path = write(habits, "Meter", {"call": "meter_describe", "capacity": 6, "out": {"out": {"hex": "6e3d3000a5a5"}}})
    assert habits.replay("Meter/new", path)[0] == 0 and habits.replay("Meter/new", path, FAULT="describe")[0] == 1


def test_redacted_keys_have_no_order(habits):
    visits = [{"key": {"redacted": "f" * 16}, "val": "a"}, {"key": {"redacted": "1" * 16}, "val": "b"}]
    path = write(habits, "Safe", put("f" * 16, "a"), put("1" * 16, "b"), {"call": "each", "visits": visits})
    assert "3 compared, 0 diverged" in habits.replay("Safe/new", path)[1]


def test_a_stand_in_need_not_fit_the_buffer_that_the_secret_did(habits):
    key = {"key": {"u32": 1}}
    path = write(habits, "Safe", {"call": "put", "in": key | {"val": {"redacted": "1" * 16}}},
                 {"call": "get", "in": key, "capacity": 4})
    assert "1 compared, 0 diverged" in habits.replay("Safe/new", path)[1]


def test_an_address_may_be_used_again_before_its_free_has_returned(habits):
    key = {"key": {"u32": 1}}
    path = write(habits, "Safe", put("1" * 16, "a"), {"call": "put", "in": key | {"val": "b"}, "overlap": True},
                 {"call": "close", "overlap": True}, {"call": "get", "in": key, "out": {"out": "b"}})
    assert habits.replay("Safe/new", path)[0] == 0


def test_a_null_result_is_classed_as_the_suite_does(habits):
    assert "1 compared, 0 diverged" in habits.replay("Meter/new", write(habits, "Meter", {"call": "meter_unit"}))[1]


def test_a_singleton_starts_afresh_for_each_trace(habits, tmp_path):
    [recorded] = (habits.folder / "traces").iterdir()
    for name in ("a.jsonl", "b.jsonl"):
        (tmp_path / name).write_bytes(recorded.read_bytes())
    assert "2 traces, 4 calls, 4 compared, 0 diverged" in habits.replay("Ticks", tmp_path)[1]
    report = habits.replay("Ticks", tmp_path, FAULT="second-tick")[1]
    assert "a.jsonl:3: divergence: at 'tick', it crashed with signal 6" in report, report


def test_a_singleton_that_was_lost_stays_so(habits):
    path = write(habits, "Ticks", {"call": "tick", "result": 1}, {"lost": "unseen calls"}, {"on": 2, "open": ""},
                 {"on": 2, "call": "tick", "result": 9})
    assert "1 compared, 0 diverged" in habits.replay("Ticks", path)[1]


def test_two_interfaces_cannot_wrap_one_function(kit, tmp_path):
    (tmp_path / "twice.h").write_text("void tick(void);\n" + "".join(
        f"\n//testkit:interface {name}\n//testkit:op other tick(); name tick\n" for name in ("one", "two")))
    done = kit.run("testkit", "proxy", "twice.h", cwd=tmp_path)
    assert done.returncode == 1 and "'one' and 'two' both call 'tick'" in done.stderr, done.stderr


def test_a_directive_about_a_result_suits_every_generator(kit, habits):
    done = kit.run("testkit", "suite", "habits.h", cwd=habits.folder)
    assert done.returncode == 0 and "error" not in done.stderr, done.stderr
