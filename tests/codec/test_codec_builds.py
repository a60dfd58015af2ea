"""A codec in a build tree: updating its fixtures by command, and its fuzzer."""

import shutil
from pathlib import Path

import pytest

from project import Project

pytestmark = pytest.mark.plain_only

HERE = Path(__file__).parent
CLANG = {"CC": "clang", "CFLAGS": "-fsanitize=fuzzer-no-link", "LDFLAGS": "-fsanitize=fuzzer-no-link"}


def fixtures(folder):
    return {file.name for file in folder.glob("*.bin")}


@pytest.fixture(scope="module")
def project(kit, tmp_path_factory):
    made = Project(kit, tmp_path_factory.mktemp("built") / "a b")
    made.describe(f'add_library(subjects "{HERE}/subjects.c" "{HERE}/subjects.h")',
                  f'target_include_directories(subjects PUBLIC "{HERE}")', "testkit_add_codec(subjects Packed Hex)")
    kit.must("cmake", "-S", made.root, "-B", made.binary, "-G", "Ninja", env=CLANG)
    return made


def test_update_wire_builds_a_cmake_tree_and_writes_the_named_codec(kit, project):
    kit.must("testkit", "codec", "--update-wire", "-p", project.binary, "Hex")
    assert fixtures(project.root / "testdata/wire") == {"Hex-sample-0.bin", "Hex-sample-1.bin"}
    assert project.results("-L", "wire", "-R", "wire-read") == {"codec/Hex/wire-read": "passed",
                                                                "codec/Packed/wire-read": "failed"}


def test_the_fuzzer_starts_from_seeds_and_what_it_finds_fails_the_corpus_check(kit, project):
    kit.must("ninja", "-C", project.binary, "subjects_Packed_fuzz")
    fuzzer = [project.binary / "subjects_Packed_fuzz", "--only=/Packed/", "-seed=1"]
    corpus = project.root / "corpus/Packed"
    kit.must(*fuzzer, "-runs=300", cwd=project.binary)
    assert (corpus / "Packed-large.bin").read_bytes() == (HERE / "wire/Packed-large.bin").read_bytes()
    assert "* -text" in (corpus / ".gitattributes").read_text()
    fault = {"FAULT": "odd-overreads"}
    assert kit.run(*fuzzer, "-runs=100000", cwd=project.binary, env=fault).returncode != 0
    assert project.results("-R", "Packed/corpus") == {"codec/Packed/corpus": "passed"}
    assert project.results("-R", "Packed/corpus", env=fault) == {"codec/Packed/corpus": "failed"}


def test_update_wire_runs_the_suite_of_a_meson_tree(kit, tmp_path):
    root = shutil.copytree(kit.root / "examples/zlib", tmp_path / "zlib", ignore=shutil.ignore_patterns("testdata"))
    recipe = root / "meson.build"
    recipe.write_text(recipe.read_text().replace("'--label', 'wire'", "'codec/zlib/wire-read'"))
    kit.must("meson", "setup", tmp_path / "build", root)
    kit.must("testkit", "codec", "--update-wire", "-p", tmp_path / "build")
    assert fixtures(root / "testdata/wire") == {"zlib-least.bin", "zlib-small.bin", "zlib-large.bin"}
