"""`testkit validate coverage`, on the counters of real programs."""

import json
import shutil
from pathlib import Path

import pytest

SIGN = """\
int sign(int n) {
    if (n < 0)
        return -1;
    return 1;
}
"""
LAYERS = """\
validate:
  layers:
    - name: other
      paths: [other]
    - name: core
      paths: [{paths}]
      {limits}
"""


def build(kit, root, cc="gcc", flags=("--coverage",)):
    files = {"src/sign.c": SIGN, "tests/main.c": "int sign(int);\nint main(void) { return sign(1) - 1; }\n"}
    (root / "build").mkdir()
    entries = []
    for name, text in files.items():
        (root / name).parent.mkdir()
        (root / name).write_text(text)
        words = [cc, *flags, "-c", str(root / name), "-o", f"{Path(name).stem}.o"]
        kit.must(*words, cwd=root / "build")
        entries.append({"directory": str(root / "build"), "file": str(root / name), "arguments": words})
    (root / "build/compile_commands.json").write_text(json.dumps(entries))
    kit.must(cc, *flags, "sign.o", "main.o", "-o", "main", cwd=root / "build")


def validate(kit, root, limits="", paths="src", env=None):
    (root / ".testkit.yaml").write_text(LAYERS.format(limits=limits, paths=paths))
    return kit.run(kit.prefix / "bin/testkit", "validate", "-p", "build", "coverage", cwd=root, env=env)


@pytest.mark.parametrize("cc", ["gcc", pytest.param("clang", marks=pytest.mark.bulk)])
def test_a_layer_is_held_to_each_threshold(kit, tmp_path, cc):
    build(kit, tmp_path, cc)
    kit.must(tmp_path / "build/main")
    done = validate(kit, tmp_path, "lines: 75%\n      branches: 51%")
    assert done.returncode == 1
    assert [line for line in done.stdout.splitlines() if "error" in line] == [
        ".testkit.yaml:5: error: the tests cover 50.0% (1 of 2) of the branches of 'core', which needs 51%; "
        "they miss 1 in src/sign.c [coverage]"], done.stdout + done.stderr


@pytest.mark.bulk
def test_results_are_kept_without_the_tests_own_files(kit, tmp_path):
    build(kit, tmp_path)
    kit.must(tmp_path / "build/main")
    assert validate(kit, tmp_path, "lines: 75%\n      branches: 50%").returncode == 0
    sample = Path(__file__).with_name("coverage-version-1.ini")
    assert (tmp_path / "build/testkit-coverage.ini").read_text() == sample.read_text()
    assert "75.0% (3 of 4) of the lines" in validate(kit, tmp_path, "lines: 76%").stdout
    assert "'core' has no code that was built" in validate(kit, tmp_path, "lines: 1%", paths="scr").stdout


@pytest.mark.bulk
def test_a_project_behind_a_link_is_counted_and_only_read(kit, tmp_path):
    root = tmp_path / "link"
    (tmp_path / "c++ (real)").mkdir()
    root.symlink_to("c++ (real)")
    build(kit, root)
    kit.must(root / "build/main")
    for name in ("build/CMakeCache.txt", "src/plain.c", ".testkit.yaml"):
        (root / name).touch()
    database = root / "build/compile_commands.json"
    database.write_text(json.dumps([*json.loads(database.read_text()),
                                    {"directory": str(root), "file": "src/plain.c", "command": "cc src/plain.c"}]))
    before = root.stat().st_mtime_ns
    done = validate(kit, root, "lines: 75%")
    assert done.returncode == 0 and "core: lines 75.0% (3 of 4)" in done.stdout, done.stdout + done.stderr
    assert "src/plain.c:1: note: this file is built without --coverage" in done.stdout
    assert root.stat().st_mtime_ns == before


def test_what_keeps_it_from_looking_is_said(kit, tmp_path):
    build(kit, tmp_path)
    assert "run the tests first" in validate(kit, tmp_path).stderr
    kit.must(tmp_path / "build/main")
    done = validate(kit, tmp_path, env={"PATH": str(tmp_path), "GCOV": shutil.which("gcov")})
    assert done.returncode == 1 and "install the package gcovr" in done.stderr


def test_a_build_without_counters_has_nothing_to_examine(kit, tmp_path):
    build(kit, tmp_path, flags=())
    done = validate(kit, tmp_path, "lines: 1%")
    assert done.returncode == 1 and "no files built with --coverage" in done.stderr
