"""Failures with a known smallest case, for tests and for the benchmark."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from kit import Kit

SOURCES = Path(__file__).parent / "engine"
MINIMA = {"reverse": ["[0,1]"], "length-first": ["[900]"], "distinct": ["[0,1,-1]", "[0,1,2]"], "removal": ["[0,0] 0"],
          "equal-pair": ["(10,10)"], "nested": ["[0,0,0,0,0,0,0,0,0,0,0]"],
          "large-sum": ["(501,1000)"], "neighbours": ["(1000,999)"], "long-prefix": ["(aaaaa,aaaab)"],
          "inexact": ["16777217"]}
TABLES = ("Numbers", "Words")


def build_problems(kit: Kit, folder: Path) -> Path:
    return kit.compile([SOURCES / "problems.c"], folder / "problems", flags=["-O2"])


def build_tables(kit: Kit, folder: Path, header: Path = SOURCES / "probing.h", flags: Sequence[str] = ()) -> Path:
    kit.must("testkit", "model", "-o", "probing.gen.c", header, *TABLES, cwd=folder)
    return kit.compile([folder / "probing.gen.c", SOURCES / "probing.c"], folder / "tables",
                       flags=["-O2", f"-I{header.parent}", *flags])


def report(kit: Kit, program: Path, name: str, seed: int) -> str:
    with tempfile.TemporaryDirectory() as artifacts:
        done = kit.run(program, name, env={"TESTKIT_SEED": str(seed), "TESTKIT_ARTIFACTS": artifacts, "FAULT": "1"})
    return done.stdout + done.stderr


def shrunk(kit: Kit, problems: Path, name: str, seed: int) -> str:
    """The case that is reported, in the form of MINIMA. Empty if none was found."""
    return " ".join(re.findall(r"^ += (.*)", report(kit, problems, name, seed), re.M))


def tombstone_calls(kit: Kit, tables: Path, interface: str, seed: int) -> list[str]:
    """The methods of the history that is reported."""
    return re.findall(r"^ +probing_(put|get|del)\(", report(kit, tables, f"model/{interface}/probing/sequences", seed),
                      re.M)
