"""Many of any one thing cost the tool work in proportion. Work is counted in instructions, so load does not matter."""

import re
from collections.abc import Callable, Iterator

from measure import Figure, Setting

STORE = """//testkit:interface Store
typedef struct Store Store;
Store *store_new(void); //testkit:subject plain
void store_free(Store *self); //testkit:op free
"""
TOUCH = "int store_touch(Store *self);\n"


def many(pattern: str, count: int) -> str:
    return "".join(pattern.replace("#", str(i + 1)).replace("@", str(i)) + "\n" for i in range(count))


def record(fields: str, directives: str = "") -> str:
    return f"struct big {{\n{fields}}};\n{directives}int store_take(Store *self, const struct big *big);\n"


SHAPES: dict[str, Callable[[int], str]] = {
    "requirements": lambda n: many("//testkit:req A#", n) + TOUCH,
    "subjects": lambda n: many('//testkit:subject s# durable\n//testkit:skip leaks "x"\nStore *new_#(void);', n),
    "skips": lambda n: many('//testkit:cross m# m#\n//testkit:skip cross-m# "x"', n) + TOUCH
    + many("int m#(Store *self);", n),
    "domains": lambda n: record(many("int f#;", n), many("//testkit:domain in.f# range=0..9", n)),
    "fields": lambda n: record(many("union { int u#; }; int *p#; int p#_count;", n)),
    "interfaces": lambda n: many("typedef struct { int (*f)(void); } T#;\n//testkit:op count\nint c#(T# *t);", n),
    "order": lambda n: "int m0(Store *self);\n" + many("//testkit:order-after m@\nint m#(Store *self);", n),
    "short lengths": lambda n: many("int m#(Store *self, const void *data, unsigned char len);", n),
}


def figures(setting: Setting) -> Iterator[Figure]:
    for name, shape in SHAPES.items():
        costs = []
        for count in (200, 1600):
            (setting.work / "store.h").write_text(STORE + shape(count))
            done = setting.kit.must("valgrind", "--tool=callgrind", "--toggle-collect=header_read",
                                    "--toggle-collect=header_resolve", "testkit", "suite", "store.h", cwd=setting.work)
            costs.append(int(re.findall(r"Collected : (\d+)", done.stderr)[0]) / count)
        yield Figure(f"{name}, instructions for each of 1,600 against each of 200", costs[1] / costs[0], 1.3)
