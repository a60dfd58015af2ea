"""The reference for files and block devices."""

import pytest

SUBJECTS = ["Posix/empty", "Posix/filled", "Sizeless/empty", "Sizeless/filled", "Durable/cached", "Numbered/disk",
            "Runs/disk", "Addressed/disk", "Eeprom/disk", "Flash/disk"]


@pytest.fixture(scope="module")
def model(modeller):
    return modeller.build("devices")


@pytest.mark.parametrize("check", [*(f"{subject}/sequences" for subject in SUBJECTS), "Posix/empty/exhaustive",
                                   "Posix/empty/workload", "Numbered/disk/exhaustive"])
def test_a_correct_subject_passes_and_every_method_succeeds(model, check):
    report = model.passes(check)
    assert "write: " in report and "NEVER" not in report and "not called" not in report


@pytest.mark.parametrize("subject, fault, most_calls, reason", [
    ("Posix/empty", "reads-past-end", 2, "want a length of at most 1, since the size is 1"),
    ("Posix/empty", "dirty-hole", 2, 'out = "?"; want what is stored there, "\\0"'),
    ("Posix/empty", "dirty-growth", 3, "file_truncate(self, 1);"),
    ("Posix/empty", "write-cuts", 3, "file_write(self, \"b\", 1, 0);"),
    ("Posix/empty", "claims-all", 3, "5001"),
    ("Posix/empty", "keeps-on-zero", 4, "file_truncate(self, 0);"),
    ("Durable/cached", "idle-sync", 4, "cached_close(self);"),
    ("Numbered/disk", "aliases", 3, "want what is stored there"),
    ("Numbered/disk", "last-block", 1, "disk_write(self, 299, "),
    ("Numbered/disk", "skips-zeros", 3, 'want what is stored there, "\\0\\0'),
    ("Addressed/disk", "wraps-in-page", 2, "want what is stored there"),
    ("Flash/disk", "erases-more", 6, "got 0xff, want"),
    ("Flash/disk", "erases-less", 3, "every erased byte must read as the first did"),
])
def test_a_fault_is_found_and_shrunk(model, subject, fault, most_calls, reason):
    report = model.fails(f"{subject}/sequences", FAULT=fault)
    assert ": divergence: " in report and reason in report, report
    assert report.count("(self") <= most_calls, report


def test_a_device_whose_end_is_unknown_is_not_written_to(model):
    done = model.run("Endless/disk/sequences")
    assert "SKIP" in done.stdout + done.stderr and "add 'domain off range=A..B'" in done.stdout + done.stderr


def test_a_count_beside_a_block_devices_buffer_is_not_taken_for_bytes(kit, tmp_path):
    (tmp_path / "disk.h").write_text("//testkit:interface Disk model=blockdev\ntypedef struct Disk Disk;\n"
                                     "int put(Disk *, int block, const void *data, int count); //testkit:op write\n")
    done = kit.run("testkit", "model", "-o", "model.gen.c", "disk.h", cwd=tmp_path)
    assert done.returncode != 0 and "put($self, $off, $val.ptr, <count>)" in done.stderr, done.stderr
