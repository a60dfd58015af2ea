"""What a campaign saves, and `verify`, `replay` and `check`, which read it."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

from campaigns import PORTABLE, SAMPLE, SUBJECTS, fault


def sha256(path):
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


@pytest.fixture
def saved(tmp_path):
    return Path(shutil.copytree(SAMPLE, tmp_path / "saved"))


def edit(path, change):
    content = json.loads(path.read_text())
    change(content)
    path.write_text(json.dumps(content))


def reseal(saved):
    """Makes every digest right again, so that only a recount can tell."""
    def bind(report):
        for case in report["cases"]:
            case["sha256"] = {name: sha256(saved / f"cases/{case['seed']}/{name}") for name in case["sha256"]}
    edit(saved / "report.json", bind)
    (saved / "report.sha256").write_text(f"{sha256(saved / 'report.json')}  report.json\n")


def refusal(kit, *words, status=1):
    done = kit.run("testkit", "campaign", *words)
    assert done.returncode == status and not done.stdout, done.stdout + done.stderr
    return done.stderr


def test_the_report_names_both_sides_and_binds_every_file(kit, lab):
    odd = '-DODD="é\\\x7f\u2028😀'
    campaign = lab.run("--clone", f"gcc -O1 '{odd}\"' {SUBJECTS}/portable.c", seeds="3..3")
    report, gcc = campaign.report, shutil.which("gcc", path=kit.environment()["PATH"])
    assert report["clone"] == {
        "kind": "compiler", "path": gcc, "sha256": sha256(gcc), "runner": [],
        "version": kit.must("gcc", "--version").stdout.splitlines()[0],
        "flags": ["-O1", odd + '"', f"{SUBJECTS}/portable.c", f"-I{SUBJECTS}"],
        "files": [{"path": f"{SUBJECTS}/portable.c", "sha256": sha256(SUBJECTS / "portable.c")}]}
    assert report["header"]["sha256"] == sha256(PORTABLE)
    assert report["cases"][0]["sha256"] == {path.name: sha256(path) for path in campaign.directory.glob("cases/3/*")}
    kit.must("sha256sum", "-c", "report.sha256", cwd=campaign.directory)
    kit.must("testkit", "campaign", "verify", campaign.directory)


def test_the_report_binds_a_library_that_the_linker_looks_up(lab, tmp_path):
    (tmp_path / "libnew.a").write_text("new")
    report = lab.run("--reference", "false", "--clone", f"false -L {tmp_path} -lnew", seeds="1..1").report
    assert report["clone"]["files"] == [{"path": f"{tmp_path}/libnew.a", "sha256": sha256(tmp_path / "libnew.a")}]


def test_the_sample_still_verifies_and_regenerates(kit, lab):
    """If a source differs, the generator has changed: raise its version, and save a new sample beside this one."""
    verified = kit.must("testkit", "campaign", "verify", SAMPLE).stdout
    assert verified == "verified 2 cases: 1 match, 1 observation-mismatch\n"
    again = lab.run("--reference", "false", "--clone", "false", seeds="2..3")
    for case in ("cases/2", "cases/3"):
        source = (SAMPLE / case / "case.c").read_text()
        assert kit.must("testkit", "campaign", "replay", SAMPLE / case, PORTABLE).stdout == source
        assert (again.directory / case / "case.c").read_text() == source


def test_verify_notices_a_changed_byte_in_any_file(kit, saved):
    for path in [*saved.glob("report.*"), *saved.glob("cases/2/*")]:
        original = path.read_bytes()
        path.write_bytes(original[:-1] + b" ")
        assert f"'{path}'" in refusal(kit, "verify", saved)
        path.write_bytes(original)
    kit.must("testkit", "campaign", "verify", saved)


@pytest.mark.parametrize("damage, words", [
    (lambda saved: (saved / "cases/2/clone.log").unlink(), "cannot read"),
    (lambda saved: (saved / "cases/2/extra").touch(), "cases/2/extra' is not in the report"),
    (lambda saved: (saved / "cases/9").mkdir(), "cases/9' is not in the report")])
def test_verify_notices_files_that_came_or_went(kit, saved, damage, words):
    damage(saved)
    assert words in refusal(kit, "verify", saved)


@pytest.mark.bulk
@pytest.mark.parametrize("name, change, words", [
    ("report.json", lambda report: report["totals"].update(match=2), "counts 2 of match, and its cases have 1"),
    ("report.json", lambda report: report["features"][0].update(cases=9), "miscounts the feature 'bool'"),
    ("report.json", lambda report: report["features"].pop(1), "lacks the feature 'enum'"),
    ("report.json", lambda report: report["cases"].pop(), "one case for each of its seeds"),
    ("report.json", lambda report: report["seeds"].update(shards=0), "one case for each of its seeds"),
    ("report.json", lambda report: [case.update(verdict="match") for case in report["cases"]],
     "is given as match, and its outputs make it observation-mismatch"),
    ("report.json", lambda report: report.update(version=2), "has version 2, and this Testkit reads version 1"),
    ("report.json", lambda report: report.pop("totals"), "is not a whole testkit-campaign-report"),
    ("cases/3/result.json", lambda result: result["clone"].update(ending="timed-out"), "make it clone-infra-failure"),
    ("cases/3/record.json", lambda record: record.update(seed=2), "is not the record of this case")])
def test_verify_judges_and_counts_again(kit, saved, name, change, words):
    edit(saved / name, change)
    reseal(saved)
    assert words in refusal(kit, "verify", saved)


def test_shards_share_out_the_same_cases_and_verify_as_one(kit, lab):
    whole, first, second = (lab.run(*shard) for shard in ((), ("--shard", "1/2"), ("--shard", "2/2")))
    assert (first.report["cases"], second.report["cases"]) == (whole.report["cases"][::2], whole.report["cases"][1::2])
    both = kit.must("testkit", "campaign", "verify", second.directory, first.directory)
    assert both.stdout == "verified 3 cases: 3 match\n"
    assert "hold shard 1" in refusal(kit, "verify", first.directory, first.directory)
    other = lab.run("--shard", "2/2", *fault("none"))
    assert "differ in their clone" in refusal(kit, "verify", first.directory, other.directory)
    thirds = [lab.run("--shard", shard).directory for shard in ("1/3", "3/3")]
    assert "has 3 shards, and these are 2" in refusal(kit, "verify", *thirds)


@pytest.mark.parametrize("change, words", [
    (lambda record: record.update(generator=7), "is from generator version 7, and this is generator version 1"),
    (lambda record: record.update(choices=[]), "now gives a source with the SHA-256"),
    (lambda record: record["recipe"].update(calls=0), "asks for 0 calls"),
    (lambda record: record.update(format="other"), "is not a whole testkit-campaign-record")])
def test_replay_refuses_a_record_that_it_cannot_honour(kit, saved, change, words):
    edit(saved / "cases/2/record.json", change)
    assert words in refusal(kit, "replay", saved / "cases/2/record.json", PORTABLE)


def test_replay_says_when_the_header_has_changed(kit, tmp_path):
    (tmp_path / "portable.h").write_text(PORTABLE.read_text().replace("int64_t widen(", "int32_t widen("))
    assert "is not the header that" in refusal(kit, "replay", SAMPLE / "cases/3", tmp_path / "portable.h")


def test_check_judges_a_saved_case_and_serves_a_reducer(kit, lab):
    source = SAMPLE / "cases/3/case.c"
    command = ("testkit", "campaign", "check", source, *lab.sides(()))
    assert kit.must(*command, "--", f"-I{SUBJECTS}").stdout == f"{source}: match\n"
    wanted = ("--expect", "observation-mismatch", "--", f"-I{SUBJECTS}")
    assert "in call widen" in kit.must(*command, *fault("int64"), *wanted).stdout
    assert kit.run(*command, *wanted).returncode == 1


def test_check_judges_any_program_by_all_that_it_prints(kit, lab, tmp_path):
    source = tmp_path / "any.c"
    source.write_text('#include <stdio.h>\nint main(void) { printf("checksum = %d", (char)200); }\n')
    command = ("testkit", "campaign", "check", source, "--reference", "gcc -fsigned-char")
    assert kit.run(*command, "--clone", "gcc -funsigned-char").stdout == (
        f"{source}: observation-mismatch: at line 1, the reference prints 'checksum = -56' and the clone prints "
        "'checksum = 200'\n")
    assert "clone-infra-failure" in kit.run(*command, "--clone", lab.compiler, "--clone-runner", "false").stdout
    source.write_text("not C")
    done = kit.run(*command, "--clone", "gcc", "--expect", "observation-mismatch")
    assert done.returncode == 1 and "both-infra-failure" in done.stdout and "any.c:1" in done.stderr


@pytest.mark.bulk
@pytest.mark.parametrize("options, status, words", [
    (("--clone", "no-such-compiler"), 1, "cannot find a program 'no-such-compiler'"),
    (("--clone", "gcc absent.c"), 1, "cannot find the file 'absent.c'"),
    (("--clone", "gcc 'open"), 2, "'--clone' takes a command"),
    (("--clone", "gcc", "--clone-adapter", "true"), 2, "give either --clone"),
    (("--clone-lacks", "flaot"), 1, "the nearest is 'float'"),  # codespell:ignore
    (("--clone-cannot-show", "enum"), 1, "'enum' has no fingerprint"),
    (("--clone-lacks", "enum,long,int64,float,string,bytes,call:mix"), 1, "nothing that a case can call"),
    (("--subject", "absent"), 1, "has no subject 'absent'"),
    (("--shard", "3/2"), 2, "a share such as 2/8"), (("--shard", "1/4"), 2, "no more shards than"),
    (("--calls", "0"), 2, "a number from 1 to 1000"), (("--timeout", "3"), 2, "a time such as"),
    (("--crashes", "any"), 2, "'kind' or 'exact'"), (("--expect", "match"), 2, "'run' does not take '--expect'")])
def test_bad_input_is_refused_before_anything_is_written(lab, options, status, words):
    campaign = lab.run(*options)
    assert campaign.done.returncode == status and words in campaign.done.stderr
    assert not campaign.directory.exists()


def test_a_directory_that_holds_something_is_left_alone(kit, lab, tmp_path):
    (tmp_path / ".kept").touch()
    assert "is not an empty directory" in refusal(kit, "run", PORTABLE, "-o", tmp_path, *lab.sides(()))
    assert [path.name for path in tmp_path.iterdir()] == [".kept"]
