"""A loss of power leaves a simulated disk in each state that its rules allow, and in no other."""

import json
import re
from pathlib import Path

import pytest

from kit import IN_MEMORY

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def program(kit, tmp_path_factory):
    return kit.compile([HERE / "disk_scripts.c", HERE / "disk_nodes.c"], tmp_path_factory.mktemp("disk") / "disk")


def states(kit, program, directory, script, **env):
    kit.must(program, "--filter", "disk/script", cwd=directory,
             env={"SCRIPT": script, "STATES": str(directory / "states"), **IN_MEMORY, **env})
    return {" ".join(sorted(line.split())) for line in (directory / "states").read_text().splitlines()}


OLD = "write f 0 aaaa;sync;"
TORN = "f=aaaa|f=bbaa|f=aabb|f=bbbb"

# A sector has two bytes, and a dot is a zero. The states are between the bars.
RULES = {
    "a write is torn by sector": (OLD + "write f 0 bbbb", TORN),
    "writes are reordered": (OLD + "write f 0 bb;write f 2 bb", TORN),
    "a sync orders them": (OLD + "write f 0 bb;fsync f;write f 2 bb", "f=bbaa|f=bbbb"),
    "a sector holds one of its versions": (OLD + "write f 0 b;write f 1 c", "f=aaaa|f=baaa|f=bcaa"),
    "a file grows without its data": ("create f;sync;append f 0 aabb", "f=|f=aa|f=aa..|f=..bb|f=....|f=aabb"),
    "a truncation is lost unless a write follows": (OLD + "truncate f 1;write f 0 b", "f=aaaa|f=a|f=b"),
    "what is truncated does not come back": (OLD + "truncate f 1;fsync f;truncate f 4", "f=a|f=a..."),
    "a sync is for one file": (OLD + "write f 0 bb;write g 0 cc;fsync .;fdatasync g", "f=aaaa g=cc|f=bbaa g=cc"),
    "O_DSYNC saves its own write": (OLD + "write f 0 bb;dsync f 2 cc", "f=aacc|f=bbcc"),
    "O_DSYNC saves an earlier equal one": (OLD + "write f 0 bb;dsync f 0 bb", "f=bbaa"),
    "O_DSYNC within the C library": (OLD + "dprintf-dsync f 0 bbbb", "f=bbbb"),
    "RWF_DSYNC": (OLD + "write f 0 bb;flagged f 2 cc", "f=aacc|f=bbcc"),
    "vectors": (OLD + "writev f 0 bb;pwritev f 0 cc;writev f 0 dd", "f=aaaa|f=bbaa|f=ccaa|f=ddaa"),
    "a sync by its number": (OLD + "write f 0 bbbb;syscall f", "f=bbbb"),
    "syncfs": ("write f 0 bbbb;create g;syncfs g", "f=bbbb g="),
    "a mapping": (OLD + "map f 0 bbbb", TORN),
    "msync": (OLD + "msync f 0 bbbb", "f=bbbb"),
    "a stream empties its file first": (OLD + "fopen f w bb", "f=aaaa|f=|f=..|f=bb"),
    "a stream is synced": (OLD + "fopen f a bb;fsync f", "f=aaaabb"),
    "a sparse file": ("write f 200000 aa;sync;write f 200000 bb", "f=~aa|f=~bb"),
    "a name needs its directory's sync": ("write f 0 aa;fsync f", "|f=aa"),
    "names are kept in order": ("create f;create g;unlink f", "|f=|f= g=|g="),
    "a rename overtakes the data": (OLD + "write t 0 bb;rename t f;fsync .", "f=|f=..|f=bb"),
    "a rename is whole": (OLD + "write t 0 bb;fsync t;rename t f", "f=aaaa|f=aaaa t=bb|f=bb"),
    "a removed file comes back": (OLD + "unlink f", "|f=aaaa"),
    "a parent's sync is not enough": ("mkdir d;create d/f;fsync .", "d/|d/ d/f="),
    "a subdirectory's sync": ("mkdir d;create d/f;fsync d;create g", "d/ d/f=|d/ d/f= g="),
    "links": (OLD + "link f g;symlink f s;fsync .;write g 0 bb", "f=aaaa g=aaaa s@|f=bbaa g=bbaa s@"),
    "a file that was synced elsewhere": ("import f aaaa;fsync .", "f=aaaa"),
    "a device tears and reorders": ("block - 0 aaaa", "----|aa--|--aa|aaaa"),
    "a device is flushed": ("block - 1 aa;flush;block - 3 b", "-aa-|-aab"),
}
SANITIZED = {"O_DSYNC saves its own write", "msync", "links", "a device tears and reorders"}


@pytest.mark.parametrize("rule", [pytest.param(rule, marks=[] if rule in SANITIZED else pytest.mark.bulk)
                                  for rule in RULES])
def test_the_states_after_a_loss_of_power(kit, program, tmp_path, rule):
    script, allowed = RULES[rule]
    assert states(kit, program, tmp_path, script) == set(allowed.split("|"))


@pytest.mark.bulk
def test_a_files_sync_may_keep_its_name(kit, program, tmp_path):
    assert states(kit, program, tmp_path, "write f 0 aa;fsync f;create g", KEEPS_NAME="1") == {"f=aa", "f=aa g="}


@pytest.mark.bulk
def test_a_crash_keeps_what_was_written_and_frees_the_locks(kit, program, tmp_path):
    done = kit.must(program, "--filter", "nodes/crash", "--verbose", cwd=tmp_path,
                    env={"TESTKIT_VERIFY": "1", **IN_MEMORY})
    assert int(re.search(r"(\d+) crashes", done.stdout + done.stderr)[1]) > 20


@pytest.mark.bulk
def test_a_node_loses_only_its_own_writes(kit, program, tmp_path):
    kit.must(program, "--filter", "nodes/apart", cwd=tmp_path, env=IN_MEMORY)


def harm(kit, program, directory, test, **env):
    """The faults in the trace of a test that fails."""
    done = kit.run(program, "--filter", test, cwd=directory, env={**IN_MEMORY, **env})
    assert done.returncode == 1, done.stdout + done.stderr
    moments = map(json.loads, next(directory.rglob("*.jsonl")).read_text().splitlines()[1:])
    return [moment["text"] for moment in moments if moment["kind"] == "fault"]


def test_a_failure_shrinks_to_one_loss_and_replays(kit, program, tmp_path):
    first = harm(kit, program, tmp_path, "nodes/power_loss")
    assert first in (["the creation of data is lost"], ["the write of 1 byte at 0 of data is lost"])
    assert harm(kit, program, tmp_path, "nodes/power_loss", TESTKIT_REPLAY="1", TESTKIT_SEED="7") == first


@pytest.mark.bulk
def test_the_trace_shows_a_reordering(kit, program, tmp_path):
    assert harm(kit, program, tmp_path, "nodes/device") == [
        "main loses power", "the write of 2048 bytes at 512 of flash is lost, though a later one is kept"]


def test_the_trace_shows_a_tear(kit, program, tmp_path):
    _, tear = harm(kit, program, tmp_path, "nodes/device", TORN="1")
    assert re.fullmatch(r"the write of 2048 bytes at 512 of flash is torn, .*: (#..\.|\...#)", tear)


@pytest.mark.parametrize(("misuse", "message"), [
    ("outside", "needs a thread of tk_simulate or tk_explore"),
    ("node", "there is no node 9"),
    ("sector", "a sector may have at most 65536 bytes"),
    ("options", "the disk of main has been made with other options"),
    ("resized", "'device' of main has been made with other options"),
    ("size", "a block device needs a size of whole sectors"),
    ("range", "tk_block_write of 2 bytes at 511 goes past the 512 of 'device'"),
    ("own", "a node with a start cannot cut its own power"),
])
@pytest.mark.bulk
def test_a_wrong_use_is_explained(kit, program, tmp_path, misuse, message):
    done = kit.run(program, "--filter", "nodes/misuse", cwd=tmp_path, env={"MISUSE": misuse})
    assert done.returncode == 1
    assert message in done.stdout + done.stderr
