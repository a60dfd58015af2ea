"""What CMake learns about the default compiler, kept so that a small project need not spend half its time on it."""

import functools
import re
import tempfile
from pathlib import Path

from kit import Kit

PROBE = "cmake_minimum_required(VERSION 3.25)\nproject(consumer C)\nfind_package(Threads)\n"


@functools.cache
def findings(kit: Kit, generator: str) -> dict[Path, str]:
    """The files of a build tree that hold them, less every line that names that tree."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        (root / "CMakeLists.txt").write_text(PROBE)
        kit.must("cmake", "-S", root, "-B", root, "-G", generator, env={"CFLAGS": " ".join(kit.sanitizer_flags)})
        files = {file.relative_to(root): file.read_text() for file in root.glob("CMakeFiles/[0-9]*/*.cmake")}
        entries = re.findall(r"^\w.*\n", (root / "CMakeCache.txt").read_text(), re.M)
        files[Path("CMakeCache.txt")] = "".join(entry for entry in entries if root.name not in entry)
        return files


def seed(kit: Kit, generator: str, binary: Path) -> None:
    """Starts the new build tree `binary`."""
    for name, text in findings(kit, generator).items():
        (binary / name).parent.mkdir(parents=True, exist_ok=True)
        (binary / name).write_text(text)
