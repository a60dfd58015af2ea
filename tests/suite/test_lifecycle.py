"""Each lifecycle check passes a correct plugin, and rejects one that breaks just its promise, for that reason."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import pytest

pytestmark = pytest.mark.bulk

SUPPORT = Path(__file__).parent / "support"


class Check(NamedTuple):
    """`faults` has the report that each value of $FAULT must give."""

    name: str
    directives: str
    faults: dict[str, str]


OUTSIDE = "the subject wrote outside its directory: .*/"
CHECKS = [
    Check("durable", "durable", {
        "never-saved": "sees another state after a restart",
        "reopen-crashes": r"crashed with signal 6(.|\n)*a new process(.|\n)*<- ended here",
        "reopen-exits": "exited early, with status 0"}),
    Check("durable-kill", "durable", {
        "lazy-put": "sees another state after a SIGKILL",
        "lazy-overwrite": "gave the wrong value after a SIGKILL",
        "lazy-delete": "gave ok after a SIGKILL, want miss",
        "lazy-clear": "gave ok after a SIGKILL, want miss"}),
    Check("upgrade", "versions", {
        "oldest-refused": "could not be started over data of an old version",
        "upgrade-drops": "data of version 2 is not what the 'seed' hook gives",
        "upgrade-repeats": "data of version 1 changed when it was opened again",
        "upgrade-read-only": "'put' gave failure .* after an upgrade, want ok",
        "stays-old": "has version 2 after use, want 3"}),
    Check("future-version", "versions", {
        "future-accepted": "data of version 4 was accepted",
        "future-touched": "refused data of version 4, and yet changed 'data'",
        "future-removed": "refused data of version 4, and yet removed 'data'"}),
    Check("clock-recovered", "", {
        "clock-lost": "clock is 3600 s behind",
        "lazy-advance": "clock is 3600 s behind",
        "clock-doubled": "clock is 3600 s ahead"}),
    Check("deliveries-recovered", "", {
        "deliveries-lost": "delivery 1 was pending when the process ended, and was not made",
        "clock-lost": "delivery 2 was pending",
        "delivers-early": "delivery 1 was made at start-up, before it was due"}),
    Check("load", "", {
        "load-writes": "loading the plugin wrote to a file: .*/loaded",
        "load-prints": "loading the plugin printed: hello",
        "load-warns": "loading the plugin printed: careful",
        "load-thread": "loading the plugin left a thread",
        "load-descriptor": r"left a descriptor \(\d+, for /dev/null\)",
        "load-chdir": "changed the working directory",
        "load-setenv": "changed the environment variable VAULT_LOADED",
        "load-unsetenv": "changed the environment variable OUTSIDE",
        "load-aborts": r"crashed with signal 6(.|\n)*dlopen.*<- ended here"}),
    Check("exports", "exports", {
        "hidden.so": "does not export 'vault_extra'",
        "borrowed.so": "does not export 'vault_extra'; that comes from .*vault.so"}),
    Check("operations", "operation", {
        "listed-twice": "'get' is listed 2 times",
        "unlisted": "'del' is not listed",
        "nameless": "listed without a name",
        "null-operation": "'del' is listed, but its member 'del' is NULL"}),
    Check("connection", "", {
        "no-connection": "reports no connection value",
        "same-connection": "two instances report the same connection values, such as main_PATH=/srv",
        "half-own-connection": "name the directory of the first",
        "latest-connection": "a second instance changed the connection values of the first"}),
    Check("connection-names", "", {
        "name-twice": "main_PATH clashes: it is reported twice",
        "system-name": "HOME clashes with the system's",
        "invalid-name": "'VAULT-URL=.*' is not NAME=value",
        "plugins-clash": "vault_PATH clashes with that of the plugin 'other'"}),
    Check("bad-config", "", {
        "takes-bad-config": "an invalid configuration was accepted: negative",
        "bad-config-writes": r"failed \(garbled\), and yet created 'config'"}),
    Check("bad-seed", "", {
        "takes-bad-seed": "invalid seed data was accepted: a zero at the end",
        "half-imports": "invalid seed data was refused .*, and yet changed the state"}),
    Check("bad-input", "", {
        "takes-bad-input": "invalid input was accepted: zero",
        "bad-input-clears": "invalid input was refused .*, and yet changed the state"}),
    Check("valid-outputs", "", {"bad-output": r"\$out of get is not positive"}),
    Check("failed-create", "", {
        "failure-keeps-draft": r"failed \(a full disk\), and yet created 'draft'",
        "failure-keeps-descriptor": "and left a descriptor",
        "create-keeps-thread": "and left a thread",
        "create-leaks": r"each construction that fails \(a full disk\) leaks \d+ bytes",
        "create-wedges": "could not be constructed after an attempt that failed"}),
    Check("put/clean-failure", "clean-failure", {
        "failure-keeps-draft": "'put' failed, and yet created 'draft'",
        "failure-keeps-descriptor": "'put' failed, and left a descriptor",
        "failure-changes-state": "'put' failed, and yet changed the state",
        "retry-does-nothing": "gave miss after a failure and a second attempt",
        "failure-wedges": "on the attempt after a failure, want ok"}),
    Check("phases", "phase", {
        "starts-before-init": "'start' was accepted before 'init'",
        "early-start-wedges": "'init' failed in its turn, after a call out of turn",
        "early-stop-wedges": "'start' failed in its turn, after a call out of turn",
        "second-init-wipes": "a second 'init' changed the state",
        "second-start-spawns": "was freed, and left a thread",
        "works-after-stop": "'put' was accepted after 'stop'",
        "stop-fails": "'stop' failed in its turn",
        "unstarted-keeps-descriptor": r"left a descriptor.*\n.*new instance.*\n.*main.*\n.*init.*\n.*destroy.*\nnote"}),
    Check("reset/resets", "resets", {
        "reset-does-nothing": "gave ok after a reset, want miss",
        "reset-keeps-seed": "the state is not that of a fresh instance",
        "reset-leaves-trace": "seeding after 'reset' gives another state"}),
    Check("confined", "confined", {
        "writes-outside": OUTSIDE + "new",
        "writes-above": OUTSIDE + "above",
        "writes-existing": OUTSIDE + "existing",
        "writes-through-link": OUTSIDE + "existing",
        "writes-on-thread": OUTSIDE + "threaded",
        "removes-outside": OUTSIDE + "existing",
        "moves-outside": OUTSIDE + "moved",
        "mkdir-outside": OUTSIDE + "folder",
        "binds-outside": OUTSIDE + "socket"}),
    Check("own-files", "confined", {
        "first-directory": "one instance changed 'log' in the directory of another",
        "last-directory": "one instance changed 'log' in the directory of another"}),
    Check("background", "background", {
        "drops-jobs": "freed with work unfinished: 1 left",
        "thread-outlives": "was freed, and left a thread",
        "process-outlives": "was freed, and left a child process",
        "writes-late": "its background work created 'late'"}),
]

# A log of numbers in a file. Each LAZY_ variable makes one function leave the saving to a later one.
LOG = """
#include <stdio.h>
#include <stdlib.h>
typedef struct { int items[64]; size_t first, end; const char *path; } Log;
static inline int log_save(Log *log) {
    FILE *file = fopen(log->path, "w");
    fwrite(log->items + log->first, sizeof(int), log->end - log->first, file);
    return fclose(file);
}
static inline int log_saved(Log *log, const char *lazily) { return getenv(lazily) ? 0 : log_save(log); }
static inline int log_open(Log *log, const char *path) {
    FILE *file = fopen(log->path = path, "r");
    if (file) log->end = fread(log->items, sizeof(int), 64, file);
    return file ? fclose(file) : 0;
}
static inline int log_add(Log *log, int item) {
    if (log->end == 64) return -1;
    log->items[log->end++] = item;
    return log_saved(log, "LAZY_ADD");
}
static inline int log_take(Log *log, int *item) {
    if (log->first == log->end) return -1;
    *item = log->items[log->first++];
    return log_saved(log, "LAZY_TAKE");
}
static inline int log_flush(Log *log) { return log_saved(log, "LAZY_FLUSH"); }
//testkit:interface log self=Log
//testkit:status ok=0
//testkit:subject file log_open(&$self, $tmpfile); durable
//testkit:op free log_save(&$self)
"""
QUEUE = LOG + "//testkit:op push log_add(&$self, $val)\n//testkit:op pop log_take(&$self, &$out)\n"
BLIND = LOG + "//testkit:op other log_add(&$self, $in); name add; shape Writer\n"
OBSERVER = """#include <testkit/fixture.h>
TK_HOOK(log, observe, Log) { for (size_t i = 0; i < self->end; i++) tk_observe(t, "%d", self->items[i]); }
"""


class Loss(NamedTuple):
    """Under `harmless` the subject still keeps its promise, and under each of `faults` it does not."""

    directives: str
    header: str
    fixture: str
    harmless: str
    faults: dict[str, str]


LOSSES = {
    "queue": Loss("durable", QUEUE, "", "", {"LAZY_ADD": "'pop' gave failure .* after a SIGKILL, want",
                                             "LAZY_TAKE": "'pop' gave ok.* after a SIGKILL, want"}),
    "observed": Loss("durable", BLIND, OBSERVER, "", {"LAZY_ADD": "'observe' sees another state after a SIGKILL"}),
    "flushed": Loss("flushes", QUEUE + "//testkit:op other log_flush(&$self); name flush; flushes\n", "",
                    "LAZY_ADD LAZY_TAKE", {"LAZY_FLUSH": "'pop' gave failure .* after a SIGKILL, want"}),
}

PROVEN = {name for row in [*CHECKS, *LOSSES.values()] if row.faults for name in row.directives.split()}


class Vault:
    """The suite of support/vault.h. A fault that ends in .so is another shared object."""

    def __init__(self, kit, folder):
        self.kit, self.folder = kit, folder
        kit.must("testkit", "suite", "-o", "vault.gen.c", SUPPORT / "vault.h", "Vault", cwd=folder)
        self.program = kit.compile([folder / "vault.gen.c", SUPPORT / "vault_fixture.c"], folder / "suite",
                                   flags=[f"-I{SUPPORT}"])
        shared = ["gcc", "-shared", "-fPIC", "-Wall", "-Wextra", "-Werror", "-o"]
        kit.must(*shared, folder / "vault.so", *kit.sanitizer_flags, SUPPORT / "vault.c")
        kit.must(*shared, folder / "hidden.so", "-DVAULT_HIDES_EXTRA", SUPPORT / "vault.c")
        (folder / "entry.c").write_text("void vault_create(void) {}\n")
        kit.must(*shared, folder / "borrowed.so", folder / "entry.c", "-Wl,--no-as-needed", folder / "vault.so")
        for name in ("outside", "temporary"):
            (folder / name).mkdir()
        (folder / "outside/existing").write_text("mine")

    def run(self, *words, fault=""):
        return self.kit.run(self.program, *words, env={
            "FAULT": fault, "OUTSIDE": str(self.folder / "outside"), "TMPDIR": str(self.folder / "temporary"),
            "VAULT": str(self.folder / (fault if fault.endswith(".so") else "vault.so"))})


@pytest.fixture(scope="session")
def vault(kit, tmp_path_factory):
    return Vault(kit, tmp_path_factory.mktemp("vault"))


def test_correct_plugin_passes_in_workers(vault):
    done = vault.run("--tap", "--strict", "suite/Vault/main/*")
    assert done.returncode == 0, done.stdout + done.stderr
    passed = set(re.findall(r"^ok \d+ - suite/Vault/main/(\S+)$", done.stdout, re.M))
    assert {check.name for check in CHECKS} <= passed


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.name)
def test_check_rejects_each_fault_for_its_reason(vault, check):
    """Side by side, since a check gives a thread some seconds to end."""
    with ThreadPoolExecutor(4) as pool:
        correct, *broken = pool.map(lambda fault: vault.run(f"suite/Vault/main/{check.name}", fault=fault),
                                    ["", *check.faults])
    assert correct.returncode == 0, correct.stdout + correct.stderr
    for (fault, report), done in zip(check.faults.items(), broken):
        assert done.returncode == 1 and re.search(report, done.stdout), f"{fault}: {done.stdout}{done.stderr}"
    assert {file.name: file.read_text() for file in (vault.folder / "outside").iterdir()} == {"existing": "mine"}
    assert os.listdir(vault.folder / "temporary") == []


def test_what_is_saved_at_the_close_is_durable_across_a_restart(vault):
    assert vault.run("suite/Vault/main/durable", fault="lazy-put").returncode == 0


def test_a_hang_in_the_second_process_shows_its_calls(kit, tmp_path, vault):
    done = kit.run(vault.program, "--timeout=1", "suite/Vault/main/durable",
                   env={"FAULT": "reopen-hangs", "VAULT": str(vault.folder / "vault.so"), "TMPDIR": str(tmp_path)})
    assert done.returncode == 1 and re.search(r"hung(.|\n)*a new process(.|\n)*<- hung here", done.stdout)


def test_a_subject_that_is_not_durable_is_not_held_to_it(vault):
    names = vault.run("--list").stdout.split()
    assert "suite/Vault/main/durable" in names and "suite/Vault/other/durable" not in names
    done = vault.run("--strict", "suite/Vault/other/upgrade")
    assert done.returncode != 1 and "not durable" in done.stdout


@pytest.mark.parametrize("loss", LOSSES.values(), ids=LOSSES)
def test_durability_without_a_map(workshop, loss):
    suite = workshop.build(loss.header, "log", source=loss.fixture)
    harmless = dict.fromkeys(loss.harmless.split(), "1")
    assert suite.check("durable-kill", **harmless).returncode == 0
    for fault, report in loss.faults.items():
        assert suite.check("durable", **harmless, **{fault: "1"}).returncode == 0
        done = suite.check("durable-kill", **harmless, **{fault: "1"})
        assert done.returncode == 1 and re.search(report, done.stdout), done.stdout


@pytest.mark.parametrize("name", ["gdbm", "lmdb"])
def test_unmodified_library_is_durable_and_confined(kit, workshop, name):
    header = (kit.root / f"examples/{name}/{name}.tk.h").read_text().replace("; durable", "")
    suite = workshop.build(re.sub("(testkit:subject .*)", r"\1; durable; confined; background", header), name,
                           file="api.tk.h", flags=[f"-l{name}"])
    for check in ("durable", "durable-kill", "confined", "own-files", "background"):
        done = suite.check(check)
        assert done.returncode == 0, done.stdout


def test_a_seeded_key_is_not_expected_to_miss(kit, workshop):
    header = (kit.root / "examples/gdbm/gdbm.tk.h").read_text().replace("; durable", "")
    suite = workshop.build(re.sub("(testkit:subject .*)", r"\1; durable", header), "gdbm", file="api.tk.h",
                           flags=["-lgdbm"], source="""
#include <testkit/fixture.h>
static char keys[] = "abcde";
TK_SAMPLE(gdbm, put, key, tk_bytes) { return (tk_bytes){.ptr = (void *)&keys[number % 5], .len = 1}; }
TK_HOOK(gdbm, seed, GDBM_FILE) {
    for (int i = 0; i < 5; i++) gdbm_store(*self, (datum){&keys[i], 1}, (datum){keys, 5}, GDBM_REPLACE);
}
TK_HOOK(gdbm, observe, GDBM_FILE) { tk_observe(t, "%d", gdbm_exists(*self, (datum){keys, 1})); }
""")
    done = suite.check("durable")
    assert done.returncode == 0, done.stdout


@pytest.mark.plain_only
def test_thread_sanitizer_skips_what_needs_a_fork(workshop):
    done = workshop.build(QUEUE, "log", flags=["-fsanitize=thread"]).check("durable", "--strict")
    assert done.returncode == 77 and "ThreadSanitizer allows no thread" in done.stdout


def test_an_ordinary_suite_has_no_lifecycle_check(faulty):
    assert not {name.split("/")[-1] for name in faulty.names()} & {check.name.split("/")[-1] for check in CHECKS}


def test_a_missing_hook_skips_with_its_line(workshop):
    header = BLIND.replace("; durable", "; durable; exports log_open; versions old=1 current=2 future=3")
    suite = workshop.build(header + "//testkit:operation; clean-failure\n", "log", source="""
#include <testkit/fixture.h>
TK_HOOK(log, schedule, Log) {}
TK_HOOK(log, read_clock, Log) {}
TK_HOOK(log, bad_input, Log) {}
""")
    for check, hook in {"durable": "observe", "exports": "plugin", "upgrade": "write_version",
                        "future-version": "write_version", "operations": "operations", "clean-failure": "break",
                        "deliveries-recovered": "delivered", "clock-recovered": "advance",
                        "bad-input": "observe"}.items():
        done = suite.check(check)
        assert done.returncode == 77 and f"TK_HOOK(log, {hook}, Log) {{ ... }}" in done.stdout, done.stdout


def test_a_hook_that_does_nothing_passes_no_check(workshop):
    header = "enum { NEWEST = 1 };" + LOG.replace("; durable", "; durable; versions old=1 current=2 future=3") + """
//testkit:subject late log_open(&$self, $tmpfile); durable; versions old=1 current=NEWEST future=3
//testkit:op other log_flush(&$self); name flush; resets
"""
    hooks = "seed observe write_version advance read_clock bad_config bad_seed break_create check_output plugin"
    suite = workshop.build(header, "log", source="#include <testkit/fixture.h>\n" +
                           "".join(f"TK_HOOK(log, {hook}, Log) {{}}\n" for hook in hooks.split()))
    for check in ("durable upgrade future-version clock-recovered bad-config bad-seed failed-create valid-outputs "
                  "load flush/resets").split():
        assert suite.check(f"file/{check}").returncode == 77, check
    assert "needs old < current < future, and has 1, 1 and 3" in suite.check("late/upgrade").stdout


FLUSH = "//testkit:op other log_flush(&$self); name "


@pytest.mark.parametrize("lines, message", [
    ("//testkit:subject s log_open(&$self, $tmpfile); versions old=1,2 current=2 future=3", "old=2 and current=2"),
    ("//testkit:subject s log_open(&$self, $tmpfile); versions old=1 current=2 future=2", "current=2 and future=2"),
    ("//testkit:subject s log_open(&$self, $tmpfile); versions old=1 current=2", "future"),
    ("//testkit:subject s log_open(&$self, $tmpfile); exports a b a", "'a' is named twice"),
    (f"{FLUSH}a; phase start\n{FLUSH}b; phase start", "'a' is the phase 'start' already"),
    (f"{FLUSH}a; phase init; order-after b\n{FLUSH}b; phase start", "goes round in a circle"),
    (f"{FLUSH}a; operation\n{FLUSH}b; operation a", "'a' is the operation 'a' already"),
    ("//testkit:phase stop", "has the verb 'free', so it cannot be a phase"),
])
def test_mistake_in_a_directive_is_an_error(workshop, lines, message):
    done = workshop.generate(f"{LOG}{lines}\n", "log")
    assert done.returncode != 0 and message in done.stderr, done.stderr
