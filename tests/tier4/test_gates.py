"""Benchmarks and gates. A subject that sleeps is too slow on any machine, and no other time is judged closely."""

import re
from pathlib import Path

import pytest

GET = "bench/Slots/roomy/slots_get"


def test_every_method_stays_on_its_hot_path(optimised):
    report = optimised.run(0, "--label=benchmark")
    assert re.findall(r"SKIP (\S+)", report) == ["bench/Line/fixed/line_broken/hot-path:"]
    assert "'line_broken' gave failure, so only its error path could be measured" in report


def test_names_and_labels(kit, optimised):
    listed = dict(line.split("\t") for line in kit.must(optimised.program, "--list=labels").stdout.splitlines())
    assert {name.removeprefix(GET): labels for name, labels in listed.items() if name.startswith(GET)} == {
        "/hot-path/REQ-1": "tier4,Slots,REQ-1,serial,benchmark",
        "/concurrent-4/REQ-1": "tier4,Slots,REQ-1,serial,benchmark",
        "/allocs-within-0/REQ-1": "tier4,Slots,REQ-1",
        "/latency-within-500us/REQ-1": "tier4,Slots,REQ-1,serial",
        "/percentiles/REQ-1": "tier4,Slots,REQ-1,serial"}
    assert {"bench/Slots/tight/mixed/concurrent-4", "bench/Slots/tight/slots_count/concurrent-4", "bench/own/loop",
            "bench/Slots/tight/slots_put/same_key"} <= set(listed)
    assert "bench/Slots/tight/slots_clear/concurrent-4" not in listed


@pytest.mark.parametrize("name", [f"{GET}/concurrent-4", "bench/Slots/roomy/mixed"])
def test_four_threads_share_the_subject_that_one_has_seeded(optimised, name):
    assert "5 threads" in optimised.run(0, name, FAULT="tells-threads")


def test_allocations_within_their_limit_pass_in_any_build(unoptimised):
    assert "7 passed, 0 failed, 0 skipped" in unoptimised.run(0, "*/allocs-within-*")


@pytest.mark.parametrize("name, fault, where", [
    (GET, "seldom-allocates", "bench"), (GET, "libc-allocates", "libc.so"),
    ("bench/Slots/roomy/slots_put", "insert-allocates", "bench"),
])
def test_one_allocation_too_many_fails(optimised, name, fault, where):
    report = optimised.run(1, f"{name}/allocs-within-0", FAULT=fault)
    preface = "with a new key, " if fault.startswith("insert") else ""
    assert re.search(rf"subjects\.h:\d+: {preface}a call made 1 allocation, and may make 0\n"
                     f"  the first is in .*{where}", report)


@pytest.mark.plain_only
class TestTime:
    def test_a_quick_method_passes_and_its_percentiles_are_reported(self, optimised):
        optimised.run(0, f"{GET}/latency-within-500us")
        assert re.search(r"p50 [\d.]+ .s, p95 [\d.]+ .s, p99 [\d.]+ .s", optimised.run(0, f"{GET}/percentiles"))

    def test_a_slow_one_fails_after_five_measurements(self, optimised):
        report = optimised.run(1, f"{GET}/latency-within-500us", FAULT="slow")
        assert re.search("the latency is .*, and may be 500 us; it was too slow in each of 5 measurements", report)

    def test_one_slow_measurement_is_forgiven(self, optimised):
        optimised.run(0, f"{GET}/latency-within-500us", FAULT="slow-at-first")

    @pytest.mark.skipif(not Path("/proc/self/schedstat").exists(), reason="this kernel does not time its queues")
    def test_waiting_for_a_processor_is_forgiven(self, optimised):
        optimised.run(0, f"{GET}/latency-within-500us", FAULT="gives-way")

    @pytest.mark.parametrize("gate, fault, finding", [
        ("latency-within-500us", "insert-sleeps", "and may be 500 us"),
        ("instructions-within-3000", "insert-loops", "and may execute 3000")])
    def test_a_put_that_is_slow_only_for_new_keys_fails(self, optimised, gate, fault, finding):
        report = optimised.run(1, f"bench/Slots/tight/slots_put/{gate}", FAULT=fault)
        assert f"{gate}: " in report and re.search(f": with a new key, .*{finding}", report)

    def test_a_slow_percentile_fails(self, optimised):
        assert re.search("p50 is .*, and may be 100 us", optimised.run(1, "bench/own/loop", FAULT="slow-median"))

    def test_a_loop_too_slow_to_give_enough_calls_fails_and_is_not_skipped(self, optimised):
        assert "p99.99 is at least" in optimised.run(1, "bench/own/loop", FAULT="slow-tail")

    def test_a_slow_loop_fails(self, optimised):
        assert "and may be 100 us" in optimised.run(1, "bench/own/loop", FAULT="slow")

    def test_instructions_are_counted(self, optimised):
        gate = "bench/Slots/*/slots_count/instructions-within-200"
        counts = re.findall(r"(\d+) instructions, counted by", optimised.run(0, gate))
        assert len(counts) == 2 and all(3 < int(count) < 40 for count in counts)
        assert re.search(r"executes [4-9]\d\d instructions, and may execute 200",
                         optimised.run(1, gate.replace("*", "tight"), FAULT="loops"))

    def test_gates_are_skipped_under_valgrind(self, kit, optimised):
        done = kit.run("valgrind", "-q", "--tool=none", optimised.program, f"{GET}/latency-within-500us")
        assert done.returncode == 77 and "this runs under valgrind" in done.stdout


@pytest.mark.parametrize("gate", [f"{GET}/latency-within-500us", f"{GET}/percentiles",
                                  "bench/Slots/roomy/slots_count/instructions-within-200"])
def test_gates_on_time_are_skipped_where_it_means_nothing(kit, unoptimised, gate):
    reason = "has a sanitizer" if kit.sanitized else "is not optimised"
    assert f"since this build {reason}" in unoptimised.run(77, "--strict", gate, FAULT="slow")


@pytest.mark.parametrize("name, fault, message", [
    ("own/loop", "allocates-twice", "a call made 2 allocations, and may make 1"),
    ("own/loop", "never-ends", "never came to tk_bench_end"),
    ("own/loop", "breaks", "must go on until tk_bench_loop is false"),
    ("own/loop", "never-resumes", "calls tk_bench_pause but never tk_bench_resume"),
    ("own/loop", "late-ceiling", "ceilings go before the loop"),
    ("own/loop", "wants-many", "above 0 and up to 100"),
    ("Slots/tight/slots_put/same_key", "never-begins", "never calls tk_bench_begin"),
])
def test_a_hand_written_loop_keeps_its_contract(optimised, name, fault, message):
    assert message in optimised.run(1, f"bench/{name}", FAULT=fault)


def test_a_malformed_time_is_refused(optimised):
    assert "TESTKIT_BENCH_TIME is '5'" in optimised.run(1, "bench/own/loop", TESTKIT_BENCH_TIME="5")


@pytest.mark.parametrize("directive, message", [
    ("percentiles p250=1ms", "'p250' is no percentile"), ('skip latency "none"', "has no check 'latency' to skip")])
def test_a_mistaken_directive_is_an_error(kit, tmp_path, directive, message):
    (tmp_path / "a.h").write_text(f"//testkit:pure; {directive}\nint twice(int number);\n")
    done = kit.run("testkit", "bench", "a.h", cwd=tmp_path)
    assert done.returncode == 1 and message in done.stderr
