"""The `recovery` check finds what a death takes from a durable subject, and accuses no correct one."""

import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest

from kit import IN_MEMORY

pytestmark = pytest.mark.bulk

HERE = Path(__file__).parent
INTERFACES = ("plain", "powered", "buffered", "transacted", "queue", "stack", "bytes", "blocks", "flash")


@pytest.fixture(scope="module")
def program(kit, tmp_path_factory):
    folder = tmp_path_factory.mktemp("vault")
    kit.must("testkit", "chaos", "-o", "chaos.gen.c", HERE / "vault.tk.h", *INTERFACES, cwd=folder)
    return kit.compile([folder / "chaos.gen.c", HERE / "vault.c", HERE / "slab.c"], folder / "chaos",
                       flags=[f"-I{HERE}"])


@pytest.fixture
def check(kit, program, tmp_path):
    def run(interface, fault="", subject="file", **env):
        return kit.run(program, "--verbose", f"chaos/{interface}/{subject}/recovery", cwd=tmp_path,
                       env={"FAULT": fault, **IN_MEMORY, **env})
    return run


@pytest.mark.parametrize(("interface", "fault"), [
    *((interface, "") for interface in INTERFACES), ("plain", "unsynced"), ("plain", "waits"),
    ("buffered", "saves-early"), ("bytes", "trickles")])
def test_a_subject_that_keeps_its_contract_passes(check, interface, fault):
    done = check(interface, fault)
    assert done.returncode == 0, done.stdout
    deaths = re.search(r"faults: (\d+) (crashes|power losses)\n", done.stdout)
    assert int(deaths[1]) >= 30
    assert deaths[2] == ("crashes" if interface == "plain" else "power losses")


@pytest.mark.parametrize(("interface", "fault", "message"), [
    ("plain", "truncates", r"gave miss \(1\) after a crash, want .*<- cut short.*the process crashes"),
    ("plain", "forgets-removals", "after a crash, want miss"),
    ("plain", "rewrites-as-it-opens", r"after a crash, want .*vault_open[^\n]*<- cut short"),
    ("plain", "miscounts", r"count gave .*after a crash, want \d"),
    ("plain", "aborts", "crash: .*(SIGABRT|Aborted)"),
    ("plain", "does-not-wait", "after a crash, want"),
    ("plain", "exits", "the process ended with status 3"),
    ("powered", "unsynced-name", "the renaming of new to vault is lost"),
    ("powered", "overwrites", "the write of .* of vault is (torn|lost)"),
    ("buffered", "unsynced", "after a loss of power.* of vault is lost"),
    ("transacted", "saves-early", "after a loss of power, want miss"),
    ("transacted", "saves-in-parts", "a part of the last transaction is there"),
    ("queue", "forgets-removals", "after a loss of power, want no more"),
    ("stack", "unsynced", r"gave end \(1\) after a loss of power, want \d+"),
    ("bytes", "unsynced", "after a loss of power, want .* is (lost|torn)"),
    ("bytes", "unsynced-truncation", r"size gave \d+ after a loss of power, want at most \d+"),
    ("blocks", "rewrites-neighbour", r"gave 0xff for byte \d+ after a loss of power.*<- cut short"),
    ("flash", "unsynced", r"gave 0x.. for byte \d+ after a loss of power"),
])
def test_a_mistake_is_found(check, interface, fault, message):
    done = check(interface, fault, TESTKIT_BUDGET="20s")
    assert done.returncode == 1, done.stdout
    assert re.search(message, done.stdout, re.DOTALL), done.stdout


@pytest.mark.parametrize("interface", ["transacted", "bytes"])
def test_the_same_seed_gives_the_same_runs(check, interface):
    assert check(interface, TESTKIT_VERIFY="1").returncode == 0


def test_an_interrupt_ends_a_lone_check_and_all_its_processes(kit, program, tmp_path):
    with subprocess.Popen([program, "chaos/powered/file/recovery"], cwd=tmp_path, start_new_session=True, text=True,
                          env={**kit.environment(), "TESTKIT_BUDGET": "20s", "TMPDIR": str(tmp_path)},
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        while not any(files for _, _, files in os.walk(tmp_path)) and process.poll() is None:
            time.sleep(0.002)
        os.killpg(process.pid, signal.SIGINT)
        printed, _ = process.communicate(timeout=60)
    assert process.returncode == -signal.SIGINT
    assert re.search(r"SKIP \S+ interrupted after \d+ runs, of which none failed", printed), printed
    assert not any(tmp_path.iterdir())


def test_only_a_subject_that_promises_to_survive_a_kill_is_checked(kit, program, check):
    assert "it saves as it closes" in check("plain", subject="lazy").stdout
    assert "chaos/plain/fleeting/recovery" not in kit.must(program, "--list").stdout.split()
