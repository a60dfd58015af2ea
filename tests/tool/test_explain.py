"""`testkit explain` shows what was inferred, and the same checks that the suite has."""

import re

import pytest

SHAPES = {
    "Reader": "int f(S *, int key, long *out)",
    "ReaderNoError": "long f(const S *, int key)",
    "ReaderWithBool": "_Bool f(S *, int key, long *out)",
    "Lookup": "_Bool f(S *, int key, long *out, unsigned *version)",
    "PointerReader": "const Item *f(S *, int key)",
    "MultiReader": "int f(S *, int key, long *first, double *second)",
    "BatchReader": "int f(S *, const int *keys, size_t n, long *out)",
    "Writer": "int f(S *, const Item *item)",
    "CompositeWriter": "int f(S *, int key, long val)",
    "MultiArgWriter": "int f(S *, int a, long b, double c)",
    "Mutator": "void f(S *, int val)",
    "Deleter": "/* testkit:deleter */ int f(S *, int key)",
    "StreamReader": "int f(S *, int (*visit)(int, void *), void *cookie)",
    "StreamConsumer": "int f(S *, long (*read)(void *, char *, size_t), void *source, long *total)",
    "Aggregator": "size_t f(S *)",
    "MultiAggregator": "int f(S *, long *hits, long *misses)",
    "Lifecycle": "int f(S *)",
    "VoidLifecycle": "void f(S *)",
    "PoisonAccessor": "int last_error(const S *)",
    "Pure": "const char *f(const S *)",
    "Predicate": "_Bool f(const S *)",
}


def explain(kit, folder, text, *names):
    (folder / "s.h").write_text("#include <stddef.h>\ntypedef struct S S;\n"
                                f"typedef struct {{ int id; }} Item;\n{text};\n")
    return kit.must("testkit", "explain", "s.h", *names, cwd=folder).stdout


@pytest.mark.parametrize("shape", SHAPES)
def test_shape(kit, tmp_path, shape):
    assert re.search(r"shape +(\w+)", explain(kit, tmp_path, SHAPES[shape], "S"))[1] == shape


def test_unconfirmed_shape_names_the_directive_that_would_confirm_it(kit, tmp_path):
    assert "Aggregator, if 'shape Aggregator' confirms it" in explain(kit, tmp_path, "size_t f(S *)", "S")
    assert "confirms" not in explain(kit, tmp_path, "size_t f(const S *)", "S")


def test_roles_and_reasons(kit, tmp_path):
    report = re.sub(" +", " ", explain(kit, tmp_path, "//testkit:op get; domain key len=1..9 utf8; allocs 0\n"
                                       "int f(const char *key, S *, void *buf, size_t cap, size_t *len)"))
    for line in ("call f($key, $self, $out.ptr, $out.cap, &$out.len) (inferred)", "$key cstr, input, len=1..9, utf8",
                 "$out bytes, output, into a buffer", "status ok=($ret == 0) (ok is inferred)", "runs smoke",
                 "skips miss: it needs a method that writes", "tier 4 hot-path, allocs-within-0",
                 "skips leaks: it needs the method that frees the subject"):
        assert line in report


def test_directives_of_other_generators_are_shown(kit, tmp_path):
    report = explain(kit, tmp_path, "//testkit:enum flags\nenum mode { A };\nstruct s {\nint n; //testkit:default 3\n}")
    assert "runs      bits" in report and "builder   default 3" in report
