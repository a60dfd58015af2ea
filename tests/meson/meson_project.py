"""A Meson project, set up, built and tested as its user would."""

import json
import re
import shlex
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from kit import Completed, Kit

ROOT = Path(__file__).resolve().parents[2]


def copy_testkit(to: Path) -> None:
    """Copies what Meson builds Testkit from."""
    for folder in ("cmake", "meson", "runtime", "tool"):
        shutil.copytree(ROOT / folder, to / folder)
    for file in ("meson.build", "meson_options.txt"):
        shutil.copy(ROOT / file, to)


def compile_commands(build: Path) -> dict[Path, list[str]]:
    """The words of each source file's compiler command."""
    return {Path(entry["directory"], entry["file"]).resolve(): shlex.split(entry["command"])
            for entry in json.loads((build / "compile_commands.json").read_text())}


class MesonProject:
    """The project in `root`, built in `binary`."""

    def __init__(self, kit: Kit, root: Path, binary: Path | None = None) -> None:
        self.kit = kit
        self.root = root
        self.binary = binary or root / "build"

    def try_setup(self, *options: object, env: Mapping[str, str] | None = None) -> Completed:
        return self.kit.run("meson", "setup", self.binary, self.root, "--buildtype=plain", *options, env=env)

    def setup(self, *options: object, env: Mapping[str, str] | None = None) -> "MesonProject":
        done = self.try_setup(*options, env=env)
        assert done.returncode == 0 and not re.search("WARNING|DEPRECATION", done.stdout), done.stdout + done.stderr
        return self

    def build(self, *targets: str) -> str:
        return self.kit.must("ninja", "-C", self.binary, *targets).stdout

    def info(self, topic: str) -> Any:
        """What `meson introspect` would print."""
        return json.loads((self.binary / f"meson-info/intro-{topic}.json").read_text())

    def test(self, *options: str, env: Mapping[str, str] | None = None) -> tuple[int, dict[str, str]]:
        """The status of `meson test`, and each TAP subtest's result by name: passed, failed or skipped."""
        report = self.binary / "meson-logs/testlog.junit.xml"
        report.unlink(missing_ok=True)
        done = self.kit.run("meson", "test", "-C", self.binary, *options, env=env)
        assert report.exists(), done.stdout + done.stderr
        results = {}
        for case in ElementTree.parse(report).iter("testcase"):
            marks = {child.tag for child in case}
            result = "failed" if marks & {"failure", "error"} else "skipped" if "skipped" in marks else "passed"
            results[case.attrib["name"].split()[-1]] = result
        return done.returncode, results

    def log(self) -> str:
        """What the last run's tests printed, without the copy of the environment that Meson puts first."""
        return (self.binary / "meson-logs/testlog.txt").read_text().partition("\n====")[2]

    def passed(self, *options: str) -> set[str]:
        """The subtests that pass, in a run that has to succeed."""
        status, results = self.test(*options)
        assert status == 0, self.log()
        return {name for name, result in results.items() if result == "passed"}
