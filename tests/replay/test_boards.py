"""Every game's board, in a real browser, against its engine."""

import json
from pathlib import Path

import pytest

from arena.replay import has_board
from bots.house import house_bots
from engines import GAMES
from tests.accessibility import axe_findings
from tests.replay.records import played, views
from tests.replay.site import PHONE, WIDE, watch

INSPECT = Path(__file__).with_name("inspect_board.js").read_text()
BOARDS = [slug for slug in GAMES if has_board(slug)]
TABLES = [(slug, GAMES[slug].players[end]) for slug in BOARDS for end in (0, -1)]
SAMPLES = 12


def problems(page, record, viewpoint="all", whole=False):
    """Checks values at every frame if `whole`. Layout is slow, so the fit is checked at some frames only."""
    seen = dict(enumerate(views(record, viewpoint)))
    stride = len(seen) // SAMPLES + 1
    if not whole:
        seen = {frame: view for frame, view in seen.items() if frame % stride == 0 or view["to_move"] is None}
    return page.evaluate(INSPECT, {"views": json.dumps(seen), "fitEvery": stride if whole else 1})


@pytest.mark.parametrize(("slug", "players"), TABLES)
def test_a_whole_match_is_drawn_as_the_engine_has_it_accessibly_on_a_laptop_and_a_phone(tab, slug, players):
    # Random play makes the odd moves, and greedy play the fullest tables.
    smallest = players == GAMES[slug].players[0]
    record = played(
        slug, players, bot="greedy" if not smallest and "greedy" in house_bots(slug) else "random"
    )
    watch(tab, record, size=WIDE, own=[0])
    assert tab.locator(".board").bounding_box() == {"x": 10, "y": 54, "width": 940, "height": 640}
    assert problems(tab, record, whole=True) == []
    if smallest:
        tab.get_by_label("Turn", exact=True).fill(str(len(record["moves"]) * 2 // 3))
        assert axe_findings(tab, within=".board") == []
        tab.emulate_media(color_scheme="dark")
        assert axe_findings(tab, within=".board", rules=["color-contrast"]) == []

    viewpoint = "public" if smallest else "1"
    tab.set_viewport_size(PHONE)
    tab.get_by_label("Viewpoint", exact=True).select_option(viewpoint)
    tab.locator(f'.replay.narrow[data-viewpoint="{viewpoint}"]').wait_for()
    assert problems(tab, record, viewpoint) == []


def test_the_inspection_notices_a_wrong_value_and_a_board_that_overflows(tab):
    record = played("kyoto-protocol", 2, bot="greedy")
    watch(tab, record)
    assert "but is drawn as" in " ".join(problems(tab, played("kyoto-protocol", 2, seed=2, bot="greedy")))
    tab.evaluate("document.querySelector('.board').style.gridTemplateRows = '148px 600px'")
    assert "overflows" in " ".join(problems(tab, record))
