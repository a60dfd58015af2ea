"""Compiler flags, from the command line and from compile_commands.json."""

import json

import pytest

from header import STORE

NEEDS_FLAGS = "#include <types.h>\n#if LEVEL != 2\n#error wrong level\n#endif\n" + STORE


@pytest.mark.parametrize("flags", [
    "-fanalyzer -fno-tree-vrp -Wlogical-op -Werror --param max-inline-insns-auto=5 -g3 -pipe",
    "-std=c23", "-std=gnu23", "-march=znver4", "-mindirect-branch=thunk", "-mtune=future -Og",
    "-MD -MF stray.d -MT stray.o -o stray.o -c",
])
def test_flags_that_libclang_lacks(folder, flags):
    assert folder.explain(STORE, *flags.split()) == folder.explain(STORE)
    assert len(folder.files()) == 1


@pytest.mark.parametrize("flags, condition", [
    ("-DA=2", "A == 2"), ("-D A -U A", "!defined A"), ("-Wp,-DA=2,-DB", "A == 2 && B"), ("-O2", "__OPTIMIZE__"),
    ("-std=c99", "__STDC_VERSION__ == 199901"), ("-std=c23", "__STDC_VERSION__ > 201710"),
    ("-funsigned-char", "__CHAR_UNSIGNED__"), ("-fsanitize=address", "__SANITIZE_ADDRESS__"),
    ("--target=arm-none-eabi", "__arm__"), ("-include first.h", "FIRST"),
    ("--target=x86_64-linux-gnu -mavx2 -march=znver4 -mindirect-branch=thunk", "__AVX2__"),
])
def test_flags_that_change_the_header(folder, flags, condition):
    folder.write("first.h", "#define FIRST 1\n")
    assert "store_put" in folder.explain(f"#if {condition}\n{STORE}#endif\n", *flags.split())


def test_unknown_flag_warns_and_a_wrong_one_fails(folder):
    done = folder.run("explain", "store.h", "--", "--odd")
    assert done.returncode == 0 and "warning: the flag '--odd'" in done.stderr
    # libclang leaks a buffer of its own when it gives up on the flags.
    assert "-std=c3000" in folder.refuses("suite", "store.h", "--", "-std=c3000",
                                          shell="export ASAN_OPTIONS=detect_leaks=0")


@pytest.mark.parametrize("entry", [
    {"file": "out.c", "command": "cc '-I../my include' -DLEVEL=2 -fanalyzer -MD -MQ x.o -o x.o -c out.c"},
    {"file": "out.c", "arguments": ["ccache", "cc", "-I", "../my include", "-DLEVEL=2", "-c", "out.c"]},
    {"file": "../store.c", "command": "cc '-I../my include' -DLEVEL=2 -c ../store.c"},
])
def test_entry_with_relative_paths(folder, entry):
    folder.write("store.h", NEEDS_FLAGS)
    folder.write("my include/types.h", "")
    entries = [{"file": "sub/out.c", "command": "cc -DLEVEL=1 -c sub/out.c"}, entry]
    folder.write("build/compile_commands.json",
                 json.dumps([{"directory": str(folder.path / "build"), **each} for each in entries]))
    words = ("suite", "-p", "build", "-o", "build/out.c", "store.h")
    folder.accepts(*words)
    assert "wrong level" in folder.refuses(*words, "--", "-DLEVEL=3")


@pytest.mark.parametrize("content, cause", [
    (None, "there is no"),
    ("", "is not a compilation database"),
    ('[{"directory": "/", "file', "is not a compilation database"),
    ('{"a": 1}', "is not a compilation database"),
    ("[]", "has no entry for"),
    ('[{"directory": "/", "file": "store.c", "command": "cc store.c"}]', "has no entry for"),
])
def test_unusable_database_gives_one_message(folder, content, cause):
    if content is not None:
        folder.write("build/compile_commands.json", content)
    [message] = folder.refuses("suite", "-p", "build", "store.h").splitlines()
    assert cause in message and "build/compile_commands.json" in message
