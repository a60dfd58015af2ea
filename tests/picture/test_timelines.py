"""Timelines as Chromium shows them, and traces as a JSON reader takes them."""

import json
import os
import re
import shlex
from pathlib import Path
from urllib.parse import quote, unquote

import pytest

from browser import loaded_page

HERE = Path(__file__).parent
SEED = str(2**64 - 1)
SCENES = ("cluster", "text", "long", "ragged", "empty")
MARKUP = "</title></pre></svg><!-- \"'><img src=x onerror=alert(1)><script>alert(1)<script> &amp; %s%n \\ é"
TEXT = MARKUP + os.fsdecode(b"\x1b[1m\xff\xed\xa0\x80\r\n\tend")
SPELLED = MARKUP + r"\x1b[1m\xff\xed\xa0\x80\x0d" + "\n\tend"
in_browser = pytest.mark.plain_only


@pytest.fixture(scope="module")
def program(kit, tmp_path_factory):
    built = kit.compile([HERE / "scenes.c"], tmp_path_factory.mktemp("scenes") / "it's built",
                        flags=["-g", f"-I{kit.root}/runtime"])
    kit.must(built, cwd=built.parent, env={"TEXT": TEXT, "TESTKIT_SEED": SEED})
    return built


@pytest.fixture(scope="module")
def pages(kit, program):
    paths = json.dumps([(program.parent / f"{scene}.html").as_uri() for scene in SCENES])
    page = loaded_page(kit, f"{(HERE / 'viewer.html').as_uri()}#{quote(paths)}", program.parent)
    seen = re.search(r"<body>(%5B.*)</body>", page)
    assert seen, page
    return dict(zip(SCENES, json.loads(unquote(seen[1]))))


def trace(program, scene):
    return [json.loads(line) for line in (program.parent / f"{scene}.jsonl").read_text().splitlines()]


def lanes_of(page, box):
    return [lane["text"] for lane in page["lanes"] if lane["left"] < box["right"] and box["left"] < lane["right"]]


def rows_of(page, box):
    """The numbers of the first and last rows that a shape reaches."""
    reached = [number for number, row in enumerate(page["rows"], 1)
               if row["top"] < box["bottom"] - 1 and box["top"] + 1 < row["bottom"]]
    return reached[0], reached[-1]


def test_the_trace_keeps_its_format(program):
    assert (program.parent / "cluster.jsonl").read_bytes() == (HERE / "trace-1.jsonl").read_bytes()


def test_any_text_stays_text_in_a_trace(program):
    header, *moments = trace(program, "text")
    assert (header["test"], header["failure"], header["lanes"]) == (SPELLED, SPELLED, [SPELLED])
    assert {moment[key] for moment in moments for key in ("text", "file", "function")} == {SPELLED}


def test_return_addresses_become_source_lines(program):
    lines = (HERE / "scenes.c").read_text().splitlines()
    first, second = ((str(HERE / "scenes.c"), next(n for n, line in enumerate(lines, 1) if f"/* {mark} */" in line))
                     for mark in ("first", "second"))
    unknown = (None, None)
    assert [(moment.get("file"), moment.get("line")) for moment in trace(program, "places")[1:]] == [
        second, unknown, first, unknown, second]


def test_without_addr2line_places_are_unknown(kit, program, tmp_path):
    kit.must(program, "*/places", cwd=tmp_path, env={"PATH": str(tmp_path)})
    assert (tmp_path / "places.jsonl").read_text().count('{"kind":"note","lane":0,"text":""}\n') == 5


@in_browser
def test_the_rerun_command_makes_the_same_page(kit, program, pages, tmp_path):
    page = pages["cluster"]
    assert (page["failure"], page["seed"]) == ("durable: get(k) gave absent after put(k, 1)", SEED)
    kit.must("sh", "-c", page["rerun"], cwd=tmp_path)
    assert [path.name for path in tmp_path.glob("*.html")] == ["cluster.html"]
    assert (tmp_path / "cluster.html").read_bytes() == (program.parent / "cluster.html").read_bytes()


@in_browser
def test_each_moment_is_whole_in_its_lane_and_below_the_last(program, pages):
    page, (header, *moments) = pages["cluster"], trace(program, "cluster")
    rows = page["rows"]
    assert [lanes_of(page, row) for row in rows] == [[header["lanes"][moment["lane"]]] for moment in moments]
    assert all(row["text"].startswith(moment["text"]) and not row["isCut"] for row, moment in zip(rows, moments))
    assert all(above["bottom"] <= below["top"] for above, below in zip(rows, rows[1:]))


@in_browser
def test_a_moment_has_its_time_and_source_line(pages):
    rows = pages["cluster"]["rows"]
    assert [(rows[i]["time"], rows[i]["place"], rows[i]["tooltip"]) for i in (4, 7, 21)] == [
        ("2.000 ms", "log.c:17", "append at src/log.c:17"), ("3.000 ms", "flush", "flush"), ("12.500 ms", "", "")]


@in_browser
def test_a_fault_window_lasts_until_it_is_closed(pages):
    page = pages["cluster"]
    assert [(window["text"], lanes_of(page, window), rows_of(page, window)) for window in page["windows"]] == [
        ("cut off from node a", ["node b"], (6, 14)), ("crashed", ["node a"], (17, 23))]


@in_browser
def test_calls_are_bars_that_nest(pages):
    page = pages["cluster"]
    assert [(call["kind"], *lanes_of(page, call), rows_of(page, call)) for call in page["calls"]] == [
        ("call", "client", (1, 13)), ("call", "node a", (4, 12)), ("call", "node a", (8, 10)),
        ("call blamed", "client", (15, 22)), ("call open", "node b", (20, 23))]
    assert page["calls"][1]["right"] < page["calls"][2]["left"]
    assert (page["rows"][0]["pair"], page["rows"][12]["pair"]) == ("#m13", "#m1")


@in_browser
def test_a_message_has_an_arrow_for_each_time_that_it_came(pages):
    page = pages["cluster"]
    assert [(lanes_of(page, arrow)[-1], rows_of(page, arrow)) for arrow in page["messages"]] == [
        ("node a", (2, 3)), ("node b", (16, 18)), ("node b", (16, 19))]
    assert [row["text"] for row in page["rows"] if "not received" in row["text"]] == ["copy k=1 (not received)"]


@in_browser
def test_only_the_violation_and_its_call_are_red(pages):
    assert [row["id"] for row in pages["cluster"]["rows"] if row["colour"] == "rgb(176, 22, 34)"] == [
        "m15", "m22", "m23"]


@in_browser
def test_any_text_stays_text_in_a_page(pages):
    page, plain = pages["text"], pages["cluster"]
    assert set(page["tags"]) <= set(plain["tags"]) and set(page["attributes"]) <= set(plain["attributes"])
    assert page["title"] == " ".join(SPELLED.split())
    assert shlex.split(page["rerun"])[-1] == page["failure"] == SPELLED
    assert page["rowCount"] == 11
    assert {item["text"] for part in ("rows", "lanes", "windows", "calls") for item in page[part]} == {SPELLED}
    assert {row["tooltip"] for row in page["rows"]} == {f"{SPELLED} at {SPELLED}:1"}
    assert len({row["height"] for row in page["rows"] + plain["rows"]}) == 1


@in_browser
def test_a_page_needs_nothing_else(program, pages):
    assert not {"script", "link", "img", "iframe", "object"} & set(pages["cluster"]["tags"])
    assert not re.search(r'src=|href="[^#]|url\([^#]|@import', (program.parent / "cluster.html").read_text())


@in_browser
def test_among_thousands_the_violation_is_one_click_away(program, pages):
    page = pages["long"]
    assert page["rowCount"] == 10001
    assert "after 500 that are left out" in page["contents"]
    assert page["jump"] == {"id": "m10501", "lane": "n7", "inSight": [True, True, True]}
    assert all(len(lanes_of(page, row)) == 1 for row in page["rows"])
    assert (program.parent / "long.html").stat().st_size < 500 * page["rowCount"]


@in_browser
def test_moments_without_their_other_half_or_a_lane_are_shown(pages):
    page = pages["ragged"]
    assert [lanes_of(page, row) for row in page["rows"]] == [["main"]] * 3 + [["elsewhere"]] + [["main"]] * 36
    assert (page["failure"], page["messages"], page["windows"]) == (None, [], [])
    assert (pages["empty"]["failure"], pages["empty"]["rowCount"]) == ("it failed at once", 0)
