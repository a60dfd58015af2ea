"""Each subject of styles.h fails its gate if an error path is measured, and aborts if it is misused."""

import pytest

pytestmark = pytest.mark.bulk


@pytest.mark.parametrize("interface, gates", [
    ("Counted", 9), ("Trickle", 2), ("Whole", 4), ("Blind", 2), ("Spaced", 4), ("Pool", 3), ("Ledger", 5),
    ("Lock", 2), ("Blocks", 2), ("File", 1), ("Pairs", 2), ("Sampled", 3)])
def test_every_gate_holds_on_the_hot_path(styles, interface, gates):
    assert f"{gates} passed, 0 failed, 0 skipped" in styles.run(0, f"bench/{interface}/*/allocs-within-*")


def test_every_shape_is_measured_on_its_hot_path(shapes):
    assert "21 passed, 0 failed, 0 skipped" in shapes.run(0, "*/allocs-within-0")


def test_a_block_of_unknown_size_is_not_written(styles):
    assert "nothing says how many bytes 'write' moves" in styles.run(77, "bench/Vague/disk/write")


def test_threads_finish_a_sample_that_outlasts_their_subject(styles):
    assert "touch/concurrent-4 |" in styles.run(0, "bench/Lock/plain/touch/concurrent-4")
