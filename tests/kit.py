"""An installed Testkit, driven as its users drive it."""

import os
import shlex
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path

Word = str | Path
Completed = subprocess.CompletedProcess[str]

WARNINGS = ("-Wall", "-Wextra", "-Werror")
SANITIZERS = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all")
# An environment that keeps temporary files off the real disk.
IN_MEMORY = {"TMPDIR": "/dev/shm"} if os.access("/dev/shm", os.W_OK) else {}


class Kit:
    """The Testkit installed at `prefix`; `root` is the checkout."""

    def __init__(self, prefix: Path) -> None:
        self.prefix = prefix.resolve()
        self.root = Path(__file__).resolve().parents[1]
        runtime = next(self.prefix.rglob("libtestkit-runtime.a"), None)
        if runtime is None:
            raise FileNotFoundError(f"Testkit is not installed at {self.prefix}")
        self.libdir = runtime.parent
        self.sanitized = b"__asan_report_load" in runtime.read_bytes()
        self.sanitizer_flags = SANITIZERS if self.sanitized else ()

    def environment(self) -> dict[str, str]:
        """The caller's environment with this Testkit first on each path, less any setting that steers a test."""
        env = {name: value for name, value in os.environ.items() if not name.startswith(("TESTKIT_", "GIT_"))}
        env["GIT_CONFIG_GLOBAL"] = env["GIT_CONFIG_SYSTEM"] = os.devnull
        for name, first in (("PATH", self.prefix / "bin"), ("CMAKE_PREFIX_PATH", self.prefix),
                            ("PKG_CONFIG_PATH", self.libdir / "pkgconfig")):
            env[name] = f"{first}{os.pathsep}{env[name]}" if env.get(name) else str(first)
        return env

    def run(self, *command: object, cwd: Word | None = None, env: Mapping[str, str] | None = None,
            timeout: float = 300) -> Completed:
        """Runs a command to its end. `env` adds to the environment."""
        return subprocess.run([str(word) for word in command], cwd=cwd, env={**self.environment(), **(env or {})},
                              timeout=timeout, stdin=subprocess.DEVNULL, capture_output=True, text=True,
                              errors="replace", check=False)

    def must(self, *command: object, cwd: Word | None = None, env: Mapping[str, str] | None = None,
             timeout: float = 300) -> Completed:
        """Like `run`, for a command that has to succeed."""
        done = self.run(*command, cwd=cwd, env=env, timeout=timeout)
        assert done.returncode == 0, f"{shlex.join(done.args)} exited {done.returncode}\n{done.stdout}{done.stderr}"
        return done

    def commit(self, directory: Path) -> None:
        """Commits all of `directory` to the branch main, making it a repository if need be."""
        author = "-c user.name=a -c user.email=a@example.org"
        for words in ("init -qb main", "add -A", f"{author} commit -qm. --allow-empty"):
            self.must("git", *words.split(), cwd=directory)

    def package(self, *query: str) -> list[str]:
        """The flags that pkg-config prints."""
        return shlex.split(self.must("pkg-config", *query).stdout)

    def compile(self, sources: Iterable[Word], output: Word, cc: str = "gcc", flags: Iterable[Word] = ()) -> Path:
        """Builds a test program without a warning. `flags` follow the sources, so they may name libraries."""
        self.must(cc, *WARNINGS, *self.sanitizer_flags, *self.package("--cflags", "testkit"), *sources,
                  "-o", output, *flags, *self.package("--libs", "testkit"))
        return Path(output)
