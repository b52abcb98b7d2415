"""Scrolling, links and errors leave the turn, the viewpoint and the chosen seat as they were."""

import re

from playwright.sync_api import expect

from tests.replay.records import played
from tests.replay.site import PHONE, SHORT, at_frame, visit, watch

RECORD = played("kyoto-protocol", 7, bot="greedy")
LAST = len(RECORD["moves"])
ABOUT = {"text": "About match 1", "href": "#details"}
ADD_DETAILS = """() => {
  const details = Object.assign(document.createElement("div"), { id: "details", textContent: "Details" });
  details.style.height = "2000px";
  document.querySelector("main").append(details);
}"""


def swipe(page, selector, across, down):
    """A real touch that starts in the middle of the element, so that the browser may scroll."""
    box = page.locator(selector).bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    session = page.context.new_cdp_session(page)
    for step in range(7):
        touch = {"x": x + across * step / 6, "y": y + down * step / 6}
        session.send(
            "Input.dispatchTouchEvent",
            {"type": "touchMove" if step else "touchStart", "touchPoints": [touch]},
        )
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_on_a_phone_the_end_opens_on_the_winner(phone):
    watch(phone, RECORD, "#turn=end", size=PHONE)
    winner = next(seat for seat, entry in enumerate(RECORD["seats"]) if entry["rank"] == 1)
    expect(phone.locator(".seat:visible")).to_have_attribute("data-seat", str(winner))
    phone.evaluate("scrollTo(0, 9999)")
    first = phone.locator(".move-list .ranking li").first
    expect(first).to_be_in_viewport(ratio=1)
    heading = phone.get_by_role("heading", name="Final score").bounding_box()
    assert first.bounding_box()["y"] >= heading["y"] + heading["height"]


def test_a_scroll_that_starts_on_the_chart_or_the_scrubber_keeps_the_turn_but_a_tap_or_a_drag_seeks(phone):
    watch(phone, RECORD, "#turn=20", size=PHONE)
    phone.evaluate("scrollTo(0, 300)")
    phone.locator(".chart").tap(position={"x": 2, "y": 40})
    at_frame(phone, 0)
    swipe(phone, ".chart", 175, 3)
    at_frame(phone, LAST)
    phone.get_by_role("slider").fill("21")
    before = phone.evaluate("scrollY")
    swipe(phone, ".chart", 8, 100)
    phone.wait_for_function("before => scrollY < before", arg=before)
    swipe(phone, ".scrubber", 4, -100)
    at_frame(phone, 21)
    expect(phone.get_by_role("slider")).to_have_value("21")
    swipe(phone, ".scrubber", 190, 3)
    at_frame(phone, LAST)
    phone.get_by_role("slider").tap(position={"x": 2, "y": 22})
    at_frame(phone, 0)


def test_on_a_phone_a_seats_view_opens_on_that_seat_and_stays_there(phone):
    watch(phone, RECORD, "#turn=20&view=2", size=PHONE)
    assert 2 not in (RECORD["moves"][20]["seat"], RECORD["moves"][21]["seat"])
    shown = phone.locator(".seat:visible")
    expect(shown).to_have_attribute("data-seat", "2")
    phone.get_by_role("button", name="Step forward").tap()
    at_frame(phone, 22)
    expect(shown).to_have_attribute("data-seat", "2")
    phone.get_by_role("combobox", name="Viewpoint").select_option("4")
    expect(shown).to_have_attribute("data-seat", "4")


def test_a_link_to_a_part_of_the_page_keeps_the_address_and_gives_the_page_its_keys(tab):
    watch(tab, RECORD, "#turn=20&view=2", about=ABOUT)
    tab.evaluate(ADD_DETAILS)
    tab.get_by_role("link", name="About match 1").click()
    expect(tab.locator("#details")).to_be_focused()
    assert tab.url.endswith("#turn=20&view=2")
    assert tab.evaluate("scrollY") > 700
    tab.keyboard.press("Home")
    tab.wait_for_function("() => scrollY === 0")
    at_frame(tab, 21)
    tab.keyboard.press("Home")
    at_frame(tab, 0)


def test_no_key_moves_a_replay_that_is_out_of_sight_even_if_its_slider_had_the_focus(tab):
    watch(tab, RECORD, "#turn=20")
    tab.evaluate(ADD_DETAILS)
    tab.get_by_role("slider").focus()
    tab.evaluate("scrollTo(0, 1200)")
    expect(tab.get_by_role("slider")).not_to_be_focused()
    # Without this the page would scroll, and bring the replay back into sight.
    tab.evaluate("addEventListener('keydown', (event) => event.preventDefault())")
    for key in ("Home", "PageUp", "End", "PageDown", "Space", "ArrowRight"):
        tab.keyboard.press(key)
        at_frame(tab, 21)


def test_back_from_the_rules_returns_to_the_turn_that_was_just_reached(tab):
    watch(tab, RECORD, "#turn=20&view=public", rules="rules-page")
    tab.route("**/rules-page", lambda route: route.fulfill(body="The rules"), times=1)
    tab.evaluate(
        "() => ['.forward', '.side-links a'].forEach((selector) => document.querySelector(selector).click())"
    )
    expect(tab).to_have_url(re.compile("/rules-page$"))
    tab.go_back()
    at_frame(tab, 22)
    assert tab.url.endswith("#turn=21&view=public")


def test_a_load_error_can_be_dismissed(page, console_errors):
    page.route("**/frames/public", lambda route: route.fulfill(status=503))
    watch(page, RECORD, "#turn=5")
    notice = page.locator(".replay-notice")
    for dismiss in (page.get_by_role("button", name="Dismiss").click, lambda: page.keyboard.press("Escape")):
        page.evaluate("location.hash = 'turn=9&view=public'")
        expect(notice).to_contain_text("status 503")
        expect(notice).to_be_visible()
        dismiss()
        expect(notice).to_be_hidden()
        expect(page).to_have_url(re.compile("#turn=5$"))

    visit(page, RECORD, "#view=public")
    page.get_by_role("button", name="Dismiss").click()
    expect(page.locator(".replay")).to_be_hidden()
    assert all("503" in error for error in console_errors)
    console_errors.clear()


def test_a_short_or_small_window_keeps_the_boards_labels_at_nine_pixels_or_more(tab):
    watch(tab, RECORD, "#turn=20", size=SHORT)
    for part in (".board", ".replay-dock", ".move[aria-current]"):
        expect(tab.locator(part)).to_be_in_viewport(ratio=0.99)
    assert tab.evaluate("document.documentElement.scrollHeight") <= SHORT["height"]
    sizes = [
        (1366, 640),
        (1280, 560),
        (1224, 735),
        (1224, 736),
        (1200, 640),
        (1186, 800),
        (1100, 800),
        (900, 500),
    ]
    for width, height in sizes:
        tab.set_viewport_size({"width": width, "height": height})
        tab.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        assert tab.locator(".board").bounding_box()["height"] / 640 * 10 > 8.99, (width, height)
        expect(tab.locator(".replay-dock")).to_be_in_viewport(ratio=0.99)
