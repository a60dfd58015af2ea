"""The reference for allocators."""

import pytest


@pytest.fixture(scope="module")
def model(modeller):
    return modeller.build("allocators")


@pytest.mark.parametrize("check", ["General/heap/sequences", "General/heap/exhaustive", "General/heap/workload",
                                   "Sized/heap/sequences", "Texts/heap/sequences", "Slots/heap/sequences",
                                   "System/sequences"])
def test_a_correct_allocator_passes_and_every_method_succeeds(model, check):
    report = model.passes(check)
    assert "alloc: " in report and "NEVER" not in report and "not called" not in report


@pytest.mark.parametrize("style, fault, most_calls, reason", [
    ("General", "rounds-down", 2, "at b1 + 16, which overlaps b1, of size 17"),
    ("General", "overflow", 1, "which no memory holds"),
    ("General", "ignores-alignment", 2, "'aligned' gave a block of size 1 that is not aligned to 32"),
    ("General", "misaligned", 2, "of size 40 that is not aligned to 16"),
    ("General", "dirty-calloc", 3, "'calloc' gave a block of size 1 whose byte 0 is not zero"),
    ("General", "half-clean", 3, "'clean' gave a block of size 9 whose byte 8 is not zero"),
    ("General", "frees-neighbour", 5, "which overlaps"),
    ("Slots", "footer", 3, "byte 0 of the 24 in b2 has changed in 'release'"),
    ("General", "size-short", 2, "want at least the 1 that b1 was asked for"),
    ("General", "size-long", 3, "of size 32"),
    ("General", "short-copy", 2, "'realloc' did not keep byte 0 of b1"),
    ("General", "frees-on-failure", 3, "// failure"),
    ("Slots", "small-slots", 2, "at b1 + 16, which overlaps b1, of size 24"),
])
def test_a_fault_is_found_and_shrunk(model, style, fault, most_calls, reason):
    report = model.fails(f"{style}/heap/sequences", FAULT=fault)
    assert ": divergence: " in report and reason in report, report
    assert report.count("(self") <= most_calls, report


def test_where_nomem_is_declared_the_memory_underneath_runs_out(model):
    report = model.fails("System/sequences", FAULT="spoils-on-failure")
    assert "allocation 1 of the next call fails" in report and "has changed in a failed 'realloc'" in report


def test_without_a_domain_a_block_must_suit_an_object_of_its_size(model):
    report = model.fails("Objects/heap/sequences")
    assert "b1 = heap_text(self, 1);" in report and "size 2 that is not aligned to 2" in report
    assert "'domain blk align=N'" in report


@pytest.mark.parametrize("declaration, message", [
    ("void *get(Pool *, int size, int flags); //testkit:op alloc", "op alloc $blk = get($self, $n, <flags>)"),
    ("void put(Pool *, int slot); //testkit:op release put($self, $blk)", "$blk is the address of a block"),
    ("void put(Pool *); //testkit:op release", "'release' needs $blk in its template"),
    ("void put(Pool *, void *); //testkit:op release; zeroed", "'zeroed' describes a method with 'op alloc'"),
])
def test_a_call_that_cannot_be_understood_is_an_error(kit, tmp_path, declaration, message):
    (tmp_path / "pool.h").write_text("//testkit:interface Pool model=allocator\n"
                                     f"typedef struct Pool Pool;\n{declaration}\n")
    done = kit.run("testkit", "model", "-o", "model.gen.c", "pool.h", cwd=tmp_path)
    assert done.returncode != 0 and message in done.stderr, done.stderr
