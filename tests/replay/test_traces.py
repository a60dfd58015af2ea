"""Recording calls in tests and through the proxy, and replaying them."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

SAMPLE = Path(__file__).parent / "calls-1.jsonl"
HEADER = '{"format":"testkit-calls","version":1,"interface":"Store"}\n'


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def call(name, status="ok", out=None, marks="", **inputs):
    outputs = f',"out":{{"out":{json.dumps(out)}}}' if out is not None else ""
    return f'{{"on":1,"call":"{name}","in":{json.dumps(inputs)},"status":"{status}"{outputs}{marks}}}\n'


OVERWRITE = call("put", key="a", val="1") + call("put", key="a", val="2") + call("get", key="a", out="2")


def trace(tmp_path, text, encoding="utf-8"):
    (tmp_path / "a trace.jsonl").write_bytes(text.encode(encoding))
    return tmp_path / "a trace.jsonl"


@pytest.fixture(scope="module")
def recorded(shop, tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorded") / "not yet" / "there"
    status, report = shop.run("replay", "suite/Store/old/*", "model/Store/old/sequences", "model/Pool/old/sequences",
                              TESTKIT_RECORD=folder)
    assert status == 0, report
    return folder


@pytest.mark.parametrize("subject", ["Store/old", "Store/new", "Pool/new"])
def test_what_tests_record_accuses_no_correct_subject(shop, recorded, subject):
    status, report = shop.replay(subject, recorded)
    calls, compared = map(int, re.search(r"(\d+) calls, (\d+) compared, 0 diverged", report).groups())
    assert status == 0 and compared > 0.8 * calls > 100, report


def test_a_call_under_a_fault_is_marked(recorded):
    failed = [line for path in recorded.glob("suite.*out-of-memory*") for line in lines(path)
              if line.get("status") == "nomem"]
    assert failed and all(line["fault"] for line in failed)


@pytest.mark.parametrize("fault, says, calls", [
    ("stale", "at 'get', out is", 3), ("miscounts", "at 'count', out is {\"u64\":\"3\"}, and was {\"u64\":\"2\"}", 3),
    ("skips-last", "at 'each', it visited [], and was", 2), ("crashes", "at 'del', it crashed with signal 6", 2),
])
def test_a_divergence_is_shrunk_and_saved(shop, recorded, tmp_path, fault, says, calls):
    status, report = shop.replay("Store/new", recorded, FAULT=fault, TESTKIT_ARTIFACTS=tmp_path)
    assert status == 1 and re.search(r"calls\.jsonl:\d+: divergence: " + re.escape(says), report), report
    assert report.count(" self->") == calls, report
    saved = tmp_path / "replay.Store.new.traces.calls.jsonl"
    assert shop.replay("Store/new", saved, FAULT=fault)[0] == 1 and shop.replay("Store/new", saved)[0] == 0


def test_without_an_oracle_the_last_write_stays(own_shop, tmp_path):
    own_shop.edit("//testkit:subject old\nStore", "\nStore").edit("//testkit:subject third", "")
    own_shop.build("replay", "replay")
    noise = "".join(call("put", key=f"k{i}", val="x") + call("get", key=f"k{i}", out="x") for i in range(50))
    status, report = own_shop.replay("Store/new", trace(tmp_path, HEADER + noise + OVERWRITE), FAULT="stale")
    shown = re.findall(r'self->(\w+)\(self, "a"(?:, "(.)")?', report)
    assert status == 1 and shown == [("put", "1"), ("put", "2"), ("get", "")]
    assert report.count(" self->") == 3


def test_a_hang_is_reported(shop, tmp_path):
    path = trace(tmp_path, HEADER + call("put", key="a", val="1") + call("del", key="a"))
    status, report = shop.run("replay", "--timeout=0.5", "replay/Store/new/traces", TESTKIT_TRACES=path, FAULT="hangs")
    assert status == 1 and "jsonl:3: hang: at 'del', it hung" in report, report


def test_values_keep_their_width_and_their_bytes(shop, tmp_path):
    path = tmp_path / "odd.jsonl"
    assert "lost 0, Success" in shop.run("program", "odd", "record", path)[1]
    calls = {(line["call"], index): line for index, line in enumerate(lines(path)) if "call" in line}
    assert calls["put", 1]["in"] == {"key": 'quote" \\ \n café', "val": {"hex": "ff0080"}}
    assert (calls["get", 3]["status"], calls["get", 3]["capacity"]) == ("small", 2) and "out" not in calls["get", 4]
    order = calls["ring", 8]["in"]["in"]["struct"]
    assert order.pop("card") == calls["find", 9]["out"]["out"]["struct"]["order"]["struct"]["card"]
    assert order == {"cents": {"u64": str(2**64 - 1)}, "priority": {"i8": -128}, "state": {"enum": "PAID"},
                     "is_gift": True, "weight": {"f64": "0.10000000000000001"}}
    assert "4111 1111" not in path.read_text()
    for subject, compared in (("Store/new", 7), ("Till/new", 3), ("Pool/new", 3)):
        assert f"{compared} compared, 0 diverged" in shop.replay(subject, path)[1]


def test_the_stored_sample_replays(shop):
    for subject, compared in (("Store/new", 7), ("Till/new", 3), ("Pool/new", 3)):
        assert f"{compared} compared, 0 diverged" in shop.replay(subject, SAMPLE)[1]
    assert shop.replay("Till/new", SAMPLE, FAULT="rounds")[0] == 1


def test_overlapping_calls_accuse_nobody(shop, tmp_path):
    path = tmp_path / "threads.jsonl"
    assert "recorded 4001, lost 0" in shop.run("program", "threads", "record", path, 1000)[1]
    assert any(line.get("overlap") for line in lines(path))
    assert shop.replay("Store/new", path)[0] == 0


@pytest.mark.parametrize("scene", ["full", "limited"])
def test_a_full_disk_stops_the_recording_and_not_the_program(shop, tmp_path, scene):
    path = tmp_path / "full.jsonl"
    status, report = shop.run("program", scene, "record", path, 3000)
    recorded, lost = map(int, re.search(r"recorded (\d+), lost (\d+), File too large", report).groups())
    assert status == 0 and recorded + lost == 3001 and lost > 2900
    status, report = shop.replay("Store/new", path)
    assert status == 0 and f" {recorded} calls" in report
    assert ("the last line is cut off" in report) == (scene == "full")


def test_a_recorder_replaces_no_file(shop, tmp_path):
    path = trace(tmp_path, "precious")
    assert "File exists" in shop.run("program", "churn", "record", path)[1] and path.read_text() == "precious"


def test_the_proxy_links_no_framework(kit, shop):
    symbols = kit.must("nm", shop.folder / "program").stdout
    assert "tk_proxy_begin" in symbols and not re.search(r"criterion|json_|tk_test_|tk_search|tk_sched", symbols)


@pytest.mark.plain_only
def test_the_proxy_compiles_with_clang(own_shop, tmp_path):
    assert "lost 0" in own_shop.build_program("clang").run("program", "odd", "record", tmp_path / "trace")[1]


@pytest.mark.parametrize("text", [
    "\ufeff" + HEADER + OVERWRITE, (HEADER + OVERWRITE).replace("\n", "\r\n"), HEADER + "\n" + OVERWRITE + " \n",
    (HEADER + OVERWRITE).rstrip(), HEADER + OVERWRITE + '{"on":1,"ca',
])
def test_a_trace_as_it_is_saved_gives_the_same(shop, tmp_path, text):
    assert "3 compared, 0 diverged" in shop.replay("Store/new", trace(tmp_path, text))[1]


@pytest.mark.parametrize("text, says", [
    (HEADER.replace("1", "2") + OVERWRITE, ":1: this trace has version 2"),
    (OVERWRITE, ":1: a trace starts with"),
    (HEADER + '{"on":1,"ca\n' + OVERWRITE, ":2: this line is damaged"),
    (HEADER + "[]\n", ":2: 'on' must number"),
    (HEADER + OVERWRITE + call("fetch", key="a"), ":5: Store has no method 'fetch'"),
    (HEADER + call("put", key="a"), ":2: 'put' lacks its input 'val'"),
    (HEADER + call("put", key="a", val="1", ttl=1), ":2: 'put' has no input 'ttl'"),
    (HEADER + call("put", key="a", val={"hex": "f"}), ":2: 'val' is {\"hex\":\"f\"}, which is not text or bytes"),
    (HEADER + call("get", "fine", key="a"), ":2: a call needs a 'status'"),
    (HEADER.replace("Store", "Depot") + OVERWRITE, "say 'formerly Depot'"),
    ("", "have no call of Store"),
])
def test_a_bad_trace_is_refused(shop, tmp_path, text, says):
    status, report = shop.replay("Store/new", trace(tmp_path, text))
    assert status == 1 and says in report and "divergence" not in report, report


def test_missing_traces_are_refused(shop, tmp_path):
    assert "save it as UTF-8" in shop.replay("Store/new", trace(tmp_path, HEADER, "utf-16"))[1]
    assert "No such file" in shop.replay("Store/new", tmp_path / "none")[1]
    assert "has no trace" in shop.replay("Store/new", shop.folder)[1]
    assert "nothing to replay" in shop.run("replay", "replay/Store/new/traces")[1]


def test_a_number_must_fit(shop, tmp_path):
    status, report = shop.replay("Till/new", trace(tmp_path, SAMPLE.read_text().replace('"i8":-128', '"i16":-129')))
    assert status == 1 and "'in.priority' is {\"i16\":-129}, which is not within the range" in report, report


def test_a_failed_write_leaves_its_key_unknown_until_the_next(shop, tmp_path):
    text = HEADER + call("put", key="a", val="0") + call("put", "failure", marks=',"fault":true', key="a", val="1") + \
        call("get", key="a", out="1") + call("count", out={"u64": "9"})
    assert "1 compared, 0 diverged" in shop.replay("Store/new", trace(tmp_path, text))[1]
    text += call("put", key="a", val="2") + call("get", key="a", out="3")
    assert shop.replay("Store/new", trace(tmp_path, text))[0] == 1


def test_hints_bridge_versions_and_a_hook_produces_traces(own_shop, tmp_path):
    old = SAMPLE.read_text().replace('"Till"', '"Register"').replace('"ring"', '"sell"')
    old = old.replace('"is_gift"', '"wrapped"')
    old += '{"format":"testkit-calls","version":1,"interface":"Register"}\n' + call("audit")
    fixture = f"""#include <stdio.h>
        TK_HOOK(Till, produce, Till *) {{
            char path[4096];
            snprintf(path, sizeof path, "%s/old.jsonl", hook->directory);
            FILE *file = fopen(path, "w");
            fputs({json.dumps(old, ensure_ascii=False)}, file);
            fclose(file);
        }}"""
    own_shop.edit("//testkit:redact card", "//testkit:formerly Register; added is_gift; dropped wrapped audit")
    own_shop.edit("name ring", "name ring; formerly sell").build("replay", "replay", fixture=fixture)
    status, report = own_shop.run("replay", "--verbose", "replay/Till/new/*")
    assert status == 0 and "new/produced: 1 trace, 4 calls, 3 compared" in report and "1 passed" in report, report


@pytest.mark.parametrize("directive, says", [
    ("redact crad", "no role or field 'crad'"), ("equivalent id", "needs one of"),
    ("rollout threshold=5", "percentage"),
])
def test_a_wrong_directive_is_refused(kit, own_shop, directive, says):
    own_shop.edit("redact card", directive)
    done = kit.run("testkit", "proxy", "shop.h", cwd=own_shop.folder)
    assert done.returncode == 1 and says in done.stderr, done.stderr


@pytest.mark.bulk
def test_what_overflows_on_purpose_is_not_recorded(kit, tmp_path):
    (tmp_path / "pile.h").write_text("""typedef struct { int count, items[4]; } Pile;
        //testkit:interface Pile model=stack self=Pile val=int
        //testkit:search cases=5 steps=20
        //testkit:subject fixed $self = (Pile){0}
        //testkit:op push (void)($self.items[$self.count++] = $val)
        //testkit:op pop (void)($out = $self.items[--$self.count])
        """)
    kit.must("testkit", "model", "-o", "model.gen.c", "pile.h", cwd=tmp_path)
    program = kit.compile([tmp_path / "model.gen.c"], tmp_path / "model")
    kit.must(program, "model/Pile/fixed/sequences", cwd=tmp_path, env={"TESTKIT_RECORD": "traces"})
    held = Counter()
    for path in (tmp_path / "traces").iterdir():
        for line in lines(path):
            held[path, line.get("on")] += {"push": 1, "pop": -1}.get(line.get("call"), 0)
            assert held[path, line.get("on")] <= 4
    assert held


def test_a_refused_resize_keeps_its_block(shop, tmp_path):
    path = tmp_path / "refused.jsonl"
    assert "lost 0" in shop.run("program", "refused", "record", path)[1]
    assert "4 calls, 4 compared, 0 diverged" in shop.replay("Pool/new", path)[1]


def test_a_size_beyond_all_memory_is_no_damage(recorded):
    sizes = [line["block"] for path in recorded.glob("model.Pool.*") for line in lines(path) if "block" in line]
    assert min(sizes) >= 0 and max(sizes) == 2**63 - 1
