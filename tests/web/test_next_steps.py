"""Pages give what the reader needs next, on a phone and over plain HTTP too."""

import re

from playwright.sync_api import expect

from arena.accounts.models import Invitation
from engines import GAMES
from tests.cast import GAME
from tests.web.playing import play
from tests.web.test_browser import PHONE, SIDEWAYS, log_in


def starters_on(page):
    return re.findall(r"/games/([\w-]+)/starters/", page.text)


def test_submit_picks_no_game_unasked(client, db):
    for query in ({}, {"game": "no-such-game"}):
        page = client.get("/submit/", query)
        assert starters_on(page) == list(GAMES)
        assert "botyard new GAME my-bot" in page.text
    page = client.get("/submit/", {"game": GAME})
    assert starters_on(page) == [GAME]
    assert f"botyard new {GAME} my-bot" in page.text


def test_the_account_page_says_how_to_submit_with_a_token(client, owner):
    client.force_login(owner)
    page = client.get("/account/").text
    assert "BOTYARD_SITE=http://testserver\n" in page
    assert "botyard submit" in page


def test_a_search_leaves_a_bar_as_it_was(client, league):
    play(4)
    whole, found = (
        re.findall(r'<svg class="skill-bar".*?</svg>', client.get(f"/ladders/{GAME}/", query).text)
        for query in ({}, {"q": league.mine.bot.name})
    )
    assert len(found) == 1 < len(whole)
    assert found[0] in whole


def test_a_phone_shows_wins_and_faults_and_copies_a_link_without_https(page, live_server, league, staff):
    play(4, faulted=[1])
    page.set_viewport_size(PHONE)
    page.goto(f"{live_server.url}/ladders/{GAME}/")
    row = page.locator(f"#bot-{league.mine.bot_id}")
    expect(row.get_by_text(re.compile(r"% wins.*% faults"))).to_be_visible()

    invitation = Invitation.objects.create(name="Class", places=30)
    page.add_init_script("delete Navigator.prototype.clipboard")  # As on a site without HTTPS.
    log_in(page, live_server.url, staff.username)
    page.goto(f"{live_server.url}/people/")
    assert page.evaluate(SIDEWAYS) == 0
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    (box := page.get_by_label("Username or invitation")).press("Control+V")
    expect(box).to_have_value(f"{live_server.url}/signup/?code={invitation.written}")
