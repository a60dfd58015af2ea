"""Headers of any size, and the cost of generating a suite from one."""

from dataclasses import dataclass
from pathlib import Path

from measure import Cost, Setting, cost_of

PARAMETERS = ("int a", "int a, const char *name", "const void *data, size_t len", "struct record *out, unsigned id",
              "double weight")
RECORD = "#include <stddef.h>\nstruct record { int id; double weight; };\n"
FAMILY = """typedef struct Family Family;
//testkit:subject plain
Family *family_new(void);
//testkit:op free
void family_free(Family *self);
"""


@dataclass(frozen=True)
class Header:
    description: str
    path: Path
    interface: str

    def generate(self, setting: Setting) -> Cost:
        """From nothing, so that writing the files counts."""
        for output in setting.work.glob("out.gen.*"):
            output.unlink()
        return cost_of(setting.kit.prefix / "bin/testkit", "suite", "-o", "out.gen.c", self.path, self.interface,
                       cwd=setting.work)


def store(setting: Setting) -> Header:
    return Header("the store example", setting.kit.root / "examples/store/store.h", "Store")


def store_among(setting: Setting, count: int) -> Header:
    """A small interface in a large header."""
    path = setting.work / f"among_{count}.h"
    prototypes = (f"int other_{i}({PARAMETERS[i % len(PARAMETERS)]});\n" for i in range(count))
    path.write_text(RECORD + "".join(prototypes) + store(setting).path.read_text())
    return Header(f"the store among {count:,} prototypes", path, "Store")


def family_of(setting: Setting, count: int) -> Header:
    """A header in which every prototype is a method."""
    path = setting.work / f"family_{count}.h"
    prototypes = (f"int family_{i}(Family *self, {PARAMETERS[i % len(PARAMETERS)]});\n" for i in range(count))
    path.write_text(RECORD + FAMILY + "".join(prototypes))
    return Header(f"a family of {count:,} methods", path, "Family")
