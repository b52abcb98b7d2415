"""Every route of the table again, on a private site."""

import re

import pytest
from django.contrib import admin
from django.urls import reverse

from arena.accounts import admission
from tests.access.sending import send, undone
from tests.access.table import API, PAGES, TABLE, USERS, Row
from tests.access.test_who_may import attempt, is_refusal

OPEN_TO_VISITORS = {
    "/healthz",
    "/signup/",
    "/signup/?code=1",
    "/login/",
    "/admin/login/",
    "/logout/",
    "/reset/",
    "/reset/{uid}/{reset_token}/",
}
NOWHERE = [
    "/nothing/",
    "/ladders/nothing/",
    "/owners/nobody/",
    "/matches/999999/",
    "/ladders",
    "/static/nothing",
]
NOWHERE += ["/api/v1/nothing", "/api/v1/matches/999999", "/login/../ladders/", "/healthz/", "/admin/nothing/"]


@pytest.fixture
def private(world):
    with undone():
        admission.set_private(True)
        yield world


def assert_turned_away(world, row, **credentials):
    answer = send(**world.request(row, "visitor"), **credentials)
    if row.takes_token and row.path != "/api/v1/docs":
        assert answer.status == 401, row
        assert re.fullmatch(rb'{"detail": "This site is private[^"]*"}', answer.body), row
    else:
        assert (answer.status, answer.location.partition("=")[0], answer.body) == (
            302,
            "/login/?next",
            b"",
        ), row
    assert answer.writes == [], row


def test_a_visitor_gets_only_the_ways_in_and_cannot_tell_what_exists(private):
    lists = [
        reverse(f"admin:{m._meta.app_label}_{m._meta.model_name}_changelist") for m in admin.site._registry
    ]
    for row in TABLE + [Row((), "GET", path, {}) for path in NOWHERE + lists]:
        if row.path in OPEN_TO_VISITORS:
            answer = attempt(private, row, "visitor")
            assert (answer.failure, is_refusal(answer)) == (None, False), row
        else:
            for method in (row.method, "HEAD", "OPTIONS"):
                assert_turned_away(private, row._replace(method=method))


def test_a_made_up_session_or_token_opens_nothing_and_a_token_opens_no_page(private):
    for row in TABLE:
        if row.path not in OPEN_TO_VISITORS:
            assert_turned_away(private, row, session="a" * 32)
            token = "botyard_wrong" if row.takes_token else private.tokens["staff"]
            assert_turned_away(private, row, HTTP_AUTHORIZATION=f"Bearer {token}")


def test_the_pages_that_a_visitor_gets_link_only_to_each_other(private):
    for path in ("/login/", "/signup/", "/reset/"):
        links = set(re.findall(r'<a [^>]*href="(/[^"?]*)', send(method="GET", path=path).body.decode()))
        assert {"/login/", "/signup/"} <= links <= OPEN_TO_VISITORS | {"/"}


def test_a_user_may_do_all_that_a_visitor_could_on_a_public_site(private):
    for row in TABLE:
        if "visitor" in row.who:
            answer = attempt(private, row, "rival")
            assert (answer.failure, is_refusal(answer)) == (None, False), row


def test_a_session_opens_the_api_s_reference_and_downloads_but_nothing_that_needs_a_token(private):
    for row in API:
        with undone():
            answer = send(**private.request(row, "visitor"), **private.credentials(PAGES[0], USERS[-1]))
        assert is_refusal(answer) == ("visitor" not in row.who), row
