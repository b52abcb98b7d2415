"""The pages in a real browser, under their content security policy."""

import re
from datetime import UTC, datetime

from playwright.sync_api import expect

from arena.ladders.entries import enter
from arena.ladders.models import Ladder, Rating
from arena.matches.models import Match
from tests.accessibility import axe_findings
from tests.cast import GAME, PASSWORD
from tests.ladders.league import entered, pass_deadline, play_until_rest
from tests.web.playing import HOSTILE, SECRET, contest, play, public_pages

WIDE, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 664}
SIDEWAYS = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


def log_in(page, site, name):
    page.goto(f"{site}/login/?next=/account/")
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url(f"{site}/account/")


def test_every_page_fits_a_phone_and_has_no_serious_finding(page, live_server, league, owner):
    play(4, faulted=[1])
    enter(contest(title="W" * 80, description=HOSTILE), league.mine.bot)
    owner.is_staff = True  # So that every control is on show.
    owner.save()
    log_in(page, live_server.url, "owner")
    page.emulate_media(reduced_motion="reduce")  # So that the home page's replay does not play throughout.
    for number, path in enumerate([*public_pages(league), "/ladders/cup/", "/new-ladder/", "/account/"]):
        page.goto(live_server.url + path)
        expect(page.locator(".replay:not([data-frame])")).to_have_count(0)
        page.set_viewport_size(PHONE)
        expect(page.locator(".replay:not(.narrow)")).to_have_count(0)
        assert page.evaluate(SIDEWAYS) == 0, path
        page.set_viewport_size(WIDE)
        # The pages share their parts, so taking the themes in turn covers both. tests/replay has the player.
        page.emulate_media(color_scheme="dark" if number % 2 else "light")
        assert axe_findings(page, {"exclude": [[".replay"]]}) == [], path


def test_a_queued_match_turns_into_a_replay_that_fits_and_shows_its_owner_the_log(page, live_server, league):
    match = Match.objects.filter(status="queued").earliest("pk")
    log_in(
        page,
        live_server.url,
        match.seats.filter(submission__owner__is_house=False)[0].submission.owner.username,
    )
    page.set_viewport_size(WIDE)
    page.goto(f"{live_server.url}/matches/{match.pk}/")
    expect(page.locator("#waiting")).to_contain_text("queued")
    play(1, logs=dict.fromkeys(range(4), f"[start] {SECRET} {HOSTILE}\n"))

    page.get_by_role("button", name="Debug").click()
    expect(page.locator(".author")).to_contain_text(f"{SECRET} {HOSTILE}")
    for size in (WIDE, PHONE):
        page.set_viewport_size(size)
        page.evaluate("scrollTo(0, 0)")
        expect(page.locator(".replay-controls")).to_be_in_viewport(ratio=1)


def test_the_leaderboard_refreshes_by_itself_and_the_theme_and_menu_work(page, live_server, league):
    page.clock.install()
    page.set_viewport_size(PHONE)
    page.goto(f"{live_server.url}/ladders/{GAME}/")
    Rating.objects.filter(submission=league.theirs).update(mu=90, sigma=1)
    page.clock.fast_forward(5000)
    expect(page.locator(".leaderboard tbody tr").first).to_contain_text("88.0")
    expect(page.locator(".leaderboard .own")).to_have_count(0)

    page.get_by_role("button", name="Switch between light and dark").press("Enter")
    page.get_by_role("button", name="Menu").press("Enter")
    page.get_by_role("link", name="Games").press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Games")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_a_refreshed_leaderboard_marks_the_readers_own_bot_and_no_other(page, live_server, league):
    log_in(page, live_server.url, "owner")
    page.clock.install()
    page.goto(f"{live_server.url}/ladders/{GAME}/")
    Rating.objects.filter(submission=league.theirs).update(mu=90, sigma=1)
    page.clock.fast_forward(5000)
    expect(page.locator(".leaderboard tbody tr").first).to_contain_text("88.0")
    for marked in (page.locator("tr.own"), page.locator("tr", has_text="yours")):
        expect(marked).to_have_attribute("id", f"bot-{league.mine.bot_id}")


def test_a_deadline_is_shown_and_edited_in_local_time(browser, live_server, house_bots, staff):
    deadline = contest(closes_at=datetime(2099, 7, 1, 15, tzinfo=UTC)).closes_at
    with browser.new_context(timezone_id="Asia/Tokyo", locale="en-GB") as context:
        page = context.new_page()
        log_in(page, live_server.url, "staff")
        page.goto(f"{live_server.url}/ladders/cup/settings/")
        expect(page.get_by_label("Deadline")).to_have_value("2099-07-02T00:00")
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_text("The deadline is")).to_contain_text(re.compile(r"2 Jul 2099, 0?0:00 GMT\+9"))
    assert Ladder.objects.get().closes_at == deadline


def test_staff_close_a_contest_by_mistake_and_reopen_it_from_a_phone(page, live_server, house_bots, staff):
    cup = contest(finals_matches=4)
    entered(cup, "mine")
    page.set_viewport_size(PHONE)
    log_in(page, live_server.url, "staff")
    page.goto(f"{live_server.url}/ladders/cup/")
    page.get_by_role("link", name="Close now").click()
    page.get_by_role("button", name="Close now").click()
    expect(page.get_by_text("Its finals follow")).to_be_visible()
    pass_deadline(cup), play_until_rest(), page.reload()
    page.get_by_role("link", name="Reopen").click()
    page.get_by_label("New deadline").fill("2099-07-01T22:00")
    page.get_by_label("Reason").fill(HOSTILE)
    page.get_by_role("button", name="Reopen the ladder").click()
    expect(page.locator("#moderation")).to_contain_text(HOSTILE)
    assert page.evaluate(SIDEWAYS) == 0
    page.get_by_role("link", name="The earlier standings").click()
    expect(page.get_by_role("link", name="mine")).to_be_visible()
    assert page.evaluate(SIDEWAYS) == 0


def test_the_admin_works_under_the_policy(page, live_server, owner):
    owner.is_staff = owner.is_superuser = True
    owner.save()
    log_in(page, live_server.url, "owner")
    page.goto(f"{live_server.url}/admin/accounts/user/{owner.pk}/change/")
    expect(page.locator("#id_groups_from")).to_be_attached()  # The admin's own script makes it.


def test_staff_withdraw_a_bot_from_its_page_without_giving_a_reason(page, live_server, league, staff):
    cup = contest()
    enter(cup, league.theirs.bot)
    log_in(page, live_server.url, "staff")
    page.set_viewport_size(PHONE)
    page.goto(f"{live_server.url}/bots/{league.theirs.bot_id}/")
    page.get_by_text("Moderate").last.click()
    assert page.evaluate(SIDEWAYS) == 0
    page.get_by_role("button", name="Withdraw").click()
    expect(page.get_by_text("theirs is withdrawn.")).to_be_visible()
    assert not cup.entries.filter(bot=league.theirs.bot).exists()


def test_a_file_over_the_limit_is_refused_before_it_is_sent(page, live_server, owner, tmp_path):
    log_in(page, live_server.url, "owner")
    page.goto(f"{live_server.url}/submit/")
    chooser, limit = page.locator("input[type=file]"), 24 * 2**20  # A download can be this large.
    for size, refused in ((limit + 1, True), (limit, False)):
        (file := tmp_path / f"{size}.zip").write_bytes(bytes(size))
        chooser.set_input_files(file)
        assert ("over 20 MiB" in chooser.evaluate("input => input.validationMessage")) == refused
