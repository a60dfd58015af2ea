"""A user's CMake project, built and tested against an installed Testkit."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import compiler_cache
from kit import Completed, Kit

PREAMBLE = ("cmake_minimum_required(VERSION 3.25)", "project(consumer C)", "find_package(Testkit REQUIRED)",
            "enable_testing()", "add_compile_options(-Wall -Wextra -Werror)")
CONFIGURATION = "Debug"


def printed(done: Completed) -> str:
    """All that a command printed, without the line breaks that CMake puts in its messages."""
    return " ".join((done.stdout + done.stderr).split())


class Project:
    """The project in `root`, built in `binary`."""

    def __init__(self, kit: Kit, root: Path, binary: Path | None = None, generator: str = "Ninja") -> None:
        self.kit = kit
        self.root = root
        self.binary = binary or root / "build"
        self.generator = generator

    def write(self, path: str, *lines: str) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text("\n".join(lines) + "\n")

    def read(self, path: str) -> str:
        return (self.root / path).read_text()

    def move(self, path: str, to: str) -> None:
        (self.root / to).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).rename(self.root / to)

    def describe(self, *lines: str) -> "Project":
        """Writes CMakeLists.txt: the usual opening, then `lines`."""
        self.write("CMakeLists.txt", *PREAMBLE, *lines)
        return self

    def try_configure(self, *options: str) -> Completed:
        # An option may choose another compiler.
        if not options and not self.binary.exists():
            compiler_cache.seed(self.kit, self.generator, self.binary)
        return self.kit.run("cmake", "-S", self.root, "-B", self.binary, "-G", self.generator, *options,
                            env={"CFLAGS": " ".join(self.kit.sanitizer_flags)})

    def configure(self, *options: str) -> "Project":
        done = self.try_configure(*options)
        assert done.returncode == 0 and not done.stderr, done.stdout + done.stderr
        return self

    def try_build(self, *options: str, configuration: str = CONFIGURATION) -> Completed:
        if not self.binary.exists():
            self.configure()
        return self.kit.run("cmake", "--build", self.binary, "--config", configuration, *options)

    def build(self, *options: str, configuration: str = CONFIGURATION) -> str:
        """Builds, configuring first if need be, and returns the build's log."""
        done = self.try_build(*options, configuration=configuration)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    def ctest(self, *options: object, env: Mapping[str, str] | None = None,
              configuration: str = CONFIGURATION) -> Completed:
        return self.kit.run("ctest", "-C", configuration, *options, cwd=self.binary, env=env)

    def tests(self, *options: str, configuration: str = CONFIGURATION) -> dict[str, dict[str, Any]]:
        """CTest's tests by name, each with its properties."""
        done = self.ctest("--show-only=json-v1", *options, configuration=configuration)
        assert done.returncode == 0, done.stderr
        return {test["name"]: {each["name"]: each["value"] for each in test["properties"]}
                for test in json.loads(done.stdout)["tests"]}

    def results(self, *options: str, env: Mapping[str, str] | None = None) -> dict[str, str]:
        """Runs CTest. Each test's result by name: passed, failed or skipped."""
        report = self.binary / "report.xml"
        report.unlink(missing_ok=True)
        self.ctest("--output-junit", report, *options, env=env)
        words = {"run": "passed", "fail": "failed", "notrun": "skipped"}
        return {case.attrib["name"]: words[case.attrib["status"]]
                for case in ElementTree.parse(report).iter("testcase")}

    def assert_passes(self, *options: str, env: Mapping[str, str] | None = None) -> None:
        """Builds; then at least one test passes and none fails."""
        self.build()
        done = self.ctest("--output-on-failure", *options, env=env)
        assert done.returncode == 0 and " Passed " in done.stdout, done.stdout + done.stderr

    def build_times(self) -> dict[Path, int]:
        """When each product of the build was last written."""
        return {path: path.stat().st_mtime_ns for path in self.binary.rglob("*")
                if path.suffix in (".o", ".a", ".c", ".h", ".stamp") or path.name.startswith("tests")
                or path.is_file() and path.stat().st_mode & 0o100}
