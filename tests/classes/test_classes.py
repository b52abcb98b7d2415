"""Who is in a class, and the ladders and tournaments that are kept to one."""

import csv
import io
from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from arena import membership
from arena.accounts import admission, classes
from arena.accounts.models import Invitation, SchoolClass, User
from arena.ladders.configuration import change_ladder, create_ladder
from arena.ladders.entries import enter, open_to
from arena.ladders.models import Ladder
from arena.ladders.moderation import disqualify
from arena.participation import participations
from arena.refusals import Refused
from arena.roster import roster
from arena.submissions.models import Bot, Submission
from arena.submissions.uploads import conclude
from arena.tournaments import entrants
from arena.tournaments.models import Tournament
from tests.access.table import LADDER
from tests.cast import GAME, ready, upload
from tests.ladders.league import play_until_rest
from tests.teams.people import bot_of, browser_of, join, pass_deadline, script_of, team_of
from tests.tournaments.event import hold, play_out
from tests.web.playing import contest


def members():
    return {each.name: [one.username for one in classes.students_of(each)] for each in classes.all_classes()}


def enrol(year, *names):
    classes.add(year, people := [User.objects.create_user(name) for name in names])
    return people


def downloaded(client, competition):
    text = client.get(f"{competition.get_absolute_url()}class.csv").content.decode("utf-8-sig")
    return {row["username"]: row for row in csv.DictReader(io.StringIO(text))}


def test_those_who_sign_up_with_one_invitation_are_a_class(staff):
    client = browser_of(staff)
    for _ in range(2):
        client.post("/people/invitations/", {"name": "Year 9", "places": 5})
    client.post(f"/classes/{SchoolClass.objects.get(name='Year 9').pk}/invitations/", {"places": 5})
    for name, invitation in zip(("ann", "bob", "cat"), Invitation.objects.order_by("pk"), strict=True):
        admission.admit(User(username=name), invitation.code)
    admission.admit(User(username="dan"))
    assert members() == {"Year 9": ["ann", "cat"], "Year 9 (2)": ["bob"]}


def test_an_upgrade_makes_a_class_of_each_invitation_that_was_used_or_still_works(db):
    for name, withdrawn, guests in [
        ("9B", True, "ab"),
        ("9b", False, "c"),
        ("New", False, ""),
        ("Slip", True, ""),
    ]:
        invitation = Invitation.objects.create(name=name, places=5, withdrawn=withdrawn)
        User.objects.bulk_create(User(username=guest, invitation=invitation) for guest in guests)
    import_module("arena.accounts.migrations.0005_a_class_for_each_invitation").make_classes(apps, None)
    admission.admit(User(username="d"), Invitation.objects.get(name="New").code)
    assert members() == {"9B": ["a", "b"], "9b (2)": ["c"], "New": ["d"]}


def test_staff_make_rename_and_edit_a_class(staff, year, ann):
    client = browser_of(staff)
    assert "already called year 9" in client.post("/classes/", {"name": "year  9"}).text
    client.post("/classes/", {"name": "Club"})
    assert "already called CLUB" in client.post(f"/classes/{year.pk}/rename/", {"name": "CLUB"}).text
    client.post(f"/classes/{year.pk}/rename/", {"name": "Year 10"})
    client.post(f"/classes/{year.pk}/students/{ann.pk}/remove/")
    assert members() == {"Club": [], "Year 10": ["bob"]}


def test_dissolving_a_class_never_opens_its_competition_to_everyone(year, ann):
    cup, invitation = contest(kept_to=year), admission.invite("More", 5, year)
    with pytest.raises(Refused, match="would open Cup to everyone"):
        classes.delete(year)
    change_ladder(cup, kept_to=None)
    classes.delete(year)
    with pytest.raises(Refused, match="not valid"):
        admission.invitation_for(invitation.code)
    assert (members(), User.objects.filter(pk=ann.pk).exists()) == ({}, True)


def test_a_ladder_takes_its_class_and_its_listed_owners(year, ann, cat, staff):
    browser_of(staff).post("/new-ladder/", LADDER | {"kept_to": year.pk, "owners": "staff"})
    prize, outsider = Ladder.objects.get(slug="prize"), bot_of(cat).bot
    enter(prize, bot_of(ann).bot), enter(prize, bot_of(staff).bot)
    assert [bool(open_to(person)) for person in (ann, staff, cat)] == [True, True, False]
    with pytest.raises(Refused, match="is for the class Year 9"):
        enter(prize, outsider)
    classes.add(year, [cat])
    enter(prize, outsider)


def test_staff_change_a_tournaments_class_if_its_entrants_are_all_in_it(year, ann, cat, staff):
    final, client = hold([], entry="open"), browser_of(staff)
    for person in (ann, cat):
        entrants.register(final, bot_of(person).bot, person)

    def saved(**fields):
        page = client.post(f"/tournaments/{final.pk}/manage/", fields)
        return page.text, Tournament.objects.values_list("kept_to", "starts_at").get()

    page, stored = saved(kept_to=year.pk, starts_at="2999-01-01T00:00")
    assert ("which leaves out cat" in page, stored) == (True, (None, None))
    classes.add(year, [cat])
    assert saved(kept_to=year.pk)[1] == saved(starts_at="")[1] == (year.pk, None)
    assert saved(kept_to="")[1] == (None, None)


def test_an_empty_class_lets_nobody_in(ann):
    cup = contest(kept_to=classes.create("Empty"))
    assert not open_to(ann)
    with pytest.raises(Refused, match="is for the class"):
        enter(cup, bot_of(ann).bot)


def test_settings_never_shut_out_an_entrant_but_leaving_the_class_blocks_no_change(year, ann, cat, staff):
    cup, client = contest(), browser_of(staff)
    enter(cup, bot_of(cat).bot)
    form = client.get("/ladders/cup/settings/").context["form"]
    sent = {field.name: field.value() for field in form if field.value() is not None} | {"kept_to": year.pk}
    assert "Already entered: cat" in client.post("/ladders/cup/settings/", sent).text
    classes.add(year, [cat])
    assert client.post("/ladders/cup/settings/", sent).status_code == 302
    classes.remove(year, cat)
    change_ladder(cup, one_bot_each=True)
    assert cup.kept_to == year
    with pytest.raises(ValidationError, match="open to everyone"):
        create_ladder(GAME, GAME, "Default", kept_to=year)


@pytest.mark.parametrize("kind", ["ladder", "tournament"])
def test_a_team_enters_only_if_all_its_members_are_in_the_class(kind, year, ann, bob, cat):
    event = contest(kept_to=year) if kind == "ladder" else hold([], entry="open", kept_to=year)
    team = team_of("Rooks", ann, cat)
    bot = bot_of(team).bot

    def go_in():
        return enter(event, bot) if kind == "ladder" else entrants.register(event, bot, ann)

    with pytest.raises(Refused, match="is for the class Year 9"):
        go_in()
    assert roster(event)[0].why_none == "Their team Rooks has a member who is not in the class."
    membership.leave(team, cat)
    go_in()
    with pytest.raises(Refused, match="the class Year 9"):
        join(cat, team)
    join(bob, team)
    assert [student.plays for student in roster(event)] == [True, True]


def test_staff_choose_a_tournaments_entrants_from_its_class(year, ann, bob, cat, staff):
    ids = [bot_of(person).pk for person in (ann, bob, cat)]
    asked = {"name": "Cup", "game": GAME, "format": "swiss", "players": 2, "kept_to": year.pk}

    def post(entrants):
        return script_of(staff).post(
            "/api/v1/tournaments", asked | {"entrants": entrants}, "application/json"
        )

    assert "which leaves out cat" in post(ids).text
    assert post(ids[:2]).status_code == 201
    assert Tournament.objects.get().kept_to == year


def test_the_top_of_a_ladder_is_taken_from_the_class(year, ann, bob, cat):
    cup = contest(closes_at=None, seats=2, rest_matches=2)
    bots = [enter(cup, bot_of(person).bot).bot for person in (cat, ann, bob)]
    play_until_rest()
    later = timezone.now() + timedelta(days=1)
    event = hold([], entry="top", top=3, ladder=cup, kept_to=year, starts_at=later)
    assert {each.owner for each in entrants.ladder_top(event)} == {ann, bob}
    assert [part.bot for part in participations(bots, event)] == bots[1:]


def test_the_staff_page_says_why_each_student_will_not_play_in_a_fixed_number_of_queries(
    year, ann, bob, staff
):
    cup, client = contest(kept_to=year), browser_of(staff)
    enter(cup, bot_of(team_of("Rooks", ann, bob)).bot)
    client.get("/ladders/cup/class/")
    with CaptureQueriesContext(connection) as small:
        client.get("/ladders/cup/class/")
    queries = len(small)

    _, forgot, failed, cheat, retired = enrol(year, "idle", "forgot", "failed", "cheat", "retired")
    ready(forgot, "spare")
    enter(cup, (broken := upload(failed)).bot)
    conclude(broken, Submission.Status.REJECTED, "It failed.")
    disqualify(enter(cup, bot_of(cheat).bot), "Copied.")
    Bot.objects.filter(pk=bot_of(retired).bot_id).update(retired=True)
    with CaptureQueriesContext(connection) as large:
        page = client.get("/ladders/cup/class/")
    assert "no-store" in page["Cache-Control"]
    assert len(large) == queries
    assert "2 of the 7 students" in page.text
    assert [(row.person.username, row.why_none or row.parts[0].reason) for row in page.context["rows"]] == [
        ("cheat", "Copied."),
        ("failed", "It plays only once an upload of it passes validation."),
        ("forgot", "They have “spare”, but no bot of theirs is entered."),
        ("idle", "They have no bot for this game, alone or in a team."),
        ("retired", "They have no bot that has passed validation and is not retired."),
        ("ann", "v1 plays."),
        ("bob", "v1 plays."),
    ]


def test_the_staff_page_says_that_a_team_is_too_large_to_enter(year, ann, bob, staff):
    contest(kept_to=year, largest_team=1)
    bot_of(team_of("Rooks", ann, bob))
    assert browser_of(staff).get("/ladders/cup/class/").text.count("team Rooks has too many members.") == 2


def test_a_contests_results_have_a_row_for_every_student_as_teams_were_at_the_deadline(year, ann, bob, staff):
    solo, late, _ = enrol(year, "solo", "late", "@idle")
    cup, team = contest(kept_to=year, seats=2, finals_matches=2), team_of("Rooks", ann, bob)
    enter(cup, bot_of(team).bot), enter(cup, bot_of(solo, "one").bot), enter(cup, bot_of(solo, "two").bot)
    disqualify(enter(cup, bot_of(solo, "a cheat").bot), "Copied.")
    disqualify(enter(cup, bot_of(enrol(year, "cheat")[0]).bot), "=1+1")
    pass_deadline(cup)
    membership.leave(team, bob), join(late, team)
    play_until_rest()

    rows = downloaded(browser_of(staff), cup)
    assert {name: (row["team"], row["status"]) for name, row in rows.items()} == {
        "'@idle": ("", "No entry"),
        "ann": ("Rooks", "Finished"),
        "bob": ("Rooks", "Finished"),
        "cheat": ("", "Disqualified"),
        "late": ("", "No entry"),
        "solo": ("", "Finished"),
    }
    assert rows["ann"] | {"username": "bob"} == rows["bob"]
    assert {rows["ann"]["rank"], rows["solo"]["rank"]} in ({"1", "2"}, {"1", "3"})
    assert (rows["cheat"]["reason"], rows["cheat"]["rank"]) == ("'=1+1", "")


def test_a_tournaments_results_have_a_row_for_every_student(year, ann, bob, staff):
    bot_of(enrol(year, "spare")[0], "unused")
    play_out(event := hold([bot_of(ann), bot_of(bob)], kept_to=year))
    rows = downloaded(browser_of(staff), event)
    assert [(row["rank"], row["wins"]) for row in rows.values()] == [("2", "0.0"), ("1", "2.0"), ("", "")]
    assert rows["spare"]["reason"] == "They have “unused”, but staff have chosen no bot of theirs."
