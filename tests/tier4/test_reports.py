"""The table, the JSON and the page of a program of benchmarks."""

import json
import os
import pty
import re
import subprocess
from html.parser import HTMLParser

import pytest

from browser import loaded_page

NAME = 'a<b>&"\\\''


@pytest.fixture(scope="module")
def reports(kit, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    (folder / "a.h").write_text("#include <stdlib.h>\n//testkit:interface Box\ntypedef struct Box { int n; } Box;\n"
                                "//testkit:subject left\nBox left;\n//testkit:subject right\nBox right;\n"
                                "//testkit:pure; owned free\n"
                                "int *copy(const Box *box) { return calloc(1, sizeof box->n); }\n")
    kit.must("testkit", "bench", "-o", "a.gen.c", "--name", NAME, "a.h", cwd=folder)
    program = kit.compile([folder / "a.gen.c"], folder / "bench")
    done = kit.must(program, "--bench-json=a.json", "--bench-html=a.html", cwd=folder)
    return done.stdout, json.loads((folder / "a.json").read_text()), (folder / "a.html").read_text()


def test_the_table_has_subjects_side_by_side(reports):
    title, heads, row = (line for line in reports[0].splitlines() if " | " in line)
    assert [part.strip() for part in title.split("|")] == [f"bench/{NAME}", "left", "right"]
    assert heads.split() == "| mean p50 p95 p99 allocs".split() * 2
    assert row.startswith("copy/hot-path") and [part.split()[-1] for part in row.split("|")[1:]] == ["1", "1"]
    assert "The times mean little" in reports[0]


def test_the_json_has_what_readers_of_google_benchmark_need(reports):
    assert {"date", "host_name", "executable", "num_cpus", "library_build_type"} <= set(reports[1]["context"])
    assert [entry["name"] for entry in reports[1]["benchmarks"]] == [
        f"bench/{NAME}/{subject}/copy/hot-path" for subject in ("left", "right")]
    for entry in reports[1]["benchmarks"]:
        assert (entry["run_type"], entry["time_unit"], entry["threads"]) == ("iteration", "ns", 1)
        assert entry["iterations"] > 0 and entry["real_time"] >= entry["cpu_time"] and entry["allocs_per_iter"] == 1


def test_the_page_is_whole_and_keeps_names_as_text(reports):
    tags, texts = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed(reports[2])
    assert f"bench/{NAME}" in texts and [tag for tag, _ in tags].count("svg") == 2
    assert not [tag for tag, attributes in tags if tag in ("b", "script") or {"src", "href"} & set(attributes)]
    assert any(re.fullmatch(r"\d+ calls below [\d.]+ .s", text) for text in texts)


@pytest.mark.plain_only
def test_charts_shrink_to_fit_a_narrow_window(kit, reports, tmp_path):
    """The page is made 100 pixels too narrow for charts of full size."""
    (tmp_path / "a.html").write_text(reports[2] + """<script>
        const width = name => document.querySelector(name).getBoundingClientRect().width;
        document.body.style.width = "3000px";
        const wide = width("svg"), room = width("table") - 100;
        document.body.style.width = room + "px";
        document.title = [wide, width("svg"), width("table") - room].map(Math.round);
        </script>""")
    assert "<title>400,300,0</title>" in loaded_page(kit, (tmp_path / "a.html").as_uri(), tmp_path)


@pytest.mark.parametrize("words, message", [
    (["--bench-json=missing/a.json"], "cannot write 'missing/a.json'"),
    (["--bench-json=a", "--bench-html=a"], "the same place")])
def test_a_report_that_cannot_be_written_is_refused_before_the_run(optimised, words, message):
    assert message in optimised.run(2, *words)


def test_only_a_terminal_shows_progress(kit, optimised):
    assert "measuring" not in optimised.run(0, "bench/own/loop")
    ours, theirs = pty.openpty()
    subprocess.run([optimised.program, "bench/own/loop"], stdout=subprocess.DEVNULL, stderr=theirs, check=True,
                   env={**kit.environment(), "TESTKIT_BENCH_TIME": "1ms"})
    assert b"measuring bench/own/loop" in os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
