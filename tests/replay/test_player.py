"""The shared player, as a visitor uses it."""

import json
import re

import pytest
from playwright.sync_api import expect

from arena.replay.deltas import encoded
from engines import GAMES
from tests.accessibility import axe_findings
from tests.replay.records import play, played, views
from tests.replay.site import PHONE, SHORT, WIDE, at_frame, watch
from tests.replay.test_deltas import many

RECORD = played("kyoto-protocol", 2, bot="greedy")
LAST = len(RECORD["moves"])


@pytest.fixture
def timed(page):
    """A page whose time passes only when the test says so."""
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    return page


def test_a_replay_opens_with_the_aim_and_the_keyboard_moves_through_it(tab):
    watch(tab, RECORD)
    expect(tab.locator(".replay-caption")).to_contain_text(GAMES["kyoto-protocol"].aim)
    expect(tab.get_by_role("button", name="Debug")).to_have_count(0)
    closing = next(frame for frame, view in enumerate(views(RECORD)) if view["turns_left"])
    steps = [
        ("ArrowLeft", 0),
        ("ArrowRight", 1),
        ("End", LAST),
        ("ArrowRight", LAST),
        ("ArrowLeft", LAST - 1),
    ]
    for key, frame in [*steps, ("Home", 0), ("PageDown", closing), ("PageUp", 0)]:
        tab.keyboard.press(key)
        at_frame(tab, frame)


def test_space_plays_at_the_chosen_speed_pauses_and_stops_at_the_end(timed):
    watch(timed, RECORD)
    timed.keyboard.press("Space")
    timed.clock.run_for(2500)
    at_frame(timed, 3)
    timed.get_by_role("button", name="Step back").click()
    timed.clock.run_for(5000)
    at_frame(timed, 2)
    timed.keyboard.press("Space")  # plays, though the button just clicked still has the focus
    timed.get_by_label("Speed").select_option("4\N{MULTIPLICATION SIGN}")
    timed.clock.run_for(1150)
    at_frame(timed, 7)
    timed.get_by_role("slider").fill(str(LAST - 2))
    timed.keyboard.press("Space")
    timed.clock.run_for(5000)
    at_frame(timed, LAST)
    expect(timed.get_by_role("button", name="Play", exact=True)).to_be_visible()


def test_the_url_holds_the_turn_and_the_viewpoint(tab):
    watch(tab, RECORD, "#turn=9&view=1")
    at_frame(tab, 10)
    expect(tab.locator('.seat[data-seat="0"] .hand')).to_have_attribute("data-tip", re.compile("hidden"))
    tab.get_by_role("combobox", name="Viewpoint").select_option("public")
    tab.get_by_role("combobox", name="Viewpoint").press("ArrowRight")
    expect(tab).to_have_url(re.compile("#turn=10&view=public$"))
    for fragment, frame in [("turn=end", LAST), ("turn=-4&view=constructor", 0), ("turn=99999&view=8", LAST)]:
        tab.evaluate("fragment => { location.hash = fragment }", fragment)
        at_frame(tab, frame)
        expect(tab.locator(".replay")).to_have_attribute("data-viewpoint", "all")


def test_the_player_never_writes_over_an_address_that_the_visitor_chose(timed):
    watch(timed, RECORD, "#details")
    timed.clock.run_for(500)
    assert timed.evaluate("location.hash") == "#details"

    timed.keyboard.press("ArrowRight")
    timed.evaluate("location.hash = 'elsewhere'")
    timed.clock.run_for(500)
    assert timed.evaluate("location.hash") == "#elsewhere"

    held = []
    timed.route("**/frames/public", lambda route: held.append(route))
    timed.keyboard.press("Space")
    with timed.expect_request("**/frames/public"):
        timed.evaluate("location.hash = 'turn=30&view=public'")
    timed.clock.run_for(1500)
    assert timed.evaluate("location.hash") == "#turn=30&view=public"
    held[0].continue_()
    at_frame(timed, 31)


def test_a_long_caption_keeps_whole_sentences_and_offers_the_rest(tab):
    watch(tab, played("kyoto-protocol", 7, bot="greedy"), "#turn=end")
    said = tab.locator(".move[aria-current] .line").count()
    for size in (WIDE, PHONE):
        tab.set_viewport_size(size)
        expect(tab.locator(".replay.narrow")).to_have_count(int(size == PHONE))
        tab.evaluate("new Promise(requestAnimationFrame)")
        assert tab.locator(".replay-caption > span").evaluate("it => it.scrollHeight - it.clientHeight") <= 4
        rest = said - tab.locator(".replay-caption .line:not(.visually-hidden)").count()
        tab.get_by_text(f"+{rest} more").hover()
        assert len(tab.locator(".replay-tip").text_content().splitlines()) == rest > 0


def test_a_long_caption_keeps_its_key_sentence(tab):
    tab.set_viewport_size(PHONE)
    watch(tab, played("industrial-waste", 4, bot="greedy"))
    lines_before_the_key = tab.locator(".move").evaluate_all(
        "moves => moves.map(move => [...move.querySelectorAll('.line')].findIndex(it => it.matches('.key')))"
    )
    frame = lines_before_the_key.index(max(lines_before_the_key[:-1]))
    tab.get_by_role("slider").fill(str(frame))
    expect(tab.locator(".replay-caption .more")).to_be_visible()
    expect(tab.locator(".replay-caption .key:not(.visually-hidden)")).to_have_count(1)


def test_the_closing_caption_gives_its_reasons_in_full_however_long_the_names(tab):
    record = play("kyoto-protocol", 4, bot="greedy", fault=(1, 10))
    watch(tab, record, "#turn=end", names=[f"{'a-long-name-' * 4}{seat}" for seat in range(4)])
    expect(tab.locator(".outcome")).to_contain_text("a-long-name-1 ran out of time, and ranks last")
    for size in (WIDE, SHORT, PHONE):
        tab.set_viewport_size(size)
        tab.wait_for_function(
            """() => {
              const caption = document.querySelector(".replay-caption > span");
              return caption.scrollHeight - caption.clientHeight <= 4 && caption.querySelector(".more");
            }"""
        )
        expect(tab.locator(".outcome")).to_be_in_viewport(ratio=1)


def test_the_move_list_the_scrubber_and_the_chart_go_to_a_move(tab):
    watch(tab, RECORD)
    tab.get_by_role("button", name="Round 1 ends").click()
    at_frame(tab, next(frame for frame, view in enumerate(views(RECORD)) if view["round"] == 2))
    tab.get_by_role("slider").fill("40")
    expect(tab.locator(".move[aria-current] .turn")).to_have_text("39")
    expect(tab.locator(".move[aria-current]")).to_be_in_viewport()
    tab.locator(".chart").click(position={"x": 2, "y": 40})
    at_frame(tab, 0)


def test_only_what_the_move_changed_is_highlighted(tab):
    turn, move = next(
        (at, move) for at, move in enumerate(RECORD["moves"]) if move["move"].startswith("play")
    )
    watch(tab, RECORD, f"#turn={turn}")
    paths = tab.locator(".changed[data-path]").evaluate_all("nodes => nodes.map(node => node.dataset.path)")
    fields = ["production", f"up.{move['move'].split()[-1]}", "hand_size"]
    assert paths == [f"players.{move['seat']}.{field}" for field in fields]
    expect(tab.locator(".seat.acting")).to_have_attribute("data-seat", str(move["seat"]))


def test_the_end_shows_the_score_by_source_the_visitors_bot_and_links(tab):
    watch(tab, RECORD, "#turn=end", own=[1], links=["/bots/1/", None])
    first, second = sorted(RECORD["seats"], key=lambda seat: seat["rank"])
    expect(tab.locator(".replay-caption")).to_contain_text(f"{first['bot']} wins")
    sheet = tab.locator(".move-list .score-sheet")
    expect(sheet.locator("tfoot")).to_be_in_viewport()
    cells = [int(text.replace("\N{MINUS SIGN}", "-")) for text in sheet.locator("td").all_text_contents()]
    assert [sum(cells[0:-2:2]), sum(cells[1:-2:2])] == cells[-2:] == [first["score"], second["score"]]
    expect(sheet.get_by_role("link")).to_have_attribute("href", "/bots/1/")
    expect(tab.locator(".seat", has_text="yours")).to_have_attribute("data-seat", "1")


def test_a_card_explains_itself_on_hover_and_by_keyboard(tab):
    watch(tab, RECORD)
    tip = tab.locator(".replay-tip")
    tab.locator(".offer .card").first.hover()
    expect(tip).to_contain_text("which the seat to move may take")
    tab.keyboard.press("Escape")
    expect(tip).to_be_empty()
    for key in ("Tab", "ArrowDown", "ArrowDown"):
        tab.keyboard.press(key)
    expect(tip).to_have_text("Round 2's deck: 18 cards left.")


def test_a_phone_pins_the_controls_and_has_seats_and_tips_a_tap_away(phone):
    watch(phone, played("kyoto-protocol", 7, bot="greedy"), "#turn=2", size=PHONE)
    expect(phone.locator(".seat:visible")).to_have_attribute("data-seat", "2")
    phone.get_by_role("button", name="greedy-g (seat 6)").first.tap()
    expect(phone.locator(".seat:visible")).to_have_attribute("data-seat", "6")
    phone.locator(".fine").last.tap()
    expect(phone.locator(".replay-tip")).to_contain_text("most uranium")
    expect(phone.locator(".replay-tip")).to_be_in_viewport(ratio=1)
    phone.get_by_role("button", name="Step forward").tap()
    expect(phone.locator(".seat:visible")).to_have_attribute("data-seat", "6")
    phone.get_by_role("button", name="Follow the seat that moves").tap()
    expect(phone.locator(".seat:visible")).to_have_attribute("data-seat", "3")
    phone.get_by_role("button", name="Step back").tap()
    expect(phone.locator(".seat:visible")).to_have_attribute("data-seat", "2")
    for top in (0, 200, 9999):
        phone.evaluate("top => scrollTo(0, top)", top)
        expect(phone.locator(".replay-dock")).to_be_in_viewport(ratio=0.99)


def test_the_compact_player_loops_and_leaves_the_url_and_keyboard_alone(timed):
    watch(timed, RECORD, "#turn=20", compact=True)
    timed.keyboard.press("End")
    at_frame(timed, LAST // 2)
    timed.clock.run_for(2500)
    at_frame(timed, LAST // 2 + 2)
    timed.get_by_role("slider").fill(str(LAST - 2))
    timed.get_by_role("button", name="Play", exact=True).click()
    timed.clock.run_for(8000)
    at_frame(timed, 0)
    assert timed.url.endswith("#turn=20")


@pytest.mark.parametrize(("motion", "still"), [("reduce", False), ("no-preference", True)])
def test_the_compact_player_keeps_still_if_the_visitor_or_the_page_asks(tab, motion, still):
    tab.emulate_media(reduced_motion=motion)
    watch(tab, RECORD, compact=True, still=still)
    expect(tab.get_by_role("button", name="Play", exact=True)).to_be_visible()


def test_a_viewpoint_that_fails_to_load_says_so_and_can_be_tried_again(page, console_errors):
    watch(page, RECORD, "#turn=5")
    page.route("**/frames/public", lambda route: route.fulfill(status=503), times=1)
    page.get_by_role("combobox", name="Viewpoint").select_option("public")
    expect(page.locator(".replay-notice")).to_contain_text("status 503")
    expect(page.get_by_role("combobox", name="Viewpoint")).to_have_value("all")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".replay")).to_have_attribute("data-viewpoint", "public")
    at_frame(page, 6)
    assert "503" in console_errors.pop()


def test_axe_finds_nothing_serious_in_the_player(tab):
    record = play("kyoto-protocol", 2, bot="greedy", fault=(1, 10))
    watch(tab, record, "#turn=end", own=[0])
    assert axe_findings(tab) == []
    tab.set_viewport_size(PHONE)
    tab.emulate_media(color_scheme="dark")
    tab.get_by_role("button", name="Scores").click()
    assert axe_findings(tab, within=".replay-side, .replay-dock") == []


def test_the_browser_decodes_deltas_as_python_does(tab):
    watch(tab, RECORD)
    text = tab.evaluate(
        "text => JSON.stringify(Botyard.decoded(JSON.parse(text)))", json.dumps(encoded(many()))
    )
    assert text == json.dumps(many(), separators=(",", ":"))


def test_the_controls_stay_in_sight_in_windows_of_other_shapes(tab):
    watch(tab, RECORD, "#turn=30")
    for width, height in [(1920, 1080), (1366, 640), (1024, 768), (768, 1024), (844, 390), (320, 568)]:
        tab.set_viewport_size({"width": width, "height": height})
        expect(tab.locator(".replay-dock")).to_be_in_viewport(ratio=0.99)
        tab.wait_for_function("() => document.documentElement.scrollWidth <= innerWidth")
