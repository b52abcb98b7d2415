"""Turning a site private, its caches, and its ways in. tests/access walks every route."""

import pytest
from django.test import Client

from arena.accounts import admission, resets, teams, users
from arena.accounts.models import Admission, Invitation
from arena.ladders.configuration import create_ladder
from arena.submissions.house import install_house_bots
from tests.accounts.visits import log_in, sign_up
from tests.cast import GAME, PASSWORD, ready
from tests.teams.people import browser_of, script_of
from tests.web.playing import play


def patch(client, **changes):
    return client.patch("/api/v1/site", changes, content_type="application/json")


@pytest.fixture
def watched(transactional_db, owner):
    """The addresses of answers that are cached. Copies are kept only outside a transaction."""
    install_house_bots([GAME])
    create_ladder(GAME, GAME, "Kyoto Protocol")
    ready(owner)
    match = play(1)[0].pk
    pages = ["/", f"/ladders/{GAME}/", f"/matches/{match}/", f"/matches/{match}/frames/public.json"]
    return [*pages, f"/api/v1/ladders/{GAME}", f"/api/v1/matches/{match}"]


def test_no_cache_serves_a_visitor_once_the_site_is_private_and_repeat_views_make_one_query(
    watched, owner, django_assert_num_queries
):
    visitor, browser, script = Client(), browser_of(owner), script_of(owner)
    before = {path: visitor.get(path) for path in watched}
    assert all("private" in answer["Cache-Control"] for answer in before.values())

    admission.set_private(True)
    for path, earlier in before.items():
        reader = script if path.startswith("/api/") else browser
        seen = [reader.get(path) for _ in range(2)][-1]  # The first may set the CSRF cookie.
        assert (seen.status_code, "no-store" in seen["Cache-Control"]) == (200, True), path
        with django_assert_num_queries(2 if "frames" in path else 1):
            assert reader.get(path, headers={"If-None-Match": seen["ETag"]}).status_code == 304
        for etag in ("", earlier["ETag"], seen["ETag"]):
            for poll in ({}, {"X-Refresh": "paced"}):
                answer = visitor.get(path, headers={"If-None-Match": etag, **poll})
                assert (answer.status_code in (302, 401), answer.has_header("ETag")) == (True, False), path

    users.set_suspended(owner, True)
    assert (browser.get(watched[1]).status_code, script.get(watched[-1]).status_code) == (302, 401)
    admission.set_private(False)
    assert {visitor.get(path).status_code for path in watched} == {200}


def test_staff_change_the_settings_through_the_api_one_at_a_time(client, staff):
    script = script_of(staff)
    assert client.get("/api/v1/site").json() == {"private": False, "sign_up": "open"}
    assert patch(script, private=True).json() == {"private": True, "sign_up": "open"}
    assert patch(script, sign_up="invitation").json() == {"private": True, "sign_up": "invitation"}
    for slip in ({"privat": False}, {"private": "no"}, {"private": False, "sign_up": "some"}):
        assert patch(script, **slip).status_code == 400
    assert client.get("/api/v1/site").status_code == 401
    assert patch(script, private=False).json() == client.get("/api/v1/site").json()


def test_staff_are_warned_for_as_long_as_anyone_may_join_a_private_site(staff):
    browser, warning = browser_of(staff), "anyone may sign up and then see everything"
    assert warning not in browser.get("/people/").text
    assert warning in browser.post("/people/privacy/", {"site": "private"}, follow=True).text
    assert warning not in browser.post("/people/sign-up/", {"mode": "invitation"}, follow=True).text
    assert admission.current().private


def test_a_reset_link_still_lets_its_user_in(client, owner):
    admission.set_private(True)
    form = client.get(resets.reset_path(owner)).url
    page = client.post(form, {"new_password1": PASSWORD + "!", "new_password2": PASSWORD + "!"}, follow=True)
    assert "Your password is changed" in page.text


def test_a_team_s_invitation_survives_logging_in(client, owner, rival):
    link = f"/teams/join/?invitation={teams.create(owner, 'The Rooks').team_invitation.code}"
    admission.set_private(True)
    page = client.get(link, follow=True)
    assert "This site is private" in page.text
    assert "The Rooks" not in page.text
    assert "The Rooks" in log_in("rival", client=client, path=page.redirect_chain[-1][0], follow=True).text


def test_only_someone_with_a_code_learns_that_a_username_is_taken(client, owner):
    admission.set_private(True)
    admission.set_mode(Admission.Mode.INVITATION)
    code = Invitation.objects.create(name="Class", places=2).code
    assert list(sign_up("owner", code="WRONG").context["form"].errors) == ["code"]
    assert "That username is taken" in sign_up("owner", code=code).text
    sign_up("new", client, code=code)
    assert client.get("/ladders/").status_code == 200
