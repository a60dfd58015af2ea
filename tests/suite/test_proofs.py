"""Every shape, directive and check passes a correct subject, and rejects one that breaks it, for that reason."""

import re

import pytest

import contract_proofs
import habit_proofs
import proofs
import shape_proofs
import test_lifecycle

PROOFS = shape_proofs.PROOFS + contract_proofs.PROOFS + habit_proofs.PROOFS
# These belong to other tiers and to other generators.
NOT_TIER_1 = set("command option values required operands input-file never exits golden scrub "
                 "allocs instructions latency percentiles fuzz search weight variadic enum sentinel "
                 "sentinel-no-overlap-with default zeroed chaos redact formerly added dropped equivalent rollout "
                 "single-owner".split())


def title(proof):
    return proof.proves.split()[0]


@pytest.fixture(scope="session")
def bench(kit, tmp_path_factory):
    return proofs.build(kit, tmp_path_factory.mktemp("proofs"), PROOFS)


@pytest.mark.parametrize("proof", [
    pytest.param(proof, id=title(proof), marks=[pytest.mark.bulk] if proof not in contract_proofs.PROOFS else [])
    for proof in PROOFS])
def test_correct_subject_passes(bench, proof):
    reports = bench.run(proof, seed="1" if bench.kit.sanitized else "")
    assert reports["FAIL"] == {}
    assert sorted(reports["SKIP"]) == sorted(proof.skips), reports["SKIP"]
    assert {bug.check for bug in proof.bugs.values()} <= {*reports["PASS"], *proof.skips}


@pytest.mark.bulk
@pytest.mark.parametrize("proof, fault", [pytest.param(proof, fault, id=f"{title(proof)}-{fault}")
                                          for proof in PROOFS for fault in proof.bugs])
def test_broken_subject_is_rejected_for_its_reason(bench, proof, fault):
    bug, failed = proof.bugs[fault], bench.run(proof, fault)["FAIL"]
    assert bug.report in failed.get(bug.check, ""), failed
    assert set(failed) <= {bug.check, *bug.also.split()}, failed


def test_vocabulary_is_proven_and_documented(kit):
    vocabulary = kit.must("testkit", "help", "directives").stdout
    directives = set(re.findall(r"^([a-z][a-z-]*)(?: .*)?\n    ", vocabulary, re.MULTILINE))
    shapes = set(re.findall(r"The shape is one of: (.*)", vocabulary)[0].split())
    assert len(shapes) == 21 and NOT_TIER_1 < directives
    proven = {name for proof in PROOFS if proof.bugs for name in proof.proves.split()} | test_lifecycle.PROVEN
    assert (directives | shapes) - NOT_TIER_1 - proven == set()
    for proof in PROOFS:
        for name in set(proof.proves.split()) & directives:
            assert re.search(rf"(testkit:|; ){name}(\s|;|$)", proof.text()), name
    rows = "".join(re.findall(r"^\|[^|]*\|", "".join(page.read_text() for page in (kit.root / "docs").glob("*.md")),
                              re.MULTILINE))
    assert {name for name in directives | shapes | proven if not re.search(rf"`{name}[ `]", rows)} == set()


@pytest.mark.plain_only
def test_each_shape_is_measured_on_its_hot_path(kit, tmp_path):
    """The first proof of each shape."""
    shapes = {title(proof): proof for proof in reversed(shape_proofs.PROOFS) if title(proof)[0].isupper()}
    program = proofs.build(kit, tmp_path, list(shapes.values()), "bench").program
    done = kit.must(program, "*/hot-path", env={"TESTKIT_BENCH_TIME": "0.1ms"})
    assert len(shapes) == 21 and "0 failed, 0 skipped" in done.stdout, done.stdout
