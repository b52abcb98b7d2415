import io
import re
from datetime import UTC, datetime, timedelta
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from arena.ladders import finals
from arena.ladders.entries import enter
from arena.ladders.featured import close_match, leaders
from arena.ladders.models import Ladder, LadderMatch, Rating
from arena.ladders.scheduling import advance_ladders
from arena.ladders.standings import standings
from arena.matches.models import Match, Seat
from arena.web.views import ladders
from engines import GAMES
from tests.cast import GAME, finish_next, ready
from tests.web.playing import STAFF_PAGES, contest
from tests.web.test_bots import send

NEW_LADDER = {
    "title": "Cup",
    "slug": "cup",
    "game": GAME,
    "seats": 3,
    "start_ms": 5000,
    "bank_ms": 1000,
    "increment_ms": 20,
    "memory_mib": 256,
    "finals_matches": 30,
    "closes_at": "2099-07-01T18:00",
    "time_zone": "Europe/Helsinki",
    "owners": "Owner, rival",
    "one_bot_each": "on",
}


@pytest.fixture
def ranked(ladder, owner, rival):
    """In order: top, near, far, then the house bots."""
    for user, name, mu in [(owner, "top", 40), (rival, "near", 39), (rival, "far", 30)]:
        submission = ready(user, name)
        advance_ladders()
        Rating.objects.filter(submission=submission).update(mu=mu, sigma=1, matches=100 - mu)
    Rating.objects.filter(submission__owner__is_house=True).update(mu=10, sigma=1)
    return ladder


def names(client, query=""):
    return re.findall("<bdi>(.*?)</bdi>", client.get(f"/ladders/{GAME}/?{query}").text)


def test_the_leaderboard_shows_rank_ranges_and_close_calls(client, ranked):
    top, near, far = re.findall(r'<tr id="bot-.*?</tr>', client.get(f"/ladders/{GAME}/").text, re.S)[:3]
    assert ["too close to call" in row for row in (top, near, far)] == [True, False, False]
    assert ["1\N{EN DASH}2" in row for row in (top, near, far)] == [True, True, False]
    assert "<b>38.0</b>" in top
    assert "between 38.0 and 42.0" in top


def test_the_leaderboard_sorts_searches_and_pages(client, ranked, monkeypatch):
    assert names(client, "sort=matches")[:3] == ["far", "near", "top"]
    assert names(client, "q=RIV") == ["near", "far"]
    assert names(client, "q=riv&sort=-rank") == ["far", "near"]
    monkeypatch.setattr(ladders, "ROWS_A_PAGE", 2)
    assert [names(client), names(client, "page=2")[0]] == [["top", "near"], "far"]
    assert "see all the standings" in client.get(f"/ladders/{GAME}/?page=99&q=absent").text


def test_a_bots_page_leads_to_its_own_row_of_the_leaderboard(client, ranked, monkeypatch):
    monkeypatch.setattr(ladders, "ROWS_A_PAGE", 2)
    for row in standings(ranked, limit=3).rows:
        page = client.get(f"/bots/{row.rating.submission.bot_id}/").text
        path, anchor = re.search('href="([^"]+)#([^"]+)">Leaderboard', page).groups()
        assert anchor == f"bot-{row.rating.submission.bot_id}"
        assert f'id="{anchor}"' in client.get(path).text


def test_the_home_pages_leaders_are_the_top_of_the_standings(ranked):
    assert leaders([ranked], 5)[ranked] == [row.rating for row in standings(ranked, limit=5).rows]


def test_the_home_page_plays_the_closest_clean_match_that_counts(client, league):
    finished = Match.objects.filter(status="finished").order_by("pk")
    for gap, match in enumerate(finished):
        for seat in match.seats.all():
            seat.rank, seat.score = seat.entrant + 1, 30 - seat.entrant * (gap + 1)
            seat.save()
    assert Seat.objects.filter(match__in=finished).values("submission").distinct().count() == 4
    assert client.get("/").context["match"] == finished[0]
    finished.filter(pk=finished[0].pk).update(has_fault=True)
    LadderMatch.objects.filter(pk=finished[1].pk).update(voided="A reason.")
    assert close_match(leaders([league.ladder], 5).values()) == finished[2]


def test_an_owner_enters_and_withdraws_by_form_and_a_refusal_says_why(client, house_bots, owner, rival):
    cup = contest(one_bot_each=True)
    first, second, theirs = (ready(*each).bot for each in [(owner, "a"), (owner, "b"), (rival, "c")])
    client.force_login(owner)

    def ask(action, bot):
        return client.post(f"/ladders/cup/{action}/", {"bot": bot.pk}, follow=True)

    assert "a is entered" in ask("enter", first).text
    assert "takes one bot from each owner" in ask("enter", second).text
    assert ask("enter", theirs).status_code == 403
    assert "a is withdrawn" in ask("withdraw", first).text
    send(client, name="fresh", ladder="cup")
    assert [entry.bot.name for entry in cup.entries.filter(bot__owner__is_house=False)] == ["fresh"]


def test_an_upload_for_a_ladder_that_has_just_closed_is_refused(client, house_bots, owner):
    contest(closes_at=timezone.now() - timedelta(seconds=1))
    client.force_login(owner)
    assert "That ladder has closed" in send(client, ladder="cup").text
    assert not owner.bots.exists()


def test_a_contest_goes_through_its_finals_to_standings_that_staff_download(
    client, house_bots, owner, staff, monkeypatch
):
    monkeypatch.setattr(finals, "GRACE", timedelta(0))
    cup = contest(finals_matches=4)
    enter(cup, ready(owner, "entrant").bot)
    cup.update(closes_at=timezone.now())
    client.force_login(staff)
    page = client.get("/ladders/cup/").text
    assert "The finals begin once" in page
    only_before = ["so far", "is benched", "A bot rests at", "The download is provisional"]
    assert [words for words in only_before if words in page] == only_before
    advance_ladders()
    assert "The finals are 0% played" in client.get("/ladders/cup/").text
    while finish_next():
        advance_ladders()
    page = client.get("/ladders/cup/").text
    assert "Final standings" in page
    assert "data-refresh" not in page
    assert [words for words in only_before if words in page] == []

    files = ZipFile(io.BytesIO(client.get("/ladders/cup/download.zip").getvalue())).namelist()
    assert "standings.csv" in files
    assert any(name.endswith("owner-entrant-v1/main.py") for name in files)


def test_only_staff_organise(client, league, owner):
    paths = [*STAFF_PAGES, f"/ladders/{GAME}/download.zip", f"/matches/{league.match.pk}/ruling/"]
    paths += [f"/entries/{league.mine.bot.entries.get().pk}/ruling/"]
    assert {client.post(path).status_code for path in paths} == {302}
    client.force_login(owner)
    assert {client.post(path).status_code for path in paths} == {403}


def test_staff_create_a_ladder_in_their_own_time_zone_and_change_it(client, house_bots, owner, rival, staff):
    client.force_login(staff)
    shipped = (GAMES[GAME].folder / "components.toml").read_bytes()
    changed = SimpleUploadedFile("components.toml", shipped.replace(b"= 30", b"= 31", 1))
    assert client.post("/new-ladder/", NEW_LADDER | {"components": changed}).url == "/ladders/cup/"
    cup = Ladder.objects.get()
    assert (cup.seats, cup.bank_ms, cup.one_bot_each) == (3, 1000, True)
    assert cup.closes_at == datetime(2099, 7, 1, 15, tzinfo=UTC)
    assert set(cup.owners.all()) == {owner, rival}
    assert cup.components_id != GAMES[GAME].components.hash

    form = client.get("/ladders/cup/settings/").context["form"]
    unchanged = {field.name: field.value() for field in form if field.value() is not None}
    assert client.post("/ladders/cup/settings/", unchanged | {"title": "Plate"}).status_code == 302
    cup.title = "Plate"
    assert Ladder.objects.values().get() == {
        name: getattr(cup, name) for name in Ladder.objects.values().get()
    }


def test_a_wrong_setting_is_named_and_creates_nothing(client, house_bots, owner, rival, staff):
    client.force_login(staff)
    for name, value in [
        ("seats", 9),
        ("slug", "industrial-waste"),
        ("owners", "owner nobody"),
        ("bank_ms", 10**30),
        ("closes_at", "0001-01-01T00:00"),
        ("time_zone", "../../etc"),
        ("components", SimpleUploadedFile("components.toml", b"not toml")),
    ]:
        assert list(client.post("/new-ladder/", NEW_LADDER | {name: value}).context["form"].errors) == [name]
    late = client.post("/new-ladder/", NEW_LADDER | {"opens_at": "2099-08-01T00:00"})
    assert "must open before it closes" in late.text
    assert not Ladder.objects.exists()


def test_staff_void_and_restore_matches(client, league, staff):
    client.force_login(staff)
    pk, rating = league.match.pk, Rating.objects.filter(submission=league.mine)
    assert "Give a reason" in client.post(f"/matches/{pk}/ruling/", follow=True).text
    assert "A power cut" in client.post(f"/matches/{pk}/ruling/", {"reason": "A power cut"}, follow=True).text
    assert rating.get().matches == 3
    client.post(f"/ladders/{GAME}/void/", {"matches": f"{pk}, {pk + 1}-{pk + 2}", "reason": "A bad clock"})
    assert rating.get().matches == 1
    client.post(f"/ladders/{GAME}/void/", {"matches": f"{pk}-{pk + 3}", "restore": ""})
    assert rating.get().matches == 4


def test_staff_disqualify_and_reinstate_a_bot(client, league, staff):
    client.force_login(staff)
    ruling = f"/entries/{league.theirs.bot.entries.get().pk}/ruling/"
    client.post(ruling, {"ruling": "disqualify", "reason": "Copied"})
    response = client.get(f"/ladders/{GAME}/")
    assert "Copied" in response.text
    assert league.theirs not in [row.rating.submission for row in response.context["rows"]]
    client.post(ruling, {"ruling": "reinstate"})
    assert "Copied" not in client.get(f"/ladders/{GAME}/").text
