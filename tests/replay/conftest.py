"""Builds the programs of shop.h and habits.h."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from kit import Kit

HERE = Path(__file__).parent
SUPPORT = HERE.parent / "suite" / "support"


@dataclass
class Shop:
    """A copy of shop.h, and what was built from it."""

    kit: Kit
    folder: Path

    def edit(self, old: str, new: str) -> "Shop":
        header = self.folder / "shop.h"
        assert old in header.read_text()
        header.write_text(header.read_text().replace(old, new))
        return self

    def generate(self, generator: str) -> Path:
        source = self.folder / f"shop_{generator}.gen.c"
        done = self.kit.run("testkit", generator, "-o", source, "shop.h", cwd=self.folder)
        assert done.returncode == 0 and "error" not in done.stderr, done.stderr
        return source

    def build(self, name: str, *generators: str, fixture: str = "") -> "Shop":
        (self.folder / "fixture.c").write_text(f'#include "shop.h"\n#include <testkit/fixture.h>\n{fixture}\n')
        sources = [*map(self.generate, generators), self.folder / "shop.c", self.folder / "fixture.c"]
        self.kit.compile(sources, self.folder / name,
                         flags=[f"-I{SUPPORT}", *self.kit.package("--libs", "testkit-replay")])
        return self

    def build_program(self, cc: str = "gcc") -> "Shop":
        """With the runtime alone."""
        sources = [self.generate("proxy"), self.folder / "shop.c", self.folder / "program.c"]
        self.kit.must(cc, "-O1", "-Wall", "-Wextra", "-Werror", *self.kit.sanitizer_flags, f"-I{SUPPORT}", *sources,
                      "-o", "program", "-Wl,@shop_proxy.gen.wrap",
                      *self.kit.package("--cflags", "--libs", "testkit-runtime"), cwd=self.folder)
        return self

    def run(self, name: str, *arguments: object, **env: object) -> tuple[int, str]:
        done = self.kit.run(self.folder / name, *map(str, arguments), cwd=self.folder,
                            env={key: str(value) for key, value in env.items()})
        return done.returncode, done.stdout + done.stderr

    def replay(self, subject: str, traces: Path, **env: object) -> tuple[int, str]:
        return self.run("replay", "--verbose", f"replay/{subject}/traces", TESTKIT_TRACES=traces, **env)


def copy_shop(kit: Kit, folder: Path) -> Shop:
    folder.mkdir(exist_ok=True)
    for name in ("shop.h", "shop.c", "behaviour/program.c"):
        shutil.copy(HERE / name, folder)
    return Shop(kit, folder)


@pytest.fixture(scope="session")
def shop(kit: Kit, tmp_path_factory: pytest.TempPathFactory) -> Shop:
    made = copy_shop(kit, tmp_path_factory.mktemp("shop"))
    return made.build("replay", "suite", "model", "replay").build("rollout", "differential-rollout").build_program()


@pytest.fixture
def own_shop(kit: Kit, tmp_path: Path) -> Shop:
    """One to edit, with nothing built."""
    return copy_shop(kit, tmp_path / "shop")


@pytest.fixture(scope="session")
def habits(kit: Kit, tmp_path_factory: pytest.TempPathFactory) -> Shop:
    """The replays of habits.h, and in traces/ what habits_test.c has recorded."""
    folder = tmp_path_factory.mktemp("habits")
    shutil.copy(HERE / "habits.h", folder)
    for generator in ("proxy", "replay"):
        kit.must("testkit", generator, "habits.h", cwd=folder)
    sources = [folder / "habits_proxy.gen.c", folder / "habits_replay.gen.c", HERE / "habits.c",
               HERE / "behaviour" / "habits_test.c"]
    flags = [f"-I{SUPPORT}", f"-I{folder}", f"-Wl,@{folder}/habits_proxy.gen.wrap"]
    kit.compile(sources, folder / "replay", flags=[*flags, *kit.package("--libs", "testkit-replay")])
    made = Shop(kit, folder)
    status, report = made.run("replay", "habits/recorded", TESTKIT_RECORD=folder / "traces")
    assert status == 0, report
    return made
