"""Builds the terminal harness's own tests, which `./dev bench` also repeats under load."""

from pathlib import Path

from kit import Kit

SOURCES = Path(__file__).resolve().parent / "term"


def build(kit: Kit, folder: Path) -> Path:
    return kit.compile(sorted(SOURCES.glob("*.c")), folder / "term_test", flags=kit.package("--libs", "testkit-term"))
