"""A small valid header, and a folder in which to run the installed tool on changed copies of it."""

from dataclasses import dataclass
from pathlib import Path

from kit import Completed, Kit, Word

STORE = """\
//testkit:interface Store model=map
typedef struct Store Store;
//testkit:subject plain
Store *store_new(void);
//testkit:op free
void store_free(Store *self);
//testkit:op put
int store_put(Store *self, int key, int value);
//testkit:op get
int store_get(const Store *self, int key, int *value);
"""
NEXT_LINE = STORE.count("\n") + 1
TOUCH = "int store_touch(Store *self);\n"


@dataclass(frozen=True)
class Folder:
    kit: Kit
    path: Path

    def write(self, name: str, content: str | bytes) -> Path:
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    def read(self, name: str) -> str:
        return (self.path / name).read_text()

    def files(self) -> dict[Path, bytes]:
        return {file: file.read_bytes() for file in self.path.rglob("*") if file.is_file()}

    def run(self, *words: Word, shell: str = "") -> Completed:
        """`shell` prepares the process, as with ulimit."""
        return self.kit.run("bash", "-c", f'{shell}\nexec testkit "$@"', "-", *words, cwd=self.path, timeout=60)

    def accepts(self, *words: Word, shell: str = "") -> str:
        done = self.run(*words, shell=shell)
        assert (done.returncode, done.stderr) == (0, ""), done.stderr
        return done.stdout

    def refuses(self, *words: Word, status: int = 1, shell: str = "") -> str:
        """Returns the messages, having checked that no file came, went or changed."""
        before = self.files()
        done = self.run(*words, shell=shell)
        assert (done.returncode, done.stdout) == (status, ""), done.stderr
        assert "error: " in done.stderr.partition("\n")[0] and "Sanitizer" not in done.stderr, done.stderr
        assert self.files() == before
        return done.stderr

    def explain(self, text: str | bytes, *flags: Word) -> str:
        self.write("store.h", text)
        return self.accepts("explain", "store.h", "--", *flags)

    def mistakes(self, text: str | bytes, *flags: Word) -> str:
        self.write("store.h", text)
        return self.refuses("suite", "store.h", "--", *flags)


def method(explanation: str, name: str) -> str:
    """What `testkit explain` says of one method."""
    return next(part for part in explanation.split("\n\n") if part.startswith(f"  method {name} "))
