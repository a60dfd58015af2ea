"""Input just within each limit is read, and input past it is refused without a crash."""

import os
import re

import pytest

from header import STORE, TOUCH

MEBIBYTE = 1024 * 1024


def pointers(depth):
    return f"int store_deep(Store *self, int {'*' * depth}deep);\n"


def typedefs(depth):
    chain = "".join(f"typedef t{i} t{i + 1};\n" for i in range(depth))
    return f"typedef int t0;\n{chain}int store_deep(Store *self, t{depth} deep);\n"


def structs(depth):
    chain = "".join(f"struct s{i + 1} {{ struct s{i} a; }};\n" for i in range(depth))
    return f"struct s0 {{ int a; }};\n{chain}int store_deep(Store *self, struct s{depth} deep);\n"


def braces(depth):
    return f"{'struct { ' * depth}int a;{' } a;' * depth}\n"


def brackets(depth):
    return f"//testkit:errors {'(' * depth}1{')' * depth}\n{TOUCH}"


def line(length):
    return f"//testkit:{'req '.ljust(length, 'A')}\n{TOUCH}"


@pytest.mark.parametrize("make, within, past, limit", [
    # Only older versions of libclang run out of stack on the second.
    (pointers, 190, (201, 100_000), ("limit of 200", "limit of 200|nests too deeply")),
    (typedefs, 190, (201, 10_000), ("limit of 200",) * 2),
    (structs, 190, (201, 10_000), ("limit of 200",) * 2),
    (braces, 256, (257, 100_000), ("maximum of 256",) * 2),
    (brackets, 64, (65, 2000), ("limit of 64",) * 2),
    (line, 4096, (4097, MEBIBYTE), ("limit of 4096",) * 2),
])
def test_limit(folder, make, within, past, limit):
    folder.write("store.h", STORE + make(within))
    folder.accepts("suite", "store.h")
    for size, cause in zip(past, limit):
        messages = folder.mistakes(STORE + make(size))
        assert re.search(cause, messages) and len(messages) < 100_000


def test_size_of_a_header(folder):
    folder.write("big.h", f"{STORE}/*".ljust(32 * MEBIBYTE - 2) + "*/")
    folder.accepts("explain", "big.h")
    folder.write("big.h", f"{STORE}/*".ljust(32 * MEBIBYTE - 1) + "*/")
    assert "'big.h': it is larger than the limit of 32 MiB" in folder.mistakes('#include "big.h"\n')
    os.truncate(folder.path / "big.h", 1024 * 1024 * MEBIBYTE)
    runs = [folder.run("suite", header) for header in ("big.h", "store.h")]
    (folder.path / "big.h").unlink()
    assert all(done.returncode == 1 and "limit of 32 MiB" in done.stderr for done in runs)


@pytest.mark.parametrize("text, flags", [('#include "pipe.h"\n', ()), ("", ("-include", "pipe.h")),
                                         ('#if __has_include("pipe.h")\n#endif\n', ())])
def test_included_fifo(folder, text, flags):
    os.mkfifo(folder.path / "pipe.h")
    assert "cannot read 'pipe.h': it is not a regular file" in folder.mistakes(STORE + text, *flags)


def test_many_directives(folder):
    skipped = "#if 0\n" + ";\n" * 100_000 + "#else\n"
    folder.write("store.h", STORE + "//testkit:req A\n" * 100_000 + skipped + TOUCH + "#endif\n")
    folder.accepts("suite", "store.h")


def test_many_mistakes(folder):
    messages = folder.mistakes(STORE + ("//testkit:" + "x;" * 1000 + "\n") * 2000 + TOUCH)
    assert messages.count("unknown directive") == 200 and messages.endswith("the rest are left out\n")
