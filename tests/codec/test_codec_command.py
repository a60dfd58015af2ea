"""What `testkit codec` says of headers that it cannot use, and what the other commands say of a codec."""

from pathlib import Path

import pytest

SUBJECTS = Path(__file__).parent / "subjects.h"
PRELUDE = "#include <stddef.h>\ntypedef unsigned char byte;\n"
CODEC = "//testkit:interface C model=codec val=bytes\n"
ENCODE = "//testkit:op encode\nint put(const byte *in, size_t n, byte *out, size_t capacity, size_t *length);\n"
NEEDED = "; a codec is a '//testkit:interface NAME model=codec'"

MISTAKES = {
    "enum": ("enum C { A };", "found the enum 'C', which no directive makes a codec" + NEEDED),
    "struct": ("struct C { int a; };", "found the struct 'C', which no directive makes a codec" + NEEDED),
    "macro": ("#define C 1", "found the macro 'C', which no directive makes a codec" + NEEDED),
    "function": ("int C(void);", "found the function 'C', which no directive makes a codec" + NEEDED),
    "fixed-size": ("//testkit:interface C model=codec\n//testkit:op encode\nvoid put(int value, byte out[4]);",
                   "add 'op bound $out = N'"),
    "map": ("//testkit:interface C model=map\n//testkit:op has\nint has(int key);",
            "found 'C' with the model 'map'" + NEEDED),
    "no-verbs": (CODEC + "int c_version(void);", "found 'C', of which nothing encodes or decodes" + NEEDED),
    "two-encoders": (CODEC + ENCODE + ENCODE.replace("put", "again"), "'C' has a second 'encode'"),
    "lone-finish": (CODEC + ENCODE + "//testkit:op finish\nint end(void);", "'finish' needs a method with 'op feed'"),
    "lone-bound": (CODEC + "//testkit:op bound\nsize_t most(size_t n);", "'bound' needs a method with 'op encode'"),
    "no-capacity": (CODEC + "//testkit:op encode $out.len = put($val.ptr, $val.len, $out.ptr)\n"
                    "size_t put(const byte *in, size_t n, byte *out);", "pass $out.cap, or add 'op bound'"),
    "bare-pointer": ("typedef struct { struct other *next; } Node;\nNode node_sample(void);\n"
                     "//testkit:interface C model=codec val=Node\n"
                     "//testkit:op encode\nsize_t put(byte *out, size_t capacity, const Node *node);\n"
                     "//testkit:op decode\nint get(Node *node, const byte *in, size_t length);",
                     "cannot compare decoded values, which hold a 'struct other *'"),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_says_what_was_found_and_what_is_needed(kit, tmp_path, name):
    text, message = MISTAKES[name]
    (tmp_path / "c.h").write_text(f"{PRELUDE}{text}\n")
    done = kit.run("testkit", "codec", "c.h", "C", cwd=tmp_path)
    assert done.returncode == 1 and message in done.stderr, done.stderr
    assert [file.name for file in tmp_path.iterdir()] == ["c.h"]


def test_named_codecs_share_a_file_that_check_compares_and_clang_accepts(kit, tmp_path):
    command = ["testkit", "codec", "-o", tmp_path / "two.gen_test.c", SUBJECTS, "Pages", "Framer"]
    kit.must(*command)
    kit.must(*command, "--check")
    assert kit.run(*command[:-1], "--check").returncode == 1
    kit.must("clang", "-fsyntax-only", "-Wall", "-Wextra", "-Werror", *kit.package("--cflags", "testkit"),
             f"-I{SUBJECTS.parent}", tmp_path / "two.gen_test.c")


def test_a_search_finds_a_codec_by_the_name_of_its_header(kit, tmp_path):
    (tmp_path / "rot.h").write_text(PRELUDE + ENCODE)
    (tmp_path / "user.h").write_text('#include "rot.h"\n')
    (tmp_path / "list").write_text(f"{tmp_path}\n")
    kit.must("testkit", "codec", "--search", "list", "rot", cwd=tmp_path)
    assert '#include "rot.h"' in (tmp_path / "rot_codec.gen_test.h").read_text()


def test_explain_lists_the_checks_and_the_sample(kit):
    text = " ".join(kit.must("testkit", "explain", SUBJECTS, "Hex").stdout.split())
    assert "wire decode/damage" in text and "generated and from hex_sample" in text
    assert "laws: it is a codec, so testkit_add_codec checks it" in text


@pytest.mark.parametrize("words, message", [([], "write 'testkit codec --update-wire -p DIR [NAME...]'"),
                                            (["--check"], "takes no --check")])
def test_update_wire_needs_a_build_tree_and_nothing_else(kit, tmp_path, words, message):
    done = kit.run("testkit", "codec", "--update-wire", *words, cwd=tmp_path)
    assert done.returncode == 2 and message in done.stderr
