"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from arena.runner import Entrant, Runner
from arena.sandbox import choose_confinement
from tests.runner.scripted import bundle_of, deal, house

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), f"{target}#{anchor}"


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []


def test_the_examples_for_bot_authors_work(tmp_path, capsys):
    bot, search = re.findall(r"```python\n(.*?)```", (ROOT / "docs/bots.md").read_text(), re.DOTALL)
    with Runner(tmp_path, choose_confinement()) as runner:
        seat = runner.play(deal(), [Entrant.of("example", bundle_of(bot)), house()])["seats"][0]
    assert (seat["fault"], "thinking about" in seat["log"]) == (None, True)
    exec(search, {})
    assert re.fullmatch(r"\[(-?\d+(, )?){4}\]\n", capsys.readouterr().out)
