"""What holds for all pages alike."""

import re

from django.db import connection
from django.template.loader import render_to_string
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils.html import escape

from arena.accounts.models import User
from arena.ladders.entries import enter
from arena.ladders.moderation import disqualify, void
from arena.matches.models import Match
from arena.web.urls import urlpatterns
from botyard.project.middleware.content_security import POLICY
from tests.cast import GAME, ready
from tests.web.playing import HOSTILE, SECRET, STAFF_PAGES, contest, play, public_pages

JUNK = ["\0", "9" * 40, "-1", "1e999", "\N{SUPERSCRIPT TWO}", HOSTILE, "x" * 5000]
PARAMETERS = (
    "game ladder owner bot outcome status submission before page q sort name next reason ruling matches"
)


def test_users_words_stay_text_and_nothing_is_inline(client, league, staff):
    cup = contest(title=HOSTILE, description=HOSTILE)
    disqualify(enter(cup, league.mine.bot), HOSTILE)
    void(Match.objects.filter(pk=league.match.pk), HOSTILE)
    client.force_login(staff)
    shown = 0
    for path in [*public_pages(league), *STAFF_PAGES, "/account/", "/ladders/cup/", "/ladders/cup/settings/"]:
        response = client.get(path)
        assert (response.status_code, response["Content-Security-Policy"]) == (200, POLICY), path
        assert "<img src=x" not in response.text, path
        assert not re.search(r"<style|<\w+[^<>]* style=|<script>", response.text), path
        shown += escape(HOSTILE) in response.text
    assert shown >= 10


def test_no_page_shows_a_log_to_a_visitor_or_a_rival(client, league, rival):
    for _ in ("visitor", "rival"):
        for path in public_pages(league):
            response = client.get(path)
            assert (response.status_code, SECRET in response.text) == (200, False), path
        client.force_login(rival)


def test_a_page_makes_as_many_queries_on_a_larger_site_and_counts_no_matches(client, league, owner):
    def queries():
        client.force_login(owner)  # A session's first page costs more than its later ones.
        counts = {}
        for path in public_pages(league):
            with CaptureQueriesContext(connection) as made:
                client.get(path)
            assert not [query for query in made if re.search(r'COUNT\(.*FROM "matches_', query["sql"])], path
            counts[path] = len(made)
        return counts

    contest()
    play(4)
    before = queries()
    for number in range(3):
        ready(User.objects.create_user(f"user{number}"), "another")
        enter(contest(f"cup{number}", opens_at="2999-01-01T00:00Z", closes_at=None), league.mine.bot)
        ready(owner, f"mine{number}")
    play(16)
    assert queries() == before
    assert max(before.values()) <= 14


def test_junk_in_any_parameter_is_never_a_server_error(client, league, staff):
    client.force_login(staff)
    reads = ["/ladders/", "/submit/", "/owners/owner/", "/signup/", "/login/"]
    writes = [
        *STAFF_PAGES,
        *("/submit/", "/account/", "/login/", f"/ladders/{GAME}/enter/", f"/ladders/{GAME}/withdraw/"),
        f"/matches/{league.match.pk}/ruling/",
        f"/entries/{league.mine.bot.entries.get().pk}/ruling/",
    ]
    for junk in JUNK:
        everything = dict.fromkeys(PARAMETERS.split(), junk)
        assert client.get("/matches/", everything).status_code == 400
        assert client.get(f"/ladders/{GAME}/", everything).status_code == 400
        for path in reads:
            assert client.get(path, everything).status_code < 500, (path, junk)
        for path in writes:
            assert client.post(path, everything).status_code < 500, (path, junk)
        for name in ("owner", "bot", "submission", "before"):
            assert client.get("/matches/", {name: junk}).status_code < 500, (name, junk)
        assert client.get(f"/ladders/{GAME}/", {"q": junk}).status_code < 500, junk


def test_junk_in_any_part_of_an_address_is_not_found(client, staff):
    client.force_login(staff)
    routes = [str(url.pattern) for url in urlpatterns if "<" in str(url.pattern)]
    assert len(routes) > 20
    for route in routes:
        for junk in ("%00", "9" * 18, "9" * 40, "%ff"):
            path = "/" + re.sub("<[^>]+>", junk, route)
            response = client.get(path)
            if response.status_code == 405:
                response = client.post(path)
            assert response.status_code == 404, path


def test_each_error_page_says_what_to_do(client, db):
    assert "find what you want" in client.get("/nowhere/").text
    assert "reload the page" in Client(enforce_csrf_checks=True).post("/login/").text
    assert "check it and try again" in client.get("/", HTTP_HOST="elsewhere.example").text
    assert "Try again in a minute" in render_to_string("500.html")  # Django gives it no request.


def test_a_site_with_nothing_in_it_says_so(client, owner):
    for path, words in {
        "/": "No match to show yet",
        "/ladders/": "No ladders yet",
        "/matches/": "No matches yet",
        "/matches/?bot=absent": "No match fits",
        "/owners/OWNER/": "No bots yet",
    }.items():
        assert words in client.get(path).text
