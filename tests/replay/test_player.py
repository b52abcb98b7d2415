"""The shared player, as a visitor uses it."""

import re

import pytest
from playwright.sync_api import expect

from engines import GAMES
from tests.accessibility import axe_findings
from tests.replay.records import play, played, views
from tests.replay.site import ADDRESS, PHONE, at_frame, watch

RECORD = played("kyoto-protocol", 2)
LAST = len(RECORD["moves"])


@pytest.fixture
def phone(browser):
    context = browser.new_context(has_touch=True, is_mobile=True)
    yield context.new_page()
    context.close()


def stop_time(page):
    page.clock.install(time=0)
    page.clock.pause_at(3600)


def test_a_replay_opens_with_the_aim_and_the_keyboard_moves_through_it(page):
    watch(page, RECORD)
    expect(page.locator(".replay-caption")).to_contain_text(GAMES["kyoto-protocol"].aim)
    expect(page.get_by_role("button", name="Debug")).to_have_count(0)
    closing = next(frame for frame, view in enumerate(views(RECORD)) if view["turns_left"])
    steps = [
        ("ArrowLeft", 0),
        ("ArrowRight", 1),
        ("End", LAST),
        ("ArrowRight", LAST),
        ("ArrowLeft", LAST - 1),
    ]
    for key, frame in [*steps, ("Home", 0), ("PageDown", closing), ("PageUp", 0)]:
        page.keyboard.press(key)
        at_frame(page, frame)


def test_space_plays_at_the_chosen_speed_pauses_and_stops_at_the_end(page):
    stop_time(page)
    watch(page, RECORD)
    page.keyboard.press("Space")
    page.clock.run_for(2500)
    at_frame(page, 3)
    page.get_by_role("button", name="Step back").click()
    page.clock.run_for(5000)
    at_frame(page, 2)
    page.keyboard.press("Space")  # plays, though the button just clicked still has the focus
    page.get_by_label("Speed").select_option("4×")  # noqa: RUF001
    page.clock.run_for(1150)
    at_frame(page, 7)
    page.clock.run_for(60_000)
    at_frame(page, LAST)
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()


def test_the_url_holds_the_turn_and_the_viewpoint(page):
    watch(page, RECORD, "#turn=9&view=1")
    at_frame(page, 10)
    expect(page.locator('.seat[data-seat="0"] .hand')).to_have_attribute("data-tip", re.compile("hidden"))
    page.keyboard.press("ArrowRight")
    page.get_by_role("combobox", name="Viewpoint").select_option("public")
    expect(page).to_have_url(f"{ADDRESS}#turn=10&view=public")
    for fragment, frame in [("turn=end", LAST), ("turn=-4&view=constructor", 0), ("turn=99999&view=8", LAST)]:
        page.goto(f"{ADDRESS}#{fragment}")
        at_frame(page, frame)
        expect(page.locator(".replay")).to_have_attribute("data-viewpoint", "all")


def test_the_move_list_the_scrubber_and_the_chart_go_to_a_move(page):
    watch(page, RECORD)
    page.get_by_role("button", name="Round 1 ends").click()
    at_frame(page, next(frame for frame, view in enumerate(views(RECORD)) if view["round"] == 2))
    page.get_by_role("slider").fill("40")
    expect(page.locator(".move[aria-current] .turn")).to_have_text("39")
    expect(page.locator(".move[aria-current]")).to_be_in_viewport()
    page.locator(".chart").click(position={"x": 2, "y": 40})
    at_frame(page, 0)


def test_only_what_the_move_changed_is_highlighted(page):
    turn, move = next(
        (at, move) for at, move in enumerate(RECORD["moves"]) if move["move"].startswith("play")
    )
    watch(page, RECORD, f"#turn={turn}")
    paths = page.locator(".changed[data-path]").evaluate_all("nodes => nodes.map(node => node.dataset.path)")
    fields = ["production", f"up.{move['move'].split()[-1]}", "hand_size"]
    assert paths == [f"players.{move['seat']}.{field}" for field in fields]
    expect(page.locator(".seat.acting")).to_have_attribute("data-seat", str(move["seat"]))


def test_the_end_shows_the_score_by_source_the_visitors_bot_and_links(page):
    watch(page, RECORD, "#turn=end", own=[1], links=["/bots/1/", None])
    first, second = sorted(RECORD["seats"], key=lambda seat: seat["rank"])
    expect(page.locator(".replay-caption")).to_contain_text(f"{first['bot']} wins")
    sheet = page.locator(".move-list .score-sheet")
    expect(sheet.locator("tfoot")).to_be_in_viewport()
    rows = sheet.locator("tbody tr, tfoot tr").evaluate_all(
        "rows => rows.map(row => [...row.cells].slice(1).map(cell => +cell.textContent.replace('\\u2212', '-')))"
    )
    assert list(map(sum, zip(*rows[:-1], strict=True))) == rows[-1] == [first["score"], second["score"]]
    expect(sheet.get_by_role("link")).to_have_attribute("href", "/bots/1/")
    expect(page.locator(".seat", has_text="yours")).to_have_attribute("data-seat", "1")


def test_a_card_explains_itself_on_hover_and_by_keyboard(page):
    watch(page, RECORD)
    tip = page.locator(".replay-tip")
    page.locator(".offer .card").first.hover()
    expect(tip).to_contain_text("which the seat to move may take")
    page.keyboard.press("Escape")
    expect(tip).to_be_empty()
    for key in ("Tab", "ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
    expect(tip).to_have_text("Round 2's deck: 18 cards left.")


def test_a_phone_pins_the_controls_and_has_seats_and_tips_a_tap_away(phone):
    watch(phone, played("kyoto-protocol", 7), "#turn=2", size=PHONE)
    expect(phone.locator(".seat:visible")).to_have_attribute("data-seat", "2")
    phone.get_by_role("button", name="random-g (seat 6)").first.tap()
    expect(phone.locator(".seat:visible")).to_have_attribute("data-seat", "6")
    phone.locator(".fine").last.tap()
    expect(phone.locator(".replay-tip")).to_contain_text("most uranium")
    expect(phone.locator(".replay-tip")).to_be_in_viewport(ratio=1)
    phone.get_by_role("button", name="Step forward").tap()
    expect(phone.locator(".seat:visible")).to_have_attribute("data-seat", "3")
    for top in (0, 200, 9999):
        phone.evaluate("top => scrollTo(0, top)", top)
        expect(phone.locator(".replay-dock")).to_be_in_viewport(ratio=0.99)


def test_the_compact_player_loops_and_leaves_the_url_and_keyboard_alone(page):
    stop_time(page)
    watch(page, RECORD, "#turn=20", compact=True)
    page.keyboard.press("End")
    at_frame(page, 0)
    page.clock.run_for(6500)
    at_frame(page, 2)
    page.get_by_role("slider").fill(str(LAST - 2))
    page.get_by_role("button", name="Play", exact=True).click()
    page.clock.run_for(8000)
    at_frame(page, 0)
    assert page.url == f"{ADDRESS}#turn=20"


def test_the_compact_player_keeps_still_for_those_who_want_less_motion(page):
    page.emulate_media(reduced_motion="reduce")
    watch(page, RECORD, compact=True)
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()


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


def test_axe_finds_nothing_serious_in_the_player(page):
    record = play("kyoto-protocol", 2, fault=(1, 10))
    watch(page, record, "#turn=end", own=[0])
    assert axe_findings(page) == []
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    page.get_by_role("button", name="Scores").click()
    assert axe_findings(page) == []
