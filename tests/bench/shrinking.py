"""On how many seeds a failure is not found, or is not shrunk to its known smallest case."""

from collections.abc import Iterator

from measure import Figure, Setting
from shrinking_problems import MINIMA, TABLES, build_problems, build_tables, shrunk, tombstone_calls


def misses(what: str, is_minimal: list[bool], at_most: int) -> Figure:
    missed = [str(seed) for seed, good in enumerate(is_minimal, 1) if not good]
    return Figure(f"seeds of {len(is_minimal)} that miss {what}", len(missed), at_most, " ".join(missed))


def figures(setting: Setting) -> Iterator[Figure]:
    kit = setting.kit
    tables, problems = build_tables(kit, setting.work), build_problems(kit, setting.work)
    for name in TABLES:
        yield misses(f"the four calls of a missing tombstone, in {name}",
                     [len(tombstone_calls(kit, tables, name, seed)) == 4 for seed in range(1, 21)], 0)
    for name, minima in MINIMA.items():
        yield misses(f"the minimum of {name}",
                     [shrunk(kit, problems, name, seed) in minima for seed in range(1, 101)], 5)
