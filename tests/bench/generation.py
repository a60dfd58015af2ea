"""Generating a suite takes at most 1.5 times a bare libclang parse of the same header."""

from collections.abc import Iterator
from functools import partial

from headers import family_of, store, store_among
from measure import Figure, Setting, cost_of, side_by_side


def figures(setting: Setting) -> Iterator[Figure]:
    bare_parse = setting.bare_parse()
    large = [make(setting, count) for make in (store_among, family_of) for count in (500, 5000)]
    for header in (store(setting), *large):
        ours, floor = side_by_side([partial(header.generate, setting),
                                    partial(cost_of, bare_parse, header.path, cwd=setting.work)], rounds=21)
        yield Figure(f"{header.description}, against a bare parse", ours.seconds / floor.seconds, 1.5,
                     f"{ours.seconds * 1000:.0f} ms, {floor.seconds * 1000:.0f} ms")
