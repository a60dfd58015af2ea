"""What needs built tests: `wire`, `fuzz-corpus`, `pkgdoc`, `audit` and `reqs`, on the project in audited/."""

import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from project import Project

HERE = Path(__file__).parent
PAGE = "docs/compliance/package-audit/flip.md"
SAMPLE = (HERE / "audit-page-version-1.md").read_text()
UPDATE = {"TESTKIT_UPDATE": "1"}


@pytest.fixture(scope="module")
def built(kit, tmp_path_factory):
    project = Project(kit, shutil.copytree(HERE / "audited", tmp_path_factory.mktemp("audited") / "a b"))
    project.configure()
    assert "flip_flip_codec are not known; build" in validate(project, "wire")
    project.build("--target", "testkit-pkgdoc")
    found = validate(project, "audit")
    assert found.count("replace this placeholder") == 3 and "there is no evidence" in found
    kit.must("ctest", "--test-dir", project.binary, "-R", "wire-written|deterministic|truncation|corpus|zero",
             env=UPDATE)
    project.write(PAGE, SAMPLE.rstrip())
    pkgdoc(project, 0)
    return project


def validate(project, *names, status=1):
    done = project.kit.run("testkit", "validate", "-p", "build", *names, cwd=project.root)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def pkgdoc(project, status, *words):
    done = project.kit.run("testkit", "pkgdoc", *(words or ("flip", "flip.h")), cwd=project.root)
    assert done.returncode == status, done.stderr
    return done.stderr


@contextmanager
def changed(project, files):
    """A value is the new text, a pair to replace, or None to remove the file."""
    paths = {project.root / name: change for name, change in files.items()}
    before = {path: path.read_bytes() if path.exists() else None for path in paths}
    for path, change in paths.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(change, tuple):
            assert change[0] in path.read_text()
            change = path.read_text().replace(*change)
        path.unlink() if change is None else path.write_text(change)
    try:
        yield
    finally:
        for path, data in before.items():
            path.unlink() if data is None else path.write_bytes(data)


def prose(page):
    return re.sub(r"<!-- testkit begin.*?<!-- testkit end .*?-->", "", page, flags=re.S)


def test_sound_project_passes(built):
    with changed(built, {"corpus/flip/seed": "a", "corpus/parse_corpus/seed": "a", "words/corpus/english/a.txt": "a",
                         "example/meson.build": "project('example')", "corpus/Other/seed": "a",
                         "example/other.h": "//testkit:interface Other model=codec\n//testkit:req OTHER-1\n",
                         "testdata/wire/Other-small.bin": "",
                         "fuzz_parse.c": "int LLVMFuzzerTestOneInput(char *data, long size) // NOLINT\n{}"}):
        assert validate(built, "wire", "fuzz-corpus", "compliance", status=0).splitlines() == [
            "wire: passed (3 wire fixtures)", "fuzz-corpus: passed (2 corpus folders)",
            "audit: passed (1 audit pages)", "reqs: passed (2 requirements)"]


def test_wire_faults_are_named_and_left_alone(built):
    with changed(built, {"testdata/wire/flip-small.bin": "old", "testdata/wire/flip-large.bin": None,
                         "testdata/wire/flop-small.bin": "", "old/.gitattributes": "*.bin binary -ident\n",
                         "old/gone-least.bin": "", "firmware/image.bin": ""}):
        assert sorted(re.findall(r"([\w-]+)\.bin:1: error: this fixture is (\w+)", validate(built, "wire"))) == [
            ("flip-large", "missing"), ("flip-small", "stale"), ("flop-small", "orphaned"), ("gone-least", "orphaned")]
        assert built.read("testdata/wire/flip-small.bin") == "old"


def test_corpus_without_a_fuzzer(built):
    with changed(built, {"corpus/flop/seed": "a", "far/Gone/.gitattributes": "* -text -ident\n", "far/Gone/case": ""}):
        assert re.findall(r"the corpus '(\w+)' has no fuzzer", validate(built, "fuzz-corpus")) == ["flop", "Gone"]


def test_page_has_tests_and_evidence(built):
    coverage = ("[testkit coverage]\nversion=1\n"
                "[file flip.c]\nlines=4\nlines-covered=3\nbranches=2\nbranches-covered=1\n")
    log = "build/Testing/Temporary/LastTest.log"
    with changed(built, {"build/testkit-coverage.ini": coverage, PAGE: SAMPLE, log: built.read(log)}):
        pkgdoc(built, 0)
        page = built.read(PAGE)
        assert prose(page) == prose(SAMPLE)
        assert "- `flip_test/flip/turns_zero_to_ones`" in page and "| `flip.c` | 75.0% (3 of 4) |" in page
        assert "| `FLIP-1` | 2 | 0 | 0 |" in page and "| The whole project | 4 | 0 | 1 |" in page
        built.write(log, built.read(log).replace("Test Passed.", "Test Failed."))
        pkgdoc(built, 0, "--check", "flip", "flip.h")
        pkgdoc(built, 0)
        assert "the evidence for `FLIP-2` has 0 passed and 1 failed tests" in validate(built, "audit")


def test_what_editors_and_formatters_do_is_no_edit(built):
    page = built.read(PAGE)
    page = page[page.index("<!-- testkit begin"):].replace("| --- |", "| ----- |").replace("\n<!--", "\n  <!--")
    with changed(built, {PAGE: "\ufeff" + page.replace("\n", "\r\n"), "flip_test.c": ("FLIP-1", "FLIP-1.")}):
        validate(built, "compliance", status=0)
        built.kit.must("testkit", "pkgdoc", "--check", "-p", ".", "flip", "../flip.h", cwd=built.binary)
        pkgdoc(built, 0)
        assert prose(built.read(PAGE)) == "\ufeff" + prose(page)


@pytest.mark.parametrize("old, new, complaint", [
    ("### Tests of `FLIP-2`", "My notes", "was edited"),
    ("<!-- testkit end banner", "<!-- end", "it needs one '<!-- testkit begin banner"),
    ("banner, version 1", "banner, version 2", "it has version 2"),
])
def test_refresh_never_loses_text(built, old, new, complaint):
    with changed(built, {PAGE: (old, new)}):
        assert complaint in pkgdoc(built, 1) and complaint in validate(built, "audit")
        assert new in built.read(PAGE)


@pytest.mark.parametrize("name, files, findings", [
    ("audit", {PAGE: None}, ["flip.c:1: error: the library 'flip' has no page", "FLIP-1 is on no audit page"]),
    ("audit", {"flip.h": ("FLIP-2", "FLIP-2 FLIP-3")}, ["flip.md:18: error: this block is out of date"]),
    ("reqs", {"flip.h": ("FLIP-2", "FLIP-2 FLIP-3 FLIP-02 third")},
     ["no test of this build covers FLIP-3", "FLIP-02 is another spelling of FLIP-2", "'third' is not a well-formed"]),
    ("reqs", {"flip_test.c": ("FLIP-1\nTK_TEST(flip, turns", "FLIP-9\nTK_TEST(flip, sets"),
              PAGE: ("FLIP-2:", "FLIP-8:"),
              "x.c": '/* testkit-covers FLIP-1 */\nconst char *text = "//testkit:req NONE-1";'},
     ["flip_test.c:6: error: no 'req' declares FLIP-9", "this build has no test flip/sets_zero_to_ones",
      "flip.md:16: error: no 'req' declares FLIP-8", "x.c:1: error: testkit-covers must stand right above a test"]),
    ("reqs", {"b.h": "//testkit:req FLIP-1\n", PAGE.replace("flip", "b"): SAMPLE.replace("flip.h", "b.h")},
     ["flip.h:10:15: error: FLIP-1 belongs to the library 'b' already"]),
    ("reqs", {"flip_test.c": ("FLIP-1", "FLIP-1 partly")}, ["'partly' is no id; only ids may follow"]),
    ("reqs", {".testkit.yaml": "validate:\n  requirement-pattern: FLIP-1|R\n"}, ["'FLIP-2' is not a well-formed"]),
])
def test_fault_is_named(built, name, files, findings):
    with changed(built, files):
        found = validate(built, name)
    assert [finding for finding in findings if finding not in found] == [] and "NONE-1" not in found


@pytest.mark.bulk
def test_meson(kit, tmp_path):
    project = Project(kit, shutil.copytree(HERE / "audited", tmp_path / "audited"))
    kit.must("meson", "setup", "build", cwd=project.root, env={"LDFLAGS": " ".join(kit.sanitizer_flags)})
    kit.must("meson", "test", "-C", "build", "--test-args=--filter=@(*wire*|*trunc*|*zero*|*corpus)",
             cwd=project.root, env=UPDATE)
    project.write(PAGE, SAMPLE)
    kit.must("ninja", "-C", "build", "testkit-pkgdoc", cwd=project.root)
    assert "- `flip/turns_zero_to_ones`" in project.read(PAGE)
    assert "| The whole project | 4 | 0 | 1 |" in project.read(PAGE)
    project.write(".testkit.yaml", "validate: {layers: [{name: flip, paths: [flip.c], efficacy: 100%}]}")
    assert "efficacy 100.0% (1 of 1)" in validate(project, "mutation", "--shard=1/99", status=0)
    project.write("corpus/flip/seed", "a")
    validate(project, "wire", "fuzz-corpus", "compliance", status=0)
    project.write("testdata/wire/flip-small.bin", "old")
    assert "flip-small.bin:1: error: this fixture is stale" in validate(project, "wire")
