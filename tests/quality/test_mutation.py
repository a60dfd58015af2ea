"""`testkit validate mutation`, on the project in gauge/. Its nine mutants are:

killed     the `-` of `full`, which needs a build; `>` as `<=`; `count` negated; `taken = 1` left out; `+` of twice
timed out  `count /= 2` left out
survived   `>` as `>=`; `/=` as `*=`
unreached  the `%` of is_odd

`awkward` has none: its operators must be constant, are tangled with a macro, or take two pointers.
"""

import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from project import Project

HERE = Path(__file__).parent
SCORE = "mutation: gauge: efficacy 75.0% (6 of 8), reach 88.8% (8 of 9); 1 timed out, 0 did not compile\n"


@pytest.fixture
def gauge(kit, tmp_path):
    project = Project(kit, shutil.copytree(HERE / "gauge", tmp_path / "the gauge"))
    (tmp_path / "scratch").mkdir()
    return project


def configure(gauge, label="no-mutation"):
    gauge.configure().configure("-DFULL=10", f"-DBROKEN_LABEL={label}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")


def scratch(gauge):
    return gauge.root.parent / "scratch"


def mutate(gauge, *options):
    return gauge.kit.run("testkit", "validate", "mutation", *options, cwd=gauge.root,
                         env={"TMPDIR": str(scratch(gauge))})


def edit(gauge, name, old, new):
    (gauge.root / name).write_text(gauge.read(name).replace(old, new))


def stamps(gauge):
    return {path: path.stat().st_mtime_ns for path in gauge.root.rglob("*")}


def test_survivors_are_diffs_and_the_tree_is_untouched(kit, gauge):
    configure(gauge)
    before = stamps(gauge)
    done = mutate(gauge)
    assert done.returncode == 1 and SCORE in done.stdout, done.stdout + done.stderr
    assert [line.split(": error")[0] for line in done.stdout.splitlines() if ": error" in line] == [
        "gauge.c:6:37", "gauge.c:11:15", "gauge.c:17:40", ".testkit.yaml:3", ".testkit.yaml:3"]
    assert "1 of them need a build each" in done.stderr and "tried 9 of 9 mutants; 2 survived" in done.stderr
    assert stamps(gauge) == before and not list(scratch(gauge).iterdir())
    gauge.write("survivors.diff", done.stdout)
    kit.must("git", "apply", "survivors.diff", cwd=gauge.root)
    assert "level >= full" in gauge.read("gauge.c") and "count *= 2" in gauge.read("gauge.c")


@pytest.mark.bulk
def test_shards_are_judged_together_however_they_were_built(gauge):
    configure(gauge)
    assert mutate(gauge, "--shard=1/2").returncode == 0
    assert "2-of-2.ini' is missing" in mutate(gauge, "--merge=2").stderr
    assert mutate(gauge, "--shard=2/2", "--rebuild", "--timeout=1s").returncode == 0
    assert gauge.read("build/testkit-mutation-1-of-2.ini") == (HERE / "mutation-version-1.ini").read_text()
    merged = mutate(gauge, "--merge=2")
    assert merged.returncode == 1 and SCORE in merged.stdout
    edit(gauge, ".testkit.yaml", "90%", "75%")
    merged = mutate(gauge, "--merge=2")
    assert merged.returncode == 0 and "gauge.c:6:37: note: the tests pass with '>' as '>='" in merged.stdout
    edit(gauge, "gauge.c", "number % 2", "number & 1")
    assert "is for other code" in mutate(gauge, "--merge=2").stderr


@pytest.mark.bulk
def test_changed_lines_and_waivers_under_meson(kit, gauge):
    kit.commit(gauge.root)
    kit.must("meson", "setup", "build", cwd=gauge.root, env={"CFLAGS": "-DFULL=10"})
    assert "efficacy none" in mutate(gauge, "--changed=main").stdout
    assert "no commit that 'mian' and HEAD share" in mutate(gauge, "--changed=mian").stderr
    edit(gauge, "gauge.c", "full : level; }", "full : level; } /* testkit-waive mutation: the same at full */")
    # Compilers take this constant, but not with a switch in it.
    edit(gauge, "gauge.h", "return number + number;", "const int k = 3 - 1; static int n = k; return n + number;")
    done = mutate(gauge, "--changed=main")
    assert done.returncode == 0 and "efficacy 100.0% (3 of 3)" in done.stdout, done.stdout + done.stderr
    assert "1 waived" in done.stdout and "2 of them need a build each" in done.stderr


@pytest.mark.bulk
def test_a_test_that_fails_anyway_kills_nothing(gauge):
    configure(gauge, label="unit")
    done = mutate(gauge)
    assert done.returncode == 1 and "broken fails in the project's copy without a mutant" in done.stderr
    assert "efficacy" not in done.stdout


@pytest.mark.bulk
@pytest.mark.parametrize("place", ["link/bin", "beside"])
def test_programs_that_the_cache_places_are_not_replaced(kit, gauge, place):
    link, output = gauge.root.parent / "link", gauge.root.parent / place
    link.symlink_to(gauge.root)
    edit(gauge, "CMakeLists.txt", "enable_testing()", "enable_testing()\nset(EXECUTABLE_OUTPUT_PATH ${OUT})")
    key = "OUT" if place == "link/bin" else "CMAKE_RUNTIME_OUTPUT_DIRECTORY"
    gauge.configure(f"-D{key}={output}", "-DFULL=10", "-DBROKEN_LABEL=tier4", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    gauge.write("forgotten.c", "")
    edit(gauge, ".testkit.yaml", "gauge.c,", "gauge.c, forgotten.c,")
    done = mutate(gauge, "--shard=9/9")
    assert "efficacy 100.0% (1 of 1)" in done.stdout and not (output / "gauge_test").exists(), done.stderr
    assert "forgotten.c:1: note: this file is not in compile_commands.json" in done.stdout


WAITING = {
    ".testkit.yaml": "validate: {layers: [{name: all, paths: [include], efficacy: 0%}]}",
    "include/all.h": """\
#include <unistd.h>
static int all(int a, int b, int c) {
    return a && // first
           b /* second */ && c;
}
static int wait_for(const char *signal) { return signal ? pause() : 0; }
""",
    "main.c": "#include <all.h>\nint main(void) { return !wait_for(0) && !all(1, 0, 0) && !all(0, 0, 1); }\n",
    "meson.build": """\
project('waiting', 'c')
program = executable('main', 'main.c')
test('fails', program, should_fail: true)
test('fails', program, suite: 'no-mutation')
"""}


@pytest.mark.bulk
def test_meson_keeps_its_flags_and_verdicts_and_leaves_no_process(kit, gauge):
    for name, text in WAITING.items():
        gauge.write(name, text)
    kit.must("meson", "setup", "build", f"-Dc_args=['-I{gauge.root}/include']", cwd=gauge.root)
    done = kit.run("testkit", "validate", "mutation", "--timeout=3s", cwd=gauge.root / "build",
                   env={"TMPDIR": str(scratch(gauge))})
    assert "efficacy 66.6% (2 of 3), reach 100.0% (3 of 3); 1 timed out" in done.stdout, done.stdout + done.stderr
    assert "+    return (a || // first\n+           b) /* second */ && c;" in done.stdout
    assert kit.run("grep", "-lsF", scratch(gauge), *Path("/proc").glob("[0-9]*/maps")).stdout == ""


@pytest.mark.bulk
def test_an_interruption_removes_the_copy(kit, gauge):
    configure(gauge)
    with subprocess.Popen([kit.prefix / "bin/testkit", "validate", "mutation"], cwd=gauge.root,
                          env={**kit.environment(), "TMPDIR": str(scratch(gauge))}) as run:
        while run.poll() is None and not list(scratch(gauge).iterdir()):
            time.sleep(0.005)
        run.terminate()
    assert run.returncode == -signal.SIGTERM and not list(scratch(gauge).iterdir())


@pytest.mark.parametrize("words, message", [
    ("mutation --shard=3/2", "a share such as 2/8"), ("mutation --merge=0", "the number of shards"),
    ("mutation --shard=1/2 --merge=2", "after each --shard"), ("mutation --timeout=soon", "a time such as"),
    ("quality --rebuild", "for 'mutation' alone")])
def test_wrong_options_are_refused(kit, words, message):
    done = kit.run("testkit", "validate", *words.split())
    assert done.returncode == 2 and message in done.stderr
