"""What all validators share: waivers, SARIF, and what a name or a group asks for."""

import json

import pytest

from folder import Folder


def sleeper(before="", after=""):
    return {"a b/a_test.c": f"int sleep(int);\n{before}\nint main(void) {{ sleep(1); }} {after}\n"}


@pytest.mark.parametrize("files", [
    sleeper(after="// testkit-waive time-sleep: the clock is the subject"),
    sleeper(before="  /* testkit-waive time-sleep: the clock is the subject */"),
    sleeper(before="/* testkit-waive time-sleep: the clock\r\n   is the subject */\r\n// testkit-waive no-copy: too\r"),
    sleeper(before="// testkit-waive time-sleep: the clock is the subject\nextern"),
])
def test_waiver_with_a_reason_passes(kit, tmp_path, files):
    assert Folder(kit, tmp_path, files).passes("time-sleep") == "time-sleep: passed (1 files of tests, 1 waived)\n"


@pytest.mark.parametrize("files, ending", [
    (sleeper(after="/* testkit-waive time-sleep: */"), "; its waiver needs a reason [time-sleep]"),
    (sleeper(after="// testkit-waive time-sleeper: another"), "tk_clock_advance [time-sleep]"),
    (sleeper(before="int n; // testkit-waive time-sleep: its own line"), "tk_clock_advance [time-sleep]"),
    (sleeper(before="int n; /* testkit-waive time-sleep: its own line */"), "tk_clock_advance [time-sleep]"),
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


@pytest.mark.bulk
def test_files_of_tests_have_many_names(kit, tmp_path):
    names = ["Tests/a.c", "unit_tests/a.c", "test-a.c", "a-test.c", "a.test.c", "a_unittest.c", "tests.c"]
    others = ["latest.c", "contests/a.c", "testament.c", "test_bed/a.c"]
    folder = Folder(kit, tmp_path, dict.fromkeys(names + others, "int sleep(int); int main(void) { sleep(1); }"))
    assert sorted(line.split(":")[0] for line in folder.fails("time-sleep").splitlines()[:-1]) == sorted(names)


@pytest.mark.bulk
@pytest.mark.parametrize("flags", [
    "-include build/all.h -mindirect-branch=thunk",  # CMake with gcc
    "-Xclang -include-pch -Xclang build/all.h.pch -Xclang -include -Xclang {}/build/all.h",  # CMake with Clang
    "-include pre.h -march=tomorrow",  # Meson with gcc
    "-include-pch build/pre.h.pch",  # Meson with Clang
])
def test_precompiled_headers_and_flags_of_another_compiler(kit, tmp_path, flags):
    header = "#include <unistd.h>\n"
    folder = Folder(kit, tmp_path, {"a_test.c": "ssize_t nap(void) { sleep(1); return; }\n", "pch/pre.h": header,
                                    "build/all.h": header, "build/all.h.gch": "gpch"})
    (tmp_path / "build/compile_commands.json").write_text(json.dumps([
        {"directory": str(tmp_path), "file": name, "command": f"cc {flags.format(tmp_path)} -c {name}"}
        for name in ("a_test.c", "pch/pre.h")]))
    assert "a_test.c:1:21: error: sleep waits" in folder.fails("time-sleep")


@pytest.mark.bulk
def test_build_tree_of_meson_names_the_sources(kit, tmp_path):
    Folder(kit, tmp_path, {"a_test.c": "int n = 1;\n",
                           "build/meson-info/meson-info.json": json.dumps({"directories": {"source": str(tmp_path)}})})
    assert "time-sleep: passed" in kit.must("testkit", "validate", "time-sleep", cwd=tmp_path / "build").stdout
