"""The libFuzzer target of a model, and its corpus under the ordinary build."""

import re
import shutil
from pathlib import Path

import pytest

from project import Project, printed

FUZZED = Path(__file__).parent / "fuzzed"
CHECK = "model/Names/listed/corpus"
CLANG = {"CC": "clang", "CFLAGS": "-fsanitize=fuzzer-no-link", "LDFLAGS": "-fsanitize=fuzzer-no-link"}


@pytest.fixture(scope="module")
def plain(kit, tmp_path_factory):
    """Built by gcc, with a corpus whose path would break a careless C string."""
    project = Project(kit, shutil.copytree(FUZZED, tmp_path_factory.mktemp("fuzzed") / "a b@c@ é"))
    project.move("corpus", "saved #1")
    project.write("CMakeLists.txt", project.read("CMakeLists.txt").replace("Names)", 'Names CORPUS "saved #1")'))
    project.build()
    return project


def replay(project, **env):
    return project.ctest("-V", "-R", f"^{CHECK}$", env=env)


@pytest.mark.plain_only
def test_gcc_replays_and_shrinks_what_the_fuzzer_finds(kit, plain, tmp_path):
    kit.must("cmake", "-S", plain.root, "-B", tmp_path, "-G", "Ninja", env=CLANG)
    kit.must("ninja", "-C", tmp_path, "names_Names_fuzz")
    corpus = {"TESTKIT_CORPUS": str(tmp_path / "corpus")}
    fuzzed = kit.run(tmp_path / "names_Names_fuzz", "-seed=2", "-runs=200000", cwd=tmp_path,
                     env={"FAULT": "1", **corpus})
    assert fuzzed.returncode != 0 and f"FAIL {CHECK}" in fuzzed.stderr
    assert len(list((tmp_path / "corpus/Names").glob("crash-*"))) == 1
    fixed = replay(plain, **corpus)
    assert fixed.returncode == 0 and int(re.search(r"(\d+) cases", fixed.stdout)[1]) > 5
    faulty = replay(plain, FAULT="1", TESTKIT_ARTIFACTS=str(tmp_path), **corpus)
    assert "divergence" in faulty.stdout and "corpus/Names/crash-" in faulty.stdout
    assert len(re.findall(r'names_\w+\(self, "Root:0"', faulty.stdout)) == 3
    nothing = kit.run(tmp_path / "names_Names_fuzz", "--only=/hashed/")
    assert nothing.returncode == 2 and "no corpus check has '/hashed/'" in nothing.stderr


@pytest.mark.plain_only
def test_meson_fuzzes_a_correct_subject_and_replays_the_corpus(kit, tmp_path):
    root = shutil.copytree(FUZZED, tmp_path / "names")
    kit.must("meson", "setup", tmp_path / "build", root, env=CLANG)
    kit.must("ninja", "-C", tmp_path / "build", "names_fuzz", "names_model")
    kit.must("meson", "devenv", "-C", tmp_path / "build", "./names_fuzz", "-seed=1", "-runs=500")
    saved = len(list((root / "corpus/Names").glob("[!.]*")))
    replayed = kit.must("meson", "test", "-C", tmp_path / "build", "-v", f"--test-args={CHECK}")
    assert saved > 5 and f"{saved} cases" in (tmp_path / "build/meson-logs/testlog.txt").read_text(), replayed.stdout


def test_the_corpus_in_the_source_tree_is_replayed(plain):
    assert "1 case, 3 steps" in printed(replay(plain)) and "names_put: 2 ok" in printed(replay(plain))


def test_a_corpus_that_is_missing_is_skipped_and_a_stray_file_fails(plain, tmp_path):
    assert plain.results("-R", CHECK, env={"TESTKIT_CORPUS": str(tmp_path)}) == {CHECK: "skipped"}
    (tmp_path / "Names").mkdir()
    (tmp_path / "Names/notes").write_text("hello\n")
    done = replay(plain, TESTKIT_CORPUS=str(tmp_path))
    assert done.returncode != 0 and "Names/notes:1: this is not a reproducer" in done.stdout


def test_the_fuzzer_says_that_it_needs_clang(plain):
    done = plain.try_build("--target", "names_Names_fuzz")
    assert done.returncode != 0 and "needs Clang" in done.stdout
