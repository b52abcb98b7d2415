"""Every game's board, in a real browser, against its engine."""

import json
from pathlib import Path

import pytest

from arena.replay import has_board
from bots.house import house_bots
from engines import GAMES
from tests.accessibility import axe_findings
from tests.fonts import NARROW_FONT, WIDE_FONT, draw_in, fonts_of
from tests.replay.records import play, played, views
from tests.replay.site import PHONE, WIDE, watch

INSPECT = Path(__file__).with_name("inspect_board.js").read_text()
BOARDS = [slug for slug in GAMES if has_board(slug)]
TABLES = [(slug, GAMES[slug].players[end]) for slug in BOARDS for end in (0, -1)]


def problems(page, record, viewpoint="all", whole=False, samples=12):
    """Checks values at every frame if `whole`. Layout is slow, so the fit is checked at some frames only."""
    seen = dict(enumerate(views(record, viewpoint)))
    stride = len(seen) // samples + 1
    if not whole:
        seen = {frame: view for frame, view in seen.items() if frame % stride == 0 or view["to_move"] is None}
    return page.evaluate(INSPECT, {"views": json.dumps(seen), "fitEvery": stride if whole else 1})


def match_of(slug, players):
    """Random bots make the unusual moves, at the smallest table. Greedy bots fill the largest."""
    greedy = players > GAMES[slug].players[0] and "greedy" in house_bots(slug)
    return played(slug, players, bot="greedy" if greedy else "random")


@pytest.mark.parametrize(("slug", "players"), TABLES)
def test_a_whole_match_is_drawn_as_the_engine_has_it_accessibly_on_a_laptop_and_a_phone(tab, slug, players):
    record, smallest = match_of(slug, players), players == GAMES[slug].players[0]
    watch(tab, record, size=WIDE, own=[0])
    assert fonts_of(tab, "h1") == [WIDE_FONT]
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


@pytest.mark.parametrize("slug", BOARDS)
def test_a_board_also_fits_in_a_narrow_font(tab, slug):
    record = match_of(slug, GAMES[slug].players[-1])
    watch(tab, record, size=WIDE, own=[0])
    draw_in(tab, NARROW_FONT)
    assert problems(tab, record, samples=5) == []
    tab.set_viewport_size(PHONE)
    tab.locator(".replay.narrow").wait_for()
    assert problems(tab, record, samples=5) == []


@pytest.mark.parametrize("slug", BOARDS)
def test_a_step_does_not_restyle_the_list_of_moves(tab, slug):
    """A single `:has()` rule on an ancestor of the list makes Chromium do that, which doubles the time."""
    watch(tab, match_of(slug, GAMES[slug].players[0]), "#turn=20", size=WIDE)
    frame = int(tab.locator(".replay").get_attribute("data-frame"))
    tab.context.browser.start_tracing(page=tab, categories=["devtools.timeline"])
    tab.keyboard.press("ArrowRight")
    tab.locator(f'.replay[data-frame="{frame + 1}"]').bounding_box()
    events = json.loads(tab.context.browser.stop_tracing())["traceEvents"]
    restylings = [each["args"] for each in events if each["name"] == "UpdateLayoutTree"]
    restyled = max(each.get("elementCount", 0) for each in restylings)
    assert 0 < restyled < tab.locator(".board *").count() + tab.locator(".move-list *").count() / 2


@pytest.mark.parametrize("is_changed", [False, True])
def test_titans_tips_quote_the_numbers_of_the_component_set(tab, is_changed):
    game = GAMES["titans-of-industry"]
    changes = {"hiring_fee": 11, "goods_price": 12, "loan": 13, "repayment": 14, "loan_penalty": 15}
    changes |= {"goods_per_point": 16, "cash_per_point": 17}
    components = game.component_set({**game.components.data, "numbers": changes} if is_changed else None)
    watch(tab, play(game.slug, 3, components=components), "#turn=end")
    tips = " ".join(tab.locator(".board [data-tip]").evaluate_all("all => all.map(it => it.dataset.tip)"))
    numbers = components.tables.numbers
    for quoted in (
        f"who costs ${numbers.hiring_fee}K",
        f"two goods for ${numbers.goods_price}K",
        f"loan gave ${numbers.loan}K",
        f"${numbers.repayment}K to repay, or else {numbers.loan_penalty} points",
        f"every {numbers.goods_per_point} goods",
        f"Every ${numbers.cash_per_point}K left",
    ):
        assert quoted in tips


def test_the_browser_does_not_use_the_hosts_other_fonts(tab):
    watch(tab, played("kyoto-protocol", 2, bot="greedy"))
    tab.evaluate("document.documentElement.style.setProperty('--font', 'Roboto')")
    assert fonts_of(tab, "h1") == [WIDE_FONT]


def test_the_inspection_notices_a_wrong_value_text_that_sticks_out_and_a_board_that_overflows(tab):
    record = played("kyoto-protocol", 2, bot="greedy")
    watch(tab, record)
    assert "but is drawn as" in " ".join(problems(tab, played("kyoto-protocol", 2, seed=2, bot="greedy")))
    tab.evaluate("document.querySelector('.board').style.letterSpacing = '1em'")
    assert "sticks out of" in " ".join(problems(tab, record))
    tab.evaluate("document.querySelector('.board').style.letterSpacing = ''")
    tab.evaluate("document.querySelector('.board').style.gridTemplateRows = '148px 600px'")
    assert "overflows" in " ".join(problems(tab, record))
