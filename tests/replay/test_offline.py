import re

import pytest
from playwright.sync_api import expect

from arena.replay import offline_page, script, stylesheet
from engines import GAMES
from tests.replay.records import play
from tests.replay.site import at_frame

MARKUP = "</title></script><b id=\"made\">{0} & 'x'</b><!--"


def opened(page, tmp_path, record, fragment=""):
    file = tmp_path / "match.html"
    file.write_text(offline_page(record), encoding="utf-8")
    page.context.set_offline(True)
    page.goto(file.as_uri() + fragment)


def test_the_file_has_every_viewpoint_and_every_seats_log_with_no_network(page, tmp_path):
    record, requests = play("kyoto-protocol", 2), []
    page.on("request", lambda request: requests.append(request.url))
    opened(page, tmp_path, record, "#turn=4")
    page.get_by_role("button", name="Debug").click()
    for turn in (4, 5):
        at_frame(page, turn + 1)
        move = record["moves"][turn]
        expect(page.locator(".log")).to_have_text(f"seat {move['seat']} likes {move['move']}")
        page.keyboard.press("ArrowRight")
    for viewpoint in ("public", "0", "1"):
        page.get_by_role("combobox", name="Viewpoint").select_option(viewpoint)
        expect(page.locator(".replay")).to_have_attribute("data-viewpoint", viewpoint)
    expect(page.locator(".replay")).to_have_css("display", "grid")
    assert len(requests) == 1


def test_names_and_logs_stay_text(page, tmp_path):
    record = play("kyoto-protocol", 2)
    record["seats"][0] |= {"bot": MARKUP, "log": f"[turn 0] {MARKUP}\n"}
    opened(page, tmp_path, record, "#turn=0")
    page.get_by_role("button", name="Debug").click()
    expect(page.locator(".log")).to_have_text(MARKUP)
    expect(page.locator(".replay-caption")).to_contain_text(MARKUP)
    expect(page.locator(".seat-name").first).to_have_text(MARKUP)
    assert MARKUP in page.title()
    assert page.locator("#made").count() == 0


def test_two_owners_and_two_versions_are_told_apart_on_the_board_and_in_debug(page, tmp_path):
    record = play("kyoto-protocol", 3)
    for seat, owner, submission in zip(record["seats"], ("ann", "ann", "bob"), (12, 31, 5), strict=True):
        seat |= {"bot": "ada", "owner": owner, "submission": submission}
    opened(page, tmp_path, record, "#turn=1")
    expect(page.locator(".seat-name")).to_have_text(["ann/ada #12", "ann/ada #31", "bob/ada"])
    expect(page.locator(".replay-caption")).to_contain_text("ann/ada #31")
    page.get_by_role("button", name="Debug").click()
    expect(page.locator(".which")).to_contain_text("ann/ada #31")
    for menu in ("Seat to debug", "Viewpoint"):
        expect(page.get_by_role("combobox", name=menu)).to_contain_text("2: bob/ada")


def test_the_policy_refuses_a_script_that_is_not_the_viewers(page, tmp_path, console_errors):
    opened(page, tmp_path, play("kyoto-protocol", 2))
    with page.expect_console_message():
        page.evaluate(
            "document.body.appendChild(document.createElement('script')).append('window.ran = true')"
        )
    assert page.evaluate("window.ran") is None
    assert "Content Security Policy" in console_errors.pop()


@pytest.mark.parametrize("slug", GAMES)
def test_no_board_writes_markup_or_would_end_its_own_element_in_the_file(slug):
    source = script(slug) + stylesheet(slug)
    assert re.findall(r"(?i)</script|</style|<!--|innerHTML|outerHTML|insertAdjacentHTML", source) == []
