from django.utils.html import escape
from playwright.sync_api import expect

from arena.trials.models import Challenge
from tests.accessibility import axe_findings
from tests.cast import finish_next, ready
from tests.web.playing import HOSTILE
from tests.web.test_browser import PHONE, SIDEWAYS, log_in


def test_a_rival_is_challenged_from_its_page_and_the_results_arrive(
    page, live_server, house_bots, owner, rival
):
    mine, theirs = ready(owner, "mine"), ready(rival, HOSTILE)
    page.set_viewport_size(PHONE)
    log_in(page, live_server.url, "owner")
    page.goto(f"{live_server.url}/bots/{theirs.bot_id}/")
    page.get_by_role("link", name="Challenge it").click()
    expect(page.get_by_label("Opponent 1")).to_have_value(str(theirs.pk))
    assert (page.evaluate(SIDEWAYS), axe_findings(page)) == (0, [])
    page.get_by_label("Opponent 2").select_option("random")
    page.get_by_label("Opponent 3").select_option("Nobody")
    page.get_by_label("Deals").fill("1")
    page.get_by_role("button", name="Start the challenge").click()
    expect(page.get_by_role("status")).to_contain_text("0 of 3 played. Match ")

    wins = sum(finish_next().seats.get(submission=mine).rank == 1 for _ in range(3))
    expect(page.locator("#progress:not([data-refresh]) tr.own td").first).to_have_text(f"{wins / 3:.0%}")
    expect(page.locator("tbody .bot-name", has_text=HOSTILE)).to_have_count(1)
    expect(page.locator(".match-list li")).to_have_count(3)
    assert (page.evaluate(SIDEWAYS), axe_findings(page)) == (0, [])


def test_the_form_leads_a_visitor_to_log_in_and_a_newcomer_to_submit(client, owner, rival):
    address = f"/bots/{ready(rival).bot_id}/challenge/"
    assert client.get(address).url.startswith("/login/")
    client.force_login(owner)
    assert "You need a bot first" in client.post(address, {"submission": 1, "deals": 1}).text


def test_a_refusal_names_its_cause_and_keeps_the_choices(client, owner, rival, settings):
    settings.BOTYARD_CHALLENGES_PER_DAY = 1
    mine, theirs = ready(owner, HOSTILE), ready(rival)
    address, chosen = f"/bots/{theirs.bot_id}/challenge/", {"submission": mine.pk, "deals": 1}
    client.force_login(owner)
    assert "1 to 6 opponents, not 0" in client.post(address, chosen).text
    assert "Enter a whole number" in client.post(address, chosen | {"opponent_1": "\0"}).text

    chosen["opponent_6"] = theirs.pk
    assert client.post(address, chosen).url == f"/challenges/{Challenge.objects.get().pk}/"
    refused = client.post(address, chosen).text
    assert "quota of 1 challenge a day" in refused
    assert f'<option value="{theirs.pk}" selected>' in refused
    assert (HOSTILE in refused, escape(HOSTILE) in refused) == (False, True)
