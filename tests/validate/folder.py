"""A small project in a folder, with a hand-written compile_commands.json."""

import json
from collections.abc import Mapping
from pathlib import Path

from kit import Kit


class Folder:
    def __init__(self, kit: Kit, root: Path, files: Mapping[str, str]) -> None:
        self.kit, self.root = kit, root
        self.write(files)

    def write(self, files: Mapping[str, str | None]) -> None:
        """None removes a file. Each C file is compiled for the target that its folder names."""
        for name, text in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if text is None:
                path.unlink()
            else:
                path.write_text(text)
        (self.root / "build").mkdir(exist_ok=True)
        (self.root / "build/compile_commands.json").write_text(json.dumps([
            {"directory": str(self.root), "file": str(path), "arguments": [
                "cc", "-Iinclude", "-o", f"CMakeFiles/{path.parent.name}.dir/{path.name}.o", "-c", str(path)]}
            for path in sorted(self.root.rglob("*.c"))]))

    def release(self) -> None:
        self.kit.commit(self.root)
        self.kit.must("git", "tag", "v1", cwd=self.root)

    def passes(self, *names: str) -> str:
        return self.kit.must("testkit", "validate", "-p", "build", *names, cwd=self.root).stdout

    def fails(self, *names: str, env: Mapping[str, str] | None = None) -> str:
        done = self.kit.run(self.kit.prefix / "bin/testkit", "validate", "-p", "build", *names, cwd=self.root, env=env)
        assert done.returncode == 1, done.stdout + done.stderr
        return done.stdout + done.stderr
