"""Tournaments in a real browser, and one of them on the real stack."""

import csv
import json

import pytest
from playwright.sync_api import expect

from arena.ladders.configuration import install_default_ladders
from tests.accessibility import axe_findings
from tests.cast import GAME, PASSWORD, ready
from tests.runner.scripted import source
from tests.stack import Stack, wait_for
from tests.tournaments.event import field, hold, play, play_out
from tests.web.test_browser import PHONE, SIDEWAYS, WIDE, log_in
from tests.wiring.sites import rested_data

BOTS = {
    "first": source(),
    "middle": source(turn='move = message["legal"][len(message["legal"]) // 2]'),
    "last": source(turn='move = message["legal"][-1]'),
    "crasher": source(start='if message["players"] == 2: sys.exit(1)'),  # It passes validation, at four.
}
# The ladders are held shut, since their house bots would take most of the test's time.
PREPARE = f"""
import io
from arena.accounts.models import User
from arena.ladders.models import Ladder
from arena.matches.models import Match
from arena.matches.queue import cancel
from arena.submissions.uploads import submit

Ladder.objects.update(opens_at="2999-01-01T00:00Z")
cancel(Match.objects.all())
User.objects.create_user("teacher", password={PASSWORD!r}, is_staff=True)
for name, text in {BOTS!r}.items():
    submit(User.objects.create(username="of-" + name), {GAME!r}, name, "main.py", io.BytesIO(text.encode()))
"""


def test_a_teacher_runs_a_swiss_from_the_form_to_a_winner_on_real_workers(page, tmp_path):
    with Stack(rested_data(tmp_path / "data"), "--workers=2") as site:
        site.python(PREPARE)
        page.goto(f"{site.url}/login/?next=/account/")
        page.get_by_label("Username").fill("teacher")
        page.get_by_label("Password").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.wait_for_url(f"{site.url}/account/")
        wait_for(lambda: not json.loads(site.get("/api/v1/submissions?status=pending")[1])["items"])

        page.get_by_role("link", name="Tournaments").first.click()
        page.get_by_role("link", name="New tournament").click()
        page.get_by_role("main").get_by_role("link", name="Kyoto Protocol").click()
        page.get_by_label("Name", exact=True).fill("Class cup")
        page.get_by_label("Table size").select_option("2")
        page.get_by_label("Deals at a table").fill("1")
        page.get_by_role("spinbutton", name="Rounds").fill("2")
        page.get_by_role("button", name="Choose all but house bots").click()
        expect(page.locator("#estimate")).to_contain_text("Matches8")
        page.get_by_role("button", name="Create the tournament").click()

        # Nothing reloads the page but the page itself.
        expect(page.get_by_role("heading", name="Final standings")).to_be_visible()
        with page.expect_download() as download:
            page.get_by_role("link", name="Download as CSV").click()
        rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
        assert [(row["matches"], row["faults"]) for row in rows if row["bot"] == "crasher"] == [("4", "4")]
        assert [(row["matches"], row["faults"]) for row in rows].count(("4", "0")) == 3
        assert sum(float(row["points"]) for row in rows) == 8
        expect(page.locator(".tournament-winner .bot-name")).to_have_text(rows[0]["bot"])

        page.get_by_role("link", name="Round 2, table 1: replays").click()
        page.locator(".match-list a").first.click()
        expect(page.locator(".replay")).to_have_attribute("data-frame", "0")
        expect(page.get_by_role("link", name="Class cup")).to_be_visible()
        page.goto("about:blank")  # So that no page asks for a site that has stopped.


@pytest.mark.usefixtures("house_bots")
def test_every_page_fits_a_phone_and_has_no_serious_finding(page, live_server, staff):
    install_default_ladders()
    submissions = [*field(5), ready(staff, "W" * 40)]
    play_out(ended := hold(submissions, "swiss", 3, rounds=1, name="W" * 80))
    running = hold(submissions, "knockout").get_absolute_url()
    play(3)
    coming = hold(submissions, "round-robin", entry="open").get_absolute_url()

    log_in(page, live_server.url, "staff")
    paths = [ended.get_absolute_url(), running, f"{running}rounds/1/tables/2/", coming, f"{coming}manage/"]
    for number, path in enumerate([*paths, "/tournaments/", f"/tournaments/new/{GAME}/"]):
        assert page.goto(live_server.url + path).ok
        page.set_viewport_size(PHONE)
        page.wait_for_function(f"() => {SIDEWAYS} === 0")
        page.set_viewport_size(WIDE)
        page.emulate_media(color_scheme="dark" if number % 2 else "light")
        assert axe_findings(page) == [], path
    page.goto("about:blank")
