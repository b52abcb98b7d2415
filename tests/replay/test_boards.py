"""Every game's board, in a real browser, against its engine."""

import json
from pathlib import Path

import pytest

from arena.replay import has_board
from engines import GAMES
from tests.accessibility import axe_findings
from tests.replay.records import played, views
from tests.replay.site import PHONE, WIDE, watch

INSPECT = Path(__file__).with_name("inspect_board.js").read_text()
BOARDS = [slug for slug in GAMES if has_board(slug)]
TABLES = [(slug, GAMES[slug].players[end]) for slug in BOARDS for end in (0, -1)]
SAMPLES = 25


def problems(page, record, viewpoint="all", whole=False):
    """Checks values at every frame if `whole`. Layout is slow, so the fit is checked at evenly spaced ones."""
    seen = dict(enumerate(views(record, viewpoint)))
    stride = max(1, len(seen) // SAMPLES)
    if not whole:
        seen = {frame: view for frame, view in seen.items() if frame % stride == 0 or view["to_move"] is None}
    return page.evaluate(INSPECT, {"views": json.dumps(seen), "fitEvery": stride if whole else 1})


@pytest.mark.parametrize(("slug", "players"), TABLES)
def test_a_whole_match_is_drawn_as_the_engine_has_it_and_fits_a_laptop(page, slug, players):
    record = played(slug, players)
    watch(page, record, size=WIDE, own=[0])
    assert page.locator(".board").bounding_box() == {"x": 10, "y": 54, "width": 940, "height": 640}
    assert problems(page, record, whole=True) == []


@pytest.mark.parametrize(("slug", "players"), TABLES)
def test_a_phone_shows_a_seats_or_the_public_view_without_scrolling_sideways(page, slug, players):
    record = played(slug, players)
    viewpoint = "public" if players == GAMES[slug].players[0] else "1"
    watch(page, record, f"#view={viewpoint}", size=PHONE, own=[0])
    assert problems(page, record, viewpoint) == []


@pytest.mark.parametrize("slug", BOARDS)
def test_axe_finds_nothing_serious_on_a_board_in_either_theme(page, slug):
    record = played(slug, GAMES[slug].players[0])
    watch(page, record, f"#turn={len(record['moves']) * 2 // 3}")
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert axe_findings(page, within=".board") == []


def test_the_inspection_notices_a_wrong_value_and_a_board_that_overflows(page):
    record = played("kyoto-protocol", 2)
    watch(page, record)
    assert "but is drawn as" in " ".join(problems(page, played("kyoto-protocol", 2, seed=2)))
    page.evaluate("document.querySelector('.board').style.gridTemplateRows = '148px 600px'")
    assert "overflows" in " ".join(problems(page, record))
