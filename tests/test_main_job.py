"""The whole job, on the real stack and in a real browser."""

import re

from playwright.sync_api import expect

from tests.cast import GAME, PASSWORD
from tests.stack import Stack
from tests.wiring.sites import rested_data

# The house bots of the newcomer's game play as on any new site. Those of other games would only cost time.
WAKE_ONE_LADDER = f"""
from arena.ladders.configuration import HOUSE_MATCHES
from arena.ladders.models import Ladder
Ladder.objects.filter(game={GAME!r}).update(house_matches=HOUSE_MATCHES)
"""


def test_a_newcomer_signs_up_uploads_a_bot_sees_it_ranked_and_steps_through_a_replay(page, tmp_path):
    site = Stack(rested_data(tmp_path / "data"), "--workers=2")
    site.python(WAKE_ONE_LADDER)
    with site:
        page.goto(site.url)
        page.get_by_role("link", name="Submit a bot").click()
        page.get_by_role("main").get_by_role("link", name="Sign up").click()
        page.get_by_label("Username").fill("newcomer")
        page.get_by_label("Password", exact=True).fill(PASSWORD)
        page.get_by_label("Password again").fill(PASSWORD)
        page.get_by_role("button", name="Sign up").click()

        with page.expect_download() as starter:
            starters = page.get_by_role("listitem").filter(has_text="Python starter")
            starters.get_by_role("link", name="Kyoto Protocol").click()
        starter.value.save_as(tmp_path / "starter.zip")
        page.get_by_label("Game", exact=True).select_option("Kyoto Protocol")
        page.get_by_label("Bot's name").fill("first-try")
        page.get_by_label("File").set_input_files(tmp_path / "starter.zip")
        page.get_by_role("button", name="Upload").click()

        # Nothing reloads the page but the page itself.
        expect(page.get_by_text("It passed its validation match.")).to_be_visible()
        expect(page.get_by_text("Rated matches")).to_be_visible()
        page.get_by_role("link", name="Leaderboard").click()
        row = page.get_by_role("row").filter(has_text="first-try")
        expect(row).to_contain_text("yours")
        sigma, matches = (row.get_by_role("cell").nth(column).inner_text() for column in (4, 6))
        assert float(sigma) < 25 / 3
        assert int(matches) >= 1

        row.get_by_role("link", name="first-try").click()
        page.get_by_role("link", name="All its matches").click()
        page.get_by_label("Status").select_option("Finished")
        page.get_by_role("button", name="Filter").click()
        page.wait_for_url(re.compile("status=finished"))
        page.locator(".match-list a", has_text="ladder").first.click()

        replay = page.locator(".replay")
        expect(replay).to_have_attribute("data-frame", "0")
        expect(replay.locator(".seat", has_text="first-try")).to_contain_text("yours")
        tables = set()
        for frame in range(1, 6):
            page.keyboard.press("ArrowRight")
            expect(replay).to_have_attribute("data-frame", str(frame))
            tables.add(replay.locator(".board").inner_html())
        assert len(tables) == 5

        page.keyboard.press("End")
        score = page.locator("#details tr.own td.number").first.inner_text()
        expect(replay.locator(".seat", has_text="first-try").locator(".seat-score")).to_have_text(score)
        page.goto("about:blank")  # So that no page asks for a site that has stopped.
