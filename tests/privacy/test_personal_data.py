import io
import json
import re
import zipfile

import pytest
from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client

from arena import membership
from arena.accounts import admission, classes, teams, users
from arena.accounts.models import User
from arena.intake import from_upload
from arena.ladders import deadlines, moderation
from arena.ladders.archive import archive
from arena.ladders.models import Ladder, Rating
from arena.ladders.ratings import DERIVED
from arena.ladders.standings import standings
from arena.live.queries import find
from arena.matches.erased_sources import remove_erased
from arena.matches.models import Seat, SeatLog
from arena.privacy.deletion import delete_accounts
from arena.refusals import Refused
from arena.runner import workspace
from arena.storage.sweeper import StorageSweeper
from arena.submissions import sources, uploads
from arena.submissions.models import Source
from arena.tournaments.entrants import ladder_top
from arena.tournaments.models import Tournament
from botyard.authoring.records import checked
from tests.access.sending import undone
from tests.accounts.visits import sign_up
from tests.cast import GAME, PASSWORD, ready, upload
from tests.ladders.league import open_matches, play_until_rest
from tests.privacy.zelda import MARK, build_site
from tests.teams.people import browser_of, members
from tests.tournaments.event import play_out


@pytest.fixture(scope="module")
def built(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), undone():
        yield build_site()


@pytest.fixture
def site(built, db):
    """Each test's changes are undone."""
    return built


def tables_with_the_mark():
    """Reads every column of every table, and the files inside each stored upload."""
    found = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT 1 FROM "{table}" whole WHERE whole::text ILIKE %s', [f"%{MARK}%"])
            found |= {table} if cursor.fetchone() else set()
    for source in Source.objects.exclude(archive=b""):
        found |= {"files"} if any(MARK.encode() in each for each in source.bundle().files.values()) else set()
    return found


def ratings():
    return list(Rating.objects.order_by("pk").values_list("pk", *DERIVED))


def exists(person):
    return User.objects.filter(pk=person.pk, deleted_at=None).exists()


def test_nothing_in_the_database_names_a_deleted_user_or_holds_their_files_or_logs(site):
    assert tables_with_the_mark() == {
        *("accounts_user", "accounts_token", "django_admin_log", "files", "live_livematch"),
        *("ladders_entry", "ladders_laddermatch", "ladders_moderation", "matches_seatlog"),
        *("submissions_bot", "submissions_submission"),
    }
    delete_accounts([site.zelda])
    assert tables_with_the_mark() == set()
    assert not Session.objects.filter(pk=site.session).exists()
    assert site.zelda not in classes.students_of(site.school_class)
    assert site.finished.moderation.get(action="void").reason == "[removed]'s [removed] hung."


def test_every_page_that_named_them_still_opens_and_their_matches_replay(site, client):
    frames = f"/matches/{site.played.pk}/frames/all.json"
    assert MARK in client.get(frames).text  # The web process now has a copy.
    earlier = site.finished.moderation.get(action="replay").pk
    delete_accounts([site.zelda])
    paths = [
        frames,
        *(f"/matches/{pk}/" for pk in (site.played.pk, site.in_person)),
        *(f"/ladders/finished/{rest}" for rest in ("", "moderation/", f"earlier/{earlier}/")),
        *(f"/owners/(deleted {who})/" for who in (f"user {site.zelda.pk}", f"team {site.alone.pk}")),
        f"/bots/{site.hers.bot_id}/",
        f"/submissions/{site.hers.pk}/",
        f"/challenges/{site.asked.pk}/",
        f"/tournaments/{site.tournament.pk}/",
        f"/api/v1/live/{site.her_own.pk}",
    ]
    staff = browser_of(site.staff)
    for path in paths:
        page = staff.get(path)
        assert (page.status_code, MARK in page.text.lower(), "(deleted " in page.text) == (
            200,
            False,
            True,
        ), path
    for pk in (site.played.pk, site.in_person):
        assert checked(client.get(f"/api/v1/matches/{pk}").json(), "The record")["moves"]


def test_no_rating_changes_and_rerating_agrees(site):
    before, ranked = ratings(), [row.rating.pk for row in standings(site.finished).rows]
    assert site.hers.ratings.get(ladder=site.finished, finals=True).matches >= 4
    delete_accounts([site.zelda])
    assert ratings() == before
    assert [moderation.rerate(ladder) for ladder in Ladder.objects.all()] == [0, 0, 0]
    assert [row.rating.pk for row in standings(site.finished).rows] == ranked


def test_competitions_and_live_matches_carry_on_without_them(site):
    assert (site.finished.phase, site.in_finals.phase) == ("finished", "finals")
    theirs = Seat.objects.filter(submission__owner=site.zelda)
    assert {seat.match.purpose for seat in theirs.filter(match__in=open_matches())} >= {
        "validation",
        "tournament",
    }
    played = theirs.filter(match__status="finished").count()
    delete_accounts([site.zelda])
    assert not theirs.filter(match__in=open_matches()).exists()

    with zipfile.ZipFile(archive(Ladder.objects.get(slug="finished"))) as download:
        assert len([name for name in download.namelist() if name.endswith("main.py")]) == 2
    top = Tournament(ladder=site.finished, top=8)
    assert set(ladder_top(top)) == set(site.others)
    deadlines.replay_finals(Ladder.objects.get(slug="finished"), "Once more.")
    Ladder.objects.filter(slug=GAME).update(rest_matches=2)
    play_until_rest()
    assert "ann's" in play_out(Tournament.objects.get(pk=site.tournament.pk))
    assert {ladder.phase for ladder in Ladder.objects.exclude(slug=GAME)} == {"finished"}
    assert theirs.filter(match__status="finished").count() == played
    assert site.registering.entrants.count() == 2

    assert find(site.her_own.pk).status == "abandoned"
    live = find(site.against_her_bot.pk)
    assert (live.status, live.epoch, live.seats.all()[1].submission.owner.is_house) == ("playing", 1, True)


def test_a_team_keeps_its_bots_and_files_that_someone_else_sent_too_are_kept(site):
    same = ready(site.bob, "copy", f"# {MARK} zeldabot")
    assert same.source_id == site.hers.source_id
    delete_accounts([site.zelda])
    ours = site.shared.submissions.get()
    assert (members(site.shared), ours.bot.name, ours.bot.retired) == (["ann"], "ours", False)
    assert all(sources.download(each).startswith(b"PK") for each in (ours, same))


def test_a_team_and_its_bot_that_are_named_after_them_get_neutral_names_in_earlier_standings_too(site):
    row = {"submission": site.pairs_bot.current_id, "bot": "zelda_2", "owner": "AnnAndZelda"}
    action = site.finished.moderation.create(action="reopen", earlier={"standings": [row]})
    ready(site.pair, f"(bot {site.pairs_bot.pk})", sent_by=site.ann)
    delete_accounts([site.zelda])
    for each in (action, site.pair, site.pairs_bot):
        each.refresh_from_db()
    names = {"bot": f"(bot {site.pairs_bot.pk})+", "owner": f"(team {site.pair.pk})"}
    assert {"bot": site.pairs_bot.name, "owner": site.pair.username} == names
    assert action.earlier["standings"] == [row | names]
    assert teams.acting_as(site.ann, names["owner"]) == site.pair


def test_workers_remove_their_copies_and_a_log_that_comes_late_is_swept(site, tmp_path):
    for submission in (site.hers, site.ours):
        workspace.install(tmp_path, submission.source_id, submission.source.bundle)
    delete_accounts([site.zelda])
    remove_erased(tmp_path)
    assert [place.name for place in tmp_path.iterdir()] == [site.ours.source_id]
    SeatLog.objects.update(text=MARK)
    StorageSweeper().sweep()
    assert tables_with_the_mark() == set()


def test_requests_that_were_under_way_cannot_put_anything_back(site):
    delete_accounts([site.zelda])
    for late in (
        lambda: upload(site.zelda, "zeldabot"),
        lambda: uploads.rename(site.hers.bot, "zelda"),
        lambda: uploads.set_retired(site.hers.bot, False),
        lambda: membership.add(site.shared, site.zelda),
    ):
        with pytest.raises(Refused, match="has been deleted"):
            late()
    users.set_email(site.zelda, "zelda@example.org")
    users.set_suspended(site.zelda, False)
    delete_accounts([site.zelda])
    assert tables_with_the_mark() == set()
    assert users.owners_listed(f"(deleted user {site.zelda.pk})") == [site.zelda]


def test_a_user_confirms_with_their_password_and_the_name_is_then_free(site):
    browser, script = browser_of(site.zelda), Client(headers={"Authorization": f"Bearer {site.token}"})
    page = browser.get("/account/delete/").text
    assert "The Rooks keep their bots" in page
    assert "which the team can change: AnnAndZelda, zelda_2." in page
    assert "has been in Just zelda, so that team is erased" in page
    assert "not your password" in browser.post("/account/delete/", {"password": "wrong"}).text
    assert exists(site.zelda)
    assert browser.post("/account/delete/", {"password": PASSWORD}).url == "/"
    assert (browser.get("/account/").status_code, script.get("/api/v1/me").status_code) == (302, 401)
    assert sign_up("Zelda").status_code == 302


def test_the_last_of_the_staff_and_the_only_superuser_must_first_name_another(site):
    assert "last of the site&#x27;s staff" in browser_of(site.staff).get("/account/delete/").text
    assert browser_of(site.staff).post("/account/delete/", {"password": "any"}).status_code == 409
    with pytest.raises(Refused, match="last of the site's staff"):
        delete_accounts([site.staff])
    root = User.objects.create_superuser("root")
    with pytest.raises(Refused, match="only superuser"):
        delete_accounts([root])
    assert browser_of(site.staff).post(f"/people/{root.pk}/delete/", {"name": "root"}).status_code == 403
    delete_accounts([site.staff])
    assert (exists(site.staff), exists(root)) == (False, True)


def test_staff_who_go_back_to_a_deleted_account_find_no_page_and_are_not_told_that_they_lack_a_right(site):
    browser, path = browser_of(site.staff), f"/people/{site.bob.pk}/"
    assert browser.post(f"{path}delete/", {"name": "bob"}).url == "/people/"
    answers = [browser.get(f"{path}delete/"), browser.get(f"{path}data.zip"), browser.post(f"{path}suspend/")]
    assert [answer.status_code for answer in answers] == [404] * 3


def test_staff_delete_a_class_but_not_its_staff_nor_anyone_in_another_class_or_not_shown(site):
    browser, path = browser_of(site.staff), f"/classes/{site.school_class.pk}/delete-accounts/"

    def send(page, name):
        return browser.post(path, {"name": name, "shown": re.search(r'"shown" value="(.*?)"', page.text)[1]})

    admission.invite("Year 9", 5, site.school_class)
    first = browser.get(path)
    assert "That is not Year 9" in send(first, "Year 8").text
    late = User.objects.create_user("late")
    classes.add(site.school_class, [site.bob, late])
    classes.add(classes.create("Chess club"), [site.bob])
    second = send(first, "Year 9")
    assert ("The class has changed" in second.text, exists(site.zelda)) == (True, True)
    assert send(second, " year  9").status_code == 302
    staying = [
        each for each in (site.zelda, site.ann, late, site.shared, site.bob, site.staff) if exists(each)
    ]
    assert (staying, list(admission.invitations())) == ([site.bob, site.staff], [])
    assert not Source.objects.get(pk=site.ours.source_id).archive


def downloaded(person, path):
    with zipfile.ZipFile(io.BytesIO(browser_of(person).get(path).getvalue())) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_user_gets_their_account_uploads_logs_and_matches_and_nothing_secret(site):
    SeatLog.objects.create(seat=site.played.seats.exclude(submission=site.hers)[0], text="Someone else's.")
    files, own = downloaded(site.zelda, "/account/data.zip"), f"people/{site.zelda.pk}-zelda"
    account = json.loads(files[f"{own}/account.json"])
    assert (account["email"], account["classes"]) == ("zelda@example.org", ["Year 9"])
    assert [token["name"] for token in account["tokens"]] == ["zelda's laptop"]
    bots = json.loads(files[f"{own}/bots.json"])
    assert [each["log"] for each in bots["submissions"]] == ["", "", MARK, ""]
    assert [each["action"] for each in bots["moderation"]] == ["disqualify"]
    upload = files[f"{own}/uploads/{site.hers.pk}-zeldabot-v1.zip"]
    assert from_upload("bot.zip", io.BytesIO(upload)).hash == site.hers.source_id
    assert [json.loads(line)["log"] for line in files[f"{own}/logs.jsonl"].splitlines()] == [
        f"[start] {MARK}\n"
    ]
    records = {record["id"]: record for record in map(json.loads, files[f"{own}/matches.jsonl"].splitlines())}
    assert all(checked(records[pk], "The record") for pk in (site.played.pk, site.in_person))
    assert f"teams/{site.shared.pk}-the-rooks/uploads/{site.ours.pk}-ours-v1.zip" in files

    secrets = [User.objects.get(pk=site.zelda.pk).password, site.token, find(site.her_own.pk).seed]
    assert [each for each in secrets if each.encode() in b"".join(files.values())] == []


def test_staff_get_a_folder_for_each_student_and_team_of_a_class(site):
    files = downloaded(site.staff, f"/classes/{site.school_class.pk}/data.zip")
    folders = {name.split("/")[1].partition("-")[2] for name in files}
    assert folders == {"zelda", "ann", "the-rooks", "just-zelda", "annandzelda"}
