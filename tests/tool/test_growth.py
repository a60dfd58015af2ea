"""Many of any one thing cost work in proportion. Work is counted in instructions, so load does not matter."""

import re

import pytest

from header import STORE, TOUCH


def many(pattern, count):
    return "".join(pattern.replace("#", str(i + 1)).replace("@", str(i)) + "\n" for i in range(count))


def record(fields, directives=""):
    return f"struct big {{\n{fields}}};\n{directives}int store_take(Store *self, const struct big *big);\n"


SHAPES = {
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


@pytest.mark.plain_only
@pytest.mark.parametrize("shape", SHAPES)
def test_resolving_is_linear(folder, shape):
    costs = []
    for count in (200, 1600):
        folder.write("store.h", STORE + SHAPES[shape](count))
        done = folder.kit.must("valgrind", "--tool=callgrind", "--toggle-collect=header_read",
                               "--toggle-collect=header_resolve", "testkit", "suite", "store.h", cwd=folder.path)
        costs.append(int(re.search(r"Collected : (\d+)", done.stderr)[1]) / count)
    assert 0 < costs[1] < 1.3 * costs[0]
