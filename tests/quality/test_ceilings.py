"""`testkit validate benchmarks`."""

import json

OPENING = "#include <testkit/bench.h>\n"
GOOD = """\
static tk_bench *start(tk_test *t) { return tk_bench_begin(t); }
static void limit(tk_bench *bench) { tk_bench_max_allocs(bench, 0); }
void elsewhere(tk_bench *bench);
TK_BENCHMARK(a, through_helpers) { tk_bench *b = start(t); limit(b); while (tk_bench_loop(b)) {} tk_bench_end(b); }
TK_BENCHMARK(a, unseen) { elsewhere(tk_bench_begin(t)); }
/* testkit-waive benchmarks: only compared with its baseline */
TK_BENCHMARK(a, waived) { tk_bench_end(tk_bench_begin(t)); }
"""
BAD = """\
TK_BENCHMARK(a, boundless) { tk_bench_end(tk_bench_begin(t)); /* tk_bench_max_allocs(b, 0); */ }
TK_BENCHMARK(a, endless) { tk_bench_max_latency(tk_bench_begin(t), 1); }
"""


def validate(kit, root, text):
    (root / "a_test.c").write_text(OPENING + text)
    words = ["cc", *kit.package("--cflags", "testkit"), "-c", "a_test.c"]
    (root / "compile_commands.json").write_text(
        json.dumps([{"directory": str(root), "file": "a_test.c", "arguments": words}]))
    return kit.run("testkit", "validate", "-p", ".", "benchmarks", cwd=root)


def test_helpers_count_and_unseen_code_is_trusted(kit, tmp_path):
    done = validate(kit, tmp_path, GOOD)
    assert (done.returncode, done.stdout) == (0, "benchmarks: passed (3 hand-written benchmarks, 1 waived)\n")


def test_each_benchmark_of_a_function_is_judged(kit, tmp_path):
    done = validate(kit, tmp_path, """\
static void limit(tk_bench *b) { tk_bench_max_allocs(b, 0); }
static void good(tk_test *t, int n) { tk_bench *b = tk_bench_begin(t); limit(b); tk_bench_end(b); if (n) good(t, 0); }
static void bad(tk_test *t) { tk_bench_end(tk_bench_begin(t)); }
TK_BENCHMARK(a, three) { good(t, 1); bad(t); good(t, 0); }
""")
    boundless, verdict = done.stdout.splitlines()
    assert boundless.startswith("a_test.c:4:") and "has no ceiling" in boundless and verdict == "benchmarks: failed"


def test_a_missing_ceiling_and_a_missing_end_are_found(kit, tmp_path):
    done = validate(kit, tmp_path, BAD)
    boundless, endless, verdict = done.stdout.splitlines()
    assert boundless.startswith("a_test.c:2:") and "has no ceiling" in boundless
    assert endless.startswith("a_test.c:3:") and "never calls tk_bench_end" in endless
    assert (done.returncode, verdict) == (1, "benchmarks: failed")
