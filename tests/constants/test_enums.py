"""The checks of `testkit enum` pass correct functions of every form, and each fails for its own reason."""

import pytest

BAD = {
    "BadTwins/distinct": "TWIN_A and TWIN_B are both 1; if that is meant, add 'aliases=TWIN_B'",
    "BadAlias/distinct": "LONE_B is declared an alias",
    "BadCount/count": "EARLY_COUNT is 1, but there are 2 values",
    "BadBits/bits": "BIT_C is 0x3, which is more than one bit",
    "BadTable/names": "SHORT_ADDED has no name",
}
FAULTS = [
    ("unnamed", "Hue", "names", 'HUE_BLUE has no name: hue_name gives the fallback "unknown"'),
    ("null-name", "Hue", "names", "HUE_BLUE has no name: hue_name gives NULL"),
    ("twin-name", "Hue", "names parse", "HUE_RED and HUE_BLUE have the same name"),
    ("no-fallback", "Hue", "fallback", 'hue_name(-1) gives "?", not the fallback "unknown"'),
    ("off-by-one", "Hue", "fallback", 'hue_name(HUE_COUNT) gives "red"'),
    ("negative-crashes", "Hue", "fallback", "hue_name(-1)"),
    ("parses-wrong", "Hue", "parse", 'gives "blue" for HUE_BLUE, but hue_parse makes HUE_GREEN of that'),
    ("refuses-name", "Hue", "parse", "for HUE_GREEN, but hue_parse refuses that"),
    ("takes-unknown", "Allocated", "parse", "for WAY_UNKNOWN, but way_try makes WAY_UP of that"),
    ("takes-anything", "Hue", "garbage", 'hue_parse accepts "qzxj"'),
    ("takes-suffix", "Hue", "garbage", 'hue_parse accepts "redqzxj" as HUE_RED'),
    ("takes-empty", "Hue", "garbage", 'hue_parse accepts "" as HUE_RED'),
    ("defaults", "Returned", "garbage", "add 'unknown=WAY_UP'"),
    ("always-done", "Output", "garbage", 'way_scan accepts "qzxj"'),
    ("packs-one-bit", "Hue", "marshal", "hue_pack gives 0 for HUE_BLUE, but hue_unpack makes HUE_RED"),
    ("marshal-refuses", "Table", "marshal", "way_write refuses WAY_DOWN"),
    ("drops-flag", "Access", "combinations", 'access_name(0x7) gives "rw", which is also the name of MAY_EDIT'),
    ("keeps-last-flag", "Access", "combinations", "access_parse makes MAY_WRITE of that"),
    ("packs-low-flag", "Access", "combinations", "access_unpack makes MAY_READ of that"),
]


@pytest.fixture(scope="module")
def unplanted(enums):
    return enums.verdicts()


def test_only_the_enums_with_bad_values_fail(unplanted):
    verdicts, printed = unplanted
    assert {name for name, verdict in verdicts.items() if verdict == "failed"} == {f"enum/{name}" for name in BAD}
    for reason in BAD.values():
        assert reason in printed


def test_every_form_of_function_is_exercised(unplanted):
    passed = {name for name, verdict in unplanted[0].items() if verdict == "passed"}
    for checks, groups in {"names parse garbage": "Hue Access Returned Printed Output Allocated Span Table",
                           "fallback": "Hue Returned Printed Output Allocated single",
                           "marshal": "Hue Access Table Wire Text", "bits": "Access single",
                           "combinations": "Access", "count distinct": "shade"}.items():
        assert passed >= {f"enum/{group}/{check}" for group in groups.split() for check in checks.split()}


def test_a_skip_says_what_would_enable_the_check(unplanted):
    verdicts = unplanted[0]
    assert verdicts["enum/shade/parse"] == "add 'string=FN parse=FN' to the 'enum' directive"
    assert "names single flags only" in verdicts["enum/single/combinations"]
    assert verdicts["enum/waived/distinct"] == "switched off: two spellings"


def test_a_strict_run_accepts_only_a_waived_skip(enums):
    assert enums.failures("--strict", "enum/waived/distinct", "enum/waived/names")[0] == {"enum/waived/names"}


@pytest.mark.bulk
@pytest.mark.parametrize("fault, group, checks, reason", FAULTS, ids=[row[0] for row in FAULTS])
def test_a_fault_fails_its_own_check(enums, fault, group, checks, reason):
    failed, printed = enums.failures(f"enum/{group}", fault=fault)
    assert failed == {f"enum/{group}/{check}" for check in checks.split()}
    assert reason in printed
