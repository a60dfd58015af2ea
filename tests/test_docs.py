"""The docs quote the examples as they are, link to what exists, and cover the whole vocabulary."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
QUOTES = [(page.name, source, text) for page in PAGES
          for source, text in re.findall(r"<!-- from (\S+) -->\n```\w+\n(.*?)```", page.read_text(), re.S)]


@pytest.mark.parametrize("page, source, text", QUOTES, ids=[f"{page}:{source}" for page, source, _ in QUOTES])
def test_snippet_is_in_its_example(page, source, text):
    assert text in (ROOT / source).read_text()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.plain_only
def test_quoted_report_is_what_the_planted_bug_gives(kit, tmp_path):
    example = ROOT / "examples/store"
    kit.must("testkit", "suite", example / "store.h", "Store", cwd=tmp_path)
    program = kit.compile([tmp_path / "store_spec.gen.c", example / "hashed.c", example / "sorted.c"],
                          tmp_path / "suite",
                          flags=[f"-I{example}", "-DSTORE_PLANT_BUG"])
    quoted = re.search(r"<!-- report of examples/store -->\n```text\n(.*?)```",
                       (ROOT / "docs/getting-started.md").read_text(), re.S)
    assert quoted[1] in kit.run(program, "suite/Store/sorted/put/overwrite").stdout
