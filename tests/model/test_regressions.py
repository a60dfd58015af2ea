"""A model's failure, written out as a test, fails on the faulty subject and passes on the fixed one."""

import re
from pathlib import Path

import pytest

from kit import WARNINGS

# Every failing model writes such a test, so the sanitizers see that code elsewhere.
pytestmark = pytest.mark.plain_only

SUBJECTS = Path(__file__).parent / "subjects"
INCLUDES = [f"-I{SUBJECTS}", f"-I{SUBJECTS.parents[1] / 'suite/support'}"]
INTERFACES = {"maps": ["Tree", "Ledger", "Ids", "Cache"], "lawful": ["Pile"],
              "spelled": ["Buffered", "Carried", "Texts", "Users"]}


def export(model, folder, check, fault):
    """Writes the test into `folder`, and returns its name and its file."""
    report = model.fails(check, "--timeout", "0.9", FAULT=fault, TESTKIT_ARTIFACTS=str(folder / check / fault))
    path = Path(re.search("a regression test is in (.*)", report)[1])
    return "regression/" + re.search(r"\(regression, (\w+)", path.read_text())[1], path


@pytest.fixture(scope="module")
def models(modeller):
    return {stem: modeller.build(stem, *names) for stem, names in INTERFACES.items()}


@pytest.mark.parametrize("stem, cc, failures", [
    ("maps", "gcc", [("Tree/listed/sequences", "narrow-count"), ("Tree/listed/exhaustive", "crash"),
                     ("Tree/listed/sequences", "miscount"), ("Tree/listed/sequences", "hang"),
                     ("Ledger/filed/sequences", "reopen-revives"), ("Ids/listed/sequences", "half-key"),
                     ("Cache/small/sequences", "evicts-key-alone")]),
    ("lawful", "gcc", [("Pile/fixed/sequences", "loses-top")]),
    ("spelled", "clang", [("Buffered/table/sequences", "long-value"), ("Buffered/table/sequences", "keeps-first"),
                          ("Carried/table/sequences", "keeps-first"), ("Texts/table/sequences", "keeps-first"),
                          ("Users/table/sequences", "keeps-first")]),
])
def test_plain_calls_need_only_criterion_and_the_subject(kit, models, tmp_path, stem, cc, failures):
    tests = [export(models[stem], tmp_path, *failure) for failure in failures]
    assert not [path for _, path in tests if "testkit" in path.read_text()]
    # The subjects' own fixtures need Testkit, which these tests must not.
    subject = tmp_path / "subject.c"
    subject.write_text(re.sub(r"(?ms)^TK_[A-Z]+\(.*|^#include <testkit.*?$", "", (SUBJECTS / f"{stem}.c").read_text()))
    program = tmp_path / "regressions"
    kit.must(cc, *WARNINGS, *INCLUDES, subject, *(path for _, path in tests), "-o", program,
             *kit.package("--cflags", "--libs", "criterion"))
    (tmp_path / "tmp").mkdir()
    fixed = kit.must(program, env={"TMPDIR": str(tmp_path / "tmp")})
    assert f"Passing: {len(tests)} " in fixed.stderr and "stopped early" not in fixed.stderr
    assert not list((tmp_path / "tmp").iterdir())
    for (name, path), (_, fault) in zip(tests, failures):
        faulty = kit.run(program, "--filter", name, env={"FAULT": fault})
        assert faulty.returncode == 1 and "Failing: 1 " in faulty.stderr, path.read_text()


def test_other_failures_pin_the_case(kit, models, tmp_path):
    failures = {"leak": ("Tree/listed/sequences", "it leaks"),
                "removes-before-allocating": ("Tree/listed/sequences", "an allocation must fail"),
                "seek-skips-equal": ("Tree/listed/sequences", "no single result is at fault"),
                "sweep-revives": ("Cache/small/sequences", "it runs code of a fixture")}
    tests = {fault: export(models["maps"], tmp_path, check, fault) for fault, (check, _) in failures.items()}
    stray = tmp_path / "stray.c"
    stray.write_text(tests["leak"][1].read_text().replace("listed", "gone"))
    sources = [models["maps"].program.parent / "model.gen.c", SUBJECTS / "maps.c", stray]
    program = kit.compile([*sources, *(path for _, path in tests.values())], tmp_path / "pinned", flags=INCLUDES)
    assert "4 passed" in kit.must(program, *(name for name, _ in tests.values())).stdout
    for fault, (name, path) in tests.items():
        assert failures[fault][1] in path.read_text()
        assert kit.run(program, name, env={"FAULT": fault}).returncode == 1
    lost = kit.run(program, tests["leak"][0].replace("listed", "gone"))
    assert lost.returncode == 1 and "has no check 'model/Tree/gone/sequences'" in lost.stdout + lost.stderr
