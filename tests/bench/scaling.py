"""Time and memory grow linearly from 500 to 5,000 declarations."""

from collections.abc import Iterator
from functools import partial

from headers import family_of, store_among
from measure import Figure, Setting, bend, side_by_side

SIZES = (500, 2750, 5000)


def figures(setting: Setting) -> Iterator[Figure]:
    for shape, make in (("unrelated prototypes", store_among), ("methods", family_of)):
        costs = side_by_side([partial(make(setting, size).generate, setting) for size in SIZES], rounds=51)
        # The steps are a few milliseconds, which a wait for a core would swamp.
        yield bend(f"CPU time for {shape}", [cost.cpu_seconds * 1000 for cost in costs], "ms")
        yield bend(f"memory for {shape}", [cost.peak_megabytes for cost in costs], "MB")
