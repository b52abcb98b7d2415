"""Making, joining and leaving a team, and what its members share."""

import io

import pytest
from django.db import IntegrityError, transaction
from django.test import Client

from arena import membership
from arena.accounts import teams, users
from arena.accounts.models import User, house
from arena.intake import from_upload
from arena.ladders.configuration import create_ladder
from arena.ladders.scheduling import advance_ladders
from arena.matches.models import Match
from arena.matches.turns import owner_share
from arena.refusals import Forbidden, OverQuota, Refused
from arena.submissions import uploads
from arena.submissions.models import Submission
from arena.trials.challenges import challenge, challenges_left
from tests.cast import GAME, upload
from tests.teams.people import bot_of, browser_of, code_of, join, members, script_of, team_of

JSON = "application/json"


def sent(text, **fields):
    file = io.BytesIO(text.encode())
    file.name = "main.py"
    return {"game": GAME, "name": "ours", "file": file, **fields}


def test_a_pair_makes_a_team_and_shares_one_bot_through_the_api(ann, bob, cat):
    first, second, stranger = map(script_of, (ann, bob, cat))
    made = first.post("/api/v1/teams", {"name": "The Rooks"}, JSON)
    assert (made.status_code, made.json()["name"], made.json()["members"]) == (201, "The Rooks", ["ann"])
    joined = second.post("/api/v1/teams/join", {"invitation": made.json()["invitation"]}, JSON).json()
    assert joined == made.json() | {"members": ["ann", "bob"]}
    assert stranger.get(f"/api/v1/teams/{joined['id']}").json()["invitation"] is None
    assert second.get("/api/v1/me").json()["teams"] == ["The Rooks"]

    one = first.post("/api/v1/submissions", sent("# one", team="The Rooks")).json()
    two = second.post("/api/v1/submissions", sent("# two", team=" the rooks")).json()
    assert [(each["owner"], each["sent_by"], each["bot_id"], each["version"]) for each in (one, two)] == [
        ("The Rooks", "ann", one["bot_id"], 1),
        ("The Rooks", "bob", one["bot_id"], 2),
    ]
    assert second.get(f"/api/v1/submissions/{one['id']}/source").status_code == 200
    assert len(second.get("/api/v1/storage?team=The+Rooks").json()["stored"]) == 2
    assert second.get("/api/v1/storage").json()["stored"] == []
    assert stranger.post("/api/v1/submissions", sent("# three", team="The Rooks")).status_code == 403
    slip = first.post("/api/v1/submissions", sent("# three", team="Rooks")).json()
    assert slip["detail"] == "You are in no team called 'Rooks'. Your teams are: The Rooks."
    assert Submission.objects.count() == 2


def test_a_pair_makes_a_team_and_uploads_by_the_pages(ann, bob):
    first, second = browser_of(ann), browser_of(bob)
    page = first.post("/teams/", {"name": "Équipe d\N{RIGHT SINGLE QUOTATION MARK}or"}, follow=True)
    team = User.objects.get(username="Équipe d'or")
    link = f"/teams/join/?invitation={code_of(team)}"
    assert link in page.text
    assert "no-store" in page["Cache-Control"]
    assert code_of(team) not in second.get(f"/owners/{team}/").text
    assert "You would join <strong>ann</strong>" in second.get(link).text
    assert members(team) == ["ann"]
    second.post("/teams/join/", {"invitation": code_of(team)})

    page = second.post("/submit/", sent("# one", team=team.username), follow=True)
    assert '>bob</a> for the team <a href="/owners/%C3%89quipe' in page.text
    bot = team.bots.get()
    assert "team=%C3%89quipe" in first.get(f"/bots/{bot.pk}/").text
    assert f"/bots/{bot.pk}/" in first.get("/owners/ann/").text
    assert f"/bots/{bot.pk}/" not in second.get("/owners/ann/").text
    assert "This bot is yours alone" in first.post("/submit/", sent("# two", team=""), follow=True).text


def test_a_member_frees_the_team_s_storage_and_not_their_own(rooks, bob, cat):
    for owner in (rooks, bob):
        uploads.set_retired(bot_of(owner).bot, True)
    address = "/account/storage/delete-unused/?team=The%20Rooks"
    assert address in browser_of(bob).get("/account/storage/?team=The+Rooks").text
    assert browser_of(cat).post(address).status_code == 403
    browser_of(bob).post(address)
    assert [owner.submissions.get().status for owner in (rooks, bob)] == ["deleted", "ready"]


def test_an_invitation_is_taken_as_people_type_or_paste_it(rooks):
    code = code_of(rooks)
    for typed in (
        code.lower(),
        f" {code.replace('-', ' ')}\n",
        f"https://a.example/teams/join/?invitation={code}&x=1",
    ):
        assert teams.invited_to(typed) == rooks
    for typed in ("", "-", code[:-1], "\0"):
        with pytest.raises(Refused, match="not valid"):
            teams.invited_to(typed)


def test_a_team_cannot_take_or_imitate_a_name_and_nobody_can_take_a_team_s(rooks, cat):
    for name in (
        "ANN",
        "the  rooks",
        "House",
        "",
        "..",
        "a/b",
        "a\u200bb",
        "\N{CYRILLIC SMALL LETTER A}nn",
        "x" * 41,
    ):
        with pytest.raises(Refused):
            teams.create(cat, name)
    assert [teams.create(cat, name).username for name in ("Ладьи 2", "टीम", "R&D")] == [
        "Ладьи 2",
        "टीम",
        "R&D",
    ]
    teams.rename(rooks, "Rooks")
    teams.rename(rooks, "rooks")
    fields = {"username": "ROOKS", "password1": "a long password", "password2": "a long password"}
    assert "That username is taken" in Client().post("/signup/", fields).text


def test_a_team_cannot_log_in_or_be_a_member(rooks, staff):
    assert "do not match" in Client().post("/login/", {"username": "The Rooks", "password": "!"}).text
    for action in ("reset", "restore"):
        assert browser_of(staff).post(f"/people/{rooks.pk}/{action}/").status_code == 403
    assert "The Rooks" not in browser_of(staff).get("/people/").text
    assert script_of(rooks).get("/api/v1/me").status_code == 401
    for change in ({"is_active": True}, {"is_staff": True}, {"password": "md5$a$b"}):
        with pytest.raises(IntegrityError), transaction.atomic():
            User.objects.filter(pk=rooks.pk).update(**change)
    for other in (rooks, house()):
        with pytest.raises(Refused, match="Only a person"):
            membership.add(rooks, other)


def test_members_share_the_team_s_quotas_and_worker_time_and_keep_their_own(rooks, ann, bob, settings):
    settings.BOTYARD_UPLOADS_PER_DAY, settings.BOTYARD_CHALLENGES_PER_DAY = 2, 5
    ours = bot_of(rooks)
    upload(rooks, "second", sent_by=bob)
    with pytest.raises(OverQuota, match="The Rooks has used up"):
        upload(rooks, "third", sent_by=ann)
    made = challenge(bob, ours.pk, [bot_of(ann).pk])
    assert list(map(challenges_left, (rooks, ann, bob))) == [4, 5, 5]
    assert set(Match.objects.values_list("share", flat=True)) == {owner_share(rooks.pk)}
    membership.leave(rooks, bob)
    cancel = f"/api/v1/challenges/{made.pk}/cancel"
    assert [script_of(person).post(cancel).status_code for person in (bob, ann)] == [403, 200]


def test_a_person_cannot_multiply_their_quotas_without_end(ann, bob, monkeypatch):
    monkeypatch.setattr(teams, "MOST_TEAMS", 2)
    first, _, other = team_of("one", ann), team_of("two", ann), team_of("other", bob)
    with pytest.raises(OverQuota, match="is in 2 teams"):
        join(ann, other)
    membership.leave(first, ann)
    with pytest.raises(OverQuota, match="2 teams in a day"):
        team_of("three", ann)


def test_a_member_who_leaves_loses_access_at_once_even_to_cached_pages(transactional_db, rooks, bob):
    """Copies are kept only outside a transaction. No request ends this membership and outdates them."""
    create_ladder(GAME, GAME, "Kyoto Protocol")
    ours, _ = bot_of(rooks), bot_of(bob)
    Submission.objects.filter(pk=ours.pk).update(log="our secret")
    advance_ladders()
    page, script = browser_of(bob), script_of(bob)

    def seen():
        return [
            "our secret" in page.get(f"/submissions/{ours.pk}/").text,
            "our secret" in script.get(f"/api/v1/submissions/{ours.pk}").text,
            page.get(f"/ladders/{GAME}/").text.count(">yours<") == 2,
            page.get(f"/submissions/{ours.pk}/source.zip").status_code == 200,
            page.get("/account/storage/?team=The+Rooks").status_code == 200,
            code_of(rooks) in page.get("/owners/The Rooks/").text,
        ]

    assert seen() == seen() == seen() == [True] * 6
    assert page.get(f"/ladders/{GAME}/?q=bob").text.count(">yours<") == 2
    membership.leave(rooks, bob)
    assert seen() == [False] * 6
    assert "You are in no team called" in page.post("/submit/", sent("# late", team="The Rooks")).text
    assert Submission.objects.count() == 2


def test_an_upload_that_is_still_being_unpacked_when_its_sender_leaves_is_refused(rooks, bob):
    bundle = from_upload("main.py", io.BytesIO(b"print()"))
    membership.leave(rooks, bob)
    with pytest.raises(Forbidden, match="no longer in The Rooks"):
        uploads.register(rooks, GAME, "ours", bundle, sent_by=bob)


def test_someone_who_left_comes_back_only_with_the_new_invitation(rooks, bob):
    old = code_of(rooks)
    membership.leave(rooks, bob)
    with pytest.raises(Refused, match="changes whenever someone leaves"):
        membership.join(bob, old)
    new = code_of(rooks)
    membership.leave(rooks, bob)
    membership.join(bob, new), membership.join(bob, new)
    assert members(rooks) == ["ann", "bob"]


def test_a_suspended_member_stays_in_the_team_but_cannot_act_or_use_its_invitation(rooks, bob):
    ours, script, old = bot_of(rooks), script_of(bob), code_of(rooks)
    users.set_suspended(bob, True)
    assert script.get(f"/api/v1/submissions/{ours.pk}/source").status_code == 401
    assert (members(rooks), code_of(rooks) == old) == (["ann", "bob"], False)
    users.set_suspended(bob, False)
    assert script.get(f"/api/v1/submissions/{ours.pk}/source").status_code == 200


def test_the_last_member_s_leaving_retires_the_bots_and_staff_can_bring_someone_back(rooks, ann, bob, staff):
    bot = bot_of(rooks).bot
    membership.leave(rooks, ann)
    assert not rooks.bots.get().retired
    old = code_of(rooks)
    membership.leave(rooks, bob)
    assert rooks.bots.get().retired
    with pytest.raises(Refused, match="not valid"):
        membership.join(bob, old)

    page = browser_of(staff).post(f"/teams/{rooks.pk}/members/", {"username": " Bob "}, follow=True)
    assert "bob is in The Rooks" in page.text
    assert script_of(bob).post(f"/api/v1/bots/{bot.pk}/bring-back").json()["retired"] is False
    assert code_of(rooks) != old


def test_a_team_that_ends_with_no_bots_gives_up_its_name(ann, staff):
    first = team_of("The Rooks", ann)
    page = browser_of(staff).post(f"/teams/{first.pk}/members/{ann.pk}/remove/", follow=True)
    assert "Everyone has left" in page.text
    assert team_of("The Rooks", ann) != first
