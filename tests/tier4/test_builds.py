"""Tier 4 in a CMake project, on a subject that calls a stub."""

import pytest

from project import Project

pytestmark = pytest.mark.plain_only


def test_gates_reports_and_the_baseline(kit, tmp_path):
    project = Project(kit, tmp_path / "a project")
    project.write("port.h", "#pragma once", "typedef struct Port { int (*read)(struct Port *self); } Port;")
    project.write("meter.h", '#include "port.h"', "//testkit:interface Meter",
                  "typedef struct Meter { Port *port; } Meter;",
                  "//testkit:pure; allocs 1; latency 1s", "int meter_read(const Meter *meter);")
    project.write("meter.c", '#include "meter.h"', "#include <stdlib.h>", "int meter_read(const Meter *meter) {",
                  '    if (getenv("FAULT")) { void *volatile block = malloc(1); free(block); }',
                  "    return meter->port->read(meter->port);", "}")
    project.write("fixture.c", "#include <stdlib.h>",
                  "#include <testkit/fixture.h>", '#include "meter.h"', '#include "port_stub.gen.h"',
                  "static PortStub *port;", "TK_SUBJECT(Meter, stubbed, Meter *) {", "    static Meter meter;",
                  "    port = port_stub_new(t);", "    meter.port = &port->iface;", "    *self = &meter;", "}",
                  "TK_BENCH(Meter, meter_read, own, Meter *) {", "    tk_bench *bench = tk_bench_begin(t);",
                  "    tk_bench_max_allocs(bench, 1);",
                  "    while (tk_bench_loop(bench)) meter_read(*self);", "    tk_bench_end(bench);",
                  '    if (getenv("ASKS")) tk_last_call(port->read);', "}")
    project.write("own.c", "#include <testkit/bench.h>", "TK_BENCHMARK(idle, loop) {",
                  "    tk_bench *bench = tk_bench_begin(t);", "    tk_bench_max_allocs(bench, 0);",
                  "    while (tk_bench_loop(bench)) tk_bench_keep(1);", "    tk_bench_end(bench);", "}")
    project.describe("set(CMAKE_EXPORT_COMPILE_COMMANDS ON)", "add_library(meter meter.c meter.h port.h)",
                     "testkit_add_stub(meter Port)",
                     "testkit_add_bench(meter Meter FIXTURE fixture.c LINK meter_Port_stub)",
                     "testkit_add_test(own SOURCES own.c BENCH)", "testkit_add_checks()")
    assert "p99" in project.build("--target", "testkit-bench")
    assert sorted(file.name for file in (project.binary / "testkit-bench-reports").iterdir()) == [
        "meter_Meter_bench.html", "meter_Meter_bench.json", "own.html", "own.json"]
    serial = {name.split("/")[-1]: test.get("RUN_SERIAL", False) for name, test in project.tests("-L", "tier4").items()}
    assert serial == {"hot-path": True, "allocs-within-1": False, "latency-within-1s": True, "own": True, "loop": True}
    assert "is in bench mode" in project.ctest("-R", "read/own", "--output-on-failure", env={"ASKS": "1"}).stdout

    assert "bench-regression: not applicable" in project.build("--target", "testkit-check-quality")
    validate, brief = ("testkit", "validate", "-p", project.binary, "bench-regression"), {"TESTKIT_BENCH_TIME": "1ms"}
    kit.must(*validate, "--capture", env=brief)
    assert "benchmarks=3" in project.read("testdata/bench-baseline.ini")
    assert "bench-regression: passed (3 " in kit.must(*validate, env=brief).stdout
    done = kit.run(*validate, env={"FAULT": "1", **brief})
    assert done.returncode == 1 and "meter_read/hot-path makes 1024 allocations" in done.stdout + done.stderr
