"""Testkit as a subproject or wrap."""

import shutil

import pytest

from meson_project import ROOT, MesonProject, compile_commands, copy_testkit

pytestmark = pytest.mark.plain_only


def listed(project, program, *patterns):
    return set(project.kit.must(project.binary / program, "--list", *patterns).stdout.split())


def test_each_check_is_a_subtest_although_a_subject_prints(consumer):
    status, results = consumer.test("--suite", "tier1")
    assert status == 0 and results["suite/Store/noisy/put/read-after-write"] == "passed"
    assert set(results) == listed(consumer, "store_spec") | listed(consumer, "noisy_spec", "suite/Store/noisy/put")
    assert "Bail out! forged" in consumer.log()


def test_a_crash_fails_its_subtest_and_loses_no_other(consumer):
    status, results = consumer.test("noisy", env={"CRASH": "1"})
    assert status != 0 and results["suite/Store/noisy/put/read-after-write"] == "failed"
    assert set(results) == listed(consumer, "noisy_spec", "suite/Store/noisy/put")


def test_the_stub_generator_leaves_out_the_self_test(consumer):
    passed = consumer.passed("--suite", "unit")
    assert "sensor/retries_a_busy_bus" in passed and all(name.startswith("sensor/") for name in passed)


def test_the_enum_and_sentinel_generators_share_a_header(consumer):
    assert consumer.passed("--suite", "static") >= {"enum/Level/parse", "sentinel/JournalCode/unwrap"}


def test_the_builder_generator_brings_its_self_test(consumer):
    assert consumer.passed("Order") >= {"builder/Order/copies", "builder/Order/set/items"}


def test_the_smoke_generator_reads_a_source(consumer):
    assert consumer.passed("--suite", "smoke") == {"smoke/notes/list/pairs"}


def test_the_runtime_alone_brings_no_criterion(consumer):
    consumer.kit.must(consumer.binary / "greeting_test")
    assert "criterion" not in consumer.kit.must("readelf", "-d", consumer.binary / "greeting_test").stdout


def test_a_generator_runs_again_when_a_flag_changes_and_not_otherwise(consumer):
    assert consumer.passed("--suite", "selftest") >= {"stub/dial/dial_read"}
    assert "stub/dial/dial_turn" not in listed(consumer, "dial_selftest")
    consumer.kit.must("meson", "configure", consumer.binary, "-Ddefines=-DDIAL_TURNS")
    consumer.build()
    assert "stub/dial/dial_turn" in listed(consumer, "dial_selftest")
    assert "no work to do" in consumer.build()


def test_the_tool_is_the_subprojects_own(consumer):
    commands = consumer.build("-t", "commands", "store_spec.gen.c").splitlines()
    assert "subprojects/testkit/tool/testkit suite" in commands[-1].replace("'", "")


def test_a_fetched_wrap_provides_every_name_and_adds_nothing(kit, tmp_path):
    origin = tmp_path / "origin"
    copy_testkit(origin)
    kit.commit(origin)
    project = MesonProject(kit, tmp_path / "user")
    (project.root / "subprojects").mkdir(parents=True)
    wrap = (ROOT / "meson/testkit.wrap").read_text()
    (project.root / "subprojects/testkit.wrap").write_text(
        wrap.replace("\n[wrap-file]", f"\n[wrap-git]\nurl = {origin.as_uri()}\nrevision = main"))
    shutil.copy(ROOT / "examples/driver/sensor.c", project.root)
    (project.root / "meson.build").write_text("""project('user', 'c')
assert(dependency('testkit-runtime').type_name() == 'internal')
assert(dependency('testkit').type_name() == 'internal')
assert(dependency('testkit-term').type_name() == 'internal')
assert(find_program('testkit').full_path().startswith(meson.global_build_root()))
static_library('sensor', 'sensor.c')
""")
    project.setup("--wrap-mode=forcefallback", "--unity=on")
    assert project.info("tests") == [] and project.info("installed") == {}
    assert [target["name"] for target in project.info("targets") if target["build_by_default"]] == ["sensor"]
    assert project.root / "subprojects/testkit/runtime/core/arena.c" in compile_commands(project.binary)
