"""How many mutants of examples/store its generated tests kill, and what switching mutants at run time saves."""

import configparser
import shutil
from collections.abc import Iterator

from measure import Cost, Figure, Setting, cost_of
from project import Project

LAYER = "validate: {layers: [{name: store, paths: [hashed.c, sorted.c, record.h], efficacy: 0%}]}"
TIER3 = "model/Store/hashed/workload model/Store/sorted/workload"
WITH_LABELS = "set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_SOURCE_DIR}/labels.cmake)"


def figures(setting: Setting) -> Iterator[Figure]:
    kit = setting.kit
    store = Project(kit, shutil.copytree(kit.root / "examples/store", setting.work / "store"))
    store.write(".testkit.yaml", LAYER)
    store.write("labels.cmake", f"set_tests_properties({TIER3} PROPERTIES LABELS no-mutation)\n")
    store.write("CMakeLists.txt", f"{store.read('CMakeLists.txt')}{WITH_LABELS}\n")
    store.configure("-DCMAKE_EXPORT_COMPILE_COMMANDS=ON").build()

    def mutate(*options: str) -> tuple[Cost, str]:
        cost = cost_of(kit.prefix / "bin/testkit", "validate", "mutation", "--shard=1/1", *options, cwd=store.root,
                       quiet=True)
        results = configparser.ConfigParser()
        results.read_string(store.read("build/testkit-mutation-1-of-1.ini"))
        return cost, results["testkit mutation"]["fates"].replace("t", "k")

    (switched, fates), (rebuilt, rebuilt_fates) = mutate(), mutate("--rebuild")
    killed, survived, unreached = (fates.count(letter) for letter in "ksu")
    yield Figure("percent of the mutants that tiers 1 and 2 leave alive", 100 - 100 * killed / len(fates), 10,
                 f"{killed} killed, {survived} survived, {unreached} unreached")
    yield Figure("mutants whose fate differs when each is built apart",
                 sum(one != other for one, other in zip(fates, rebuilt_fates, strict=True)), 0)
    yield Figure("time with switches, against a build for each", switched.seconds / rebuilt.seconds, 1 / 5,
                 f"{switched.seconds:.1f} s, {rebuilt.seconds:.1f} s; "
                 f"of processor time {switched.cpu_seconds:.1f} s, {rebuilt.cpu_seconds:.1f} s")
