"""What all validators share: waivers, SARIF, and what a name or a group asks for."""

import json

import pytest

from folder import Folder


def sleeper(before="", after=""):
    return {"a b/a_test.c": f"int sleep(int);\n{before}\nint main(void) {{ sleep(1); }} {after}\n"}


@pytest.mark.parametrize("files", [
    sleeper(after="// testkit-waive time-sleep: the clock is the subject"),
    sleeper(before="  /* testkit-waive time-sleep: the clock is the subject */"),
])
def test_waiver_with_a_reason_passes(kit, tmp_path, files):
    assert Folder(kit, tmp_path, files).passes("time-sleep") == "time-sleep: passed (1 files of tests, 1 waived)\n"


@pytest.mark.parametrize("files, ending", [
    (sleeper(after="/* testkit-waive time-sleep: */"), "; its waiver needs a reason [time-sleep]"),
    (sleeper(after="// testkit-waive time-sleeper: another"), "tk_clock_advance [time-sleep]"),
    (sleeper(before="int n; // testkit-waive time-sleep: its own line"), "tk_clock_advance [time-sleep]"),
])
def test_other_waivers_do_not_count(kit, tmp_path, files, ending):
    first, last = Folder(kit, tmp_path, files).fails("time-sleep").splitlines()
    assert first.startswith("a b/a_test.c:3:18: error: ") and first.endswith(ending)
    assert last == "time-sleep: failed"


def test_sarif_holds_findings_and_waivers(kit, tmp_path):
    files = sleeper(before='void nap(void) { sleep(2); } // testkit-waive time-sleep: a "real" nap')
    Folder(kit, tmp_path, files).fails("--sarif", "out.sarif", "time-sleep", "depguard")
    (run,) = json.loads((tmp_path / "out.sarif").read_text())["runs"]
    assert run["tool"]["driver"]["rules"] == [{"id": "depguard"}, {"id": "time-sleep"}]
    empty, waived, standing = run["results"]
    assert empty["ruleId"] == "depguard" and "locations" not in empty
    assert waived["suppressions"] == [{"kind": "inSource", "justification": 'a "real" nap'}]
    assert "suppressions" not in standing and standing["locations"] == [{"physicalLocation": {
        "artifactLocation": {"uri": "a%20b/a_test.c", "uriBaseId": "SRCROOT"}, "region": {"startLine": 3}}}]


def test_nothing_to_examine_fails_only_by_name(kit, tmp_path):
    folder = Folder(kit, tmp_path, {"a.c": "int n;\n"})
    assert folder.passes("test-quality").count(": not applicable (nothing to examine") == 7
    assert "assertion-free has nothing to examine: there are no tests" in folder.fails("test-quality", "assertion-free")


def test_file_that_does_not_compile_fails_all_until_it_is_excluded(kit, tmp_path):
    folder = Folder(kit, tmp_path, {"bad/a_test.c": '#include "absent.h"\n', "b_test.c": "int n = 1;\n"})
    found = folder.fails("test-quality")
    assert found.count("'absent.h' file not found") == 1 and found.count(": failed") == 7
    folder.write({".testkit.yaml": "validate: {exclude: [bad]}"})
    assert "time-sleep: passed" in folder.passes("test-quality")


def test_missing_generated_source_is_an_error(kit, tmp_path):
    folder = Folder(kit, tmp_path, {"a.gen.c": ""})
    (tmp_path / "a.gen.c").unlink()
    assert "a.gen.c' has not been generated; build first" in folder.fails("reachability")
