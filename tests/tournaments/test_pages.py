import csv
import re
from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from arena.ladders.configuration import install_default_ladders
from arena.matches.models import Match
from arena.tournaments.models import Tournament
from tests.cast import GAME, ready
from tests.tournaments.event import field, hold, play, play_out

pytestmark = pytest.mark.usefixtures("house_bots")
CREATE = f"/tournaments/new/{GAME}/"


def filled_in(submissions, **changes):
    form = {"name": "Cup", "format": "knockout", "seats": 2, "deals": 3, "entry": "chosen", "ladder": GAME}
    return {**form, "entrants": [submission.bot_id for submission in submissions], **changes}


def test_the_form_estimates_without_creating_and_then_schedules_in_the_organisers_time_zone(client, staff):
    install_default_ladders()
    client.force_login(staff)
    form = filled_in(field(5), starts_at="2999-01-01T09:00", time_zone="Asia/Tokyo", rounds=4, top=9)
    assert "<dt>Matches</dt><dd>24</dd>" in client.post(CREATE, {**form, "estimate": "", "name": ""}).text
    assert not Tournament.objects.exists()

    page = client.post(CREATE, form, follow=True).text
    tournament = Tournament.objects.get()
    assert tournament.starts_at == datetime(2999, 1, 1, tzinfo=UTC)
    assert all(words in page for words in ("<dd>24</dd>", "Likely to take", "Seed 5", "Winner of table 2"))

    client.post(f"/tournaments/{tournament.pk}/manage/", {"starts_at": ""})
    assert Tournament.objects.get().starts_at is None


def test_a_refused_form_says_why_and_keeps_what_was_typed(client, staff):
    install_default_ladders()
    client.force_login(staff)
    submissions = field(1)
    assert "Choose at least two entrants." in client.post(CREATE, filled_in(submissions)).text
    page = client.post(CREATE, filled_in([], entry="top", top=4, name="Spring")).text
    assert "needs two entrants" in page
    assert 'value="Spring"' in page
    assert not Tournament.objects.exists()


def test_only_staff_direct_and_only_its_owner_enters_or_withdraws_a_bot(client, owner, rival):
    tournament = hold([], entry="open")
    url, mine, theirs = tournament.get_absolute_url(), ready(owner).bot_id, ready(rival).bot_id
    client.force_login(owner)
    for path in ("/tournaments/new/", CREATE, f"{url}manage/", f"{url}steer/"):
        assert client.post(path, {"action": "cancel"}).status_code == 403
    assert client.post(f"{url}register/", {"bot": theirs}).status_code == 403
    assert "bot is entered." in client.post(f"{url}register/", {"bot": mine}, follow=True).text

    leave = f"{url}entrants/{tournament.entrants.get().pk}/withdraw/"
    client.force_login(rival)
    assert client.post(leave).status_code == 403
    client.force_login(owner)
    assert "bot is withdrawn." in client.post(leave, follow=True).text


@pytest.mark.parametrize("format", ["round-robin", "swiss", "knockout"])
def test_pages_take_as_many_queries_for_a_large_field_as_for_a_small_one(client, staff, format):
    submissions, counts = field(24), []
    for size in (4, 24):
        client.force_login(staff)  # A session's first page costs more than its later ones.
        Tournament.objects.update(status="cancelled")
        Match.objects.filter(status="queued").update(status="cancelled")
        url = hold(submissions[:size], format, seats=3).get_absolute_url()
        play(2)
        table = f"{url}rounds/1/tables/2/" if format == "knockout" else f"{url}rounds/1/tables/1/"
        with CaptureQueriesContext(connection) as queries:
            for path in (url, f"{url}matches/", table, f"{url}manage/", "/tournaments/", CREATE):
                assert client.get(path).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_every_replay_is_reached_through_its_round_and_table_and_links_back(client):
    tournament = hold(field(4), "round-robin")
    play_out(tournament)
    url, found = tournament.get_absolute_url(), set()
    for round in (1, 2, 3):
        for table in re.findall(rf'href="({url}rounds/[^"]+)"', client.get(url, {"round": round}).text):
            found |= set(map(int, re.findall(r'href="/matches/(\d+)/"', client.get(table).text)))
    assert found == set(Match.objects.values_list("pk", flat=True))
    assert f'href="{table}"' in client.get(f"/matches/{max(found)}/").text
    assert client.get(url, {"round": "x"}).status_code == 400
    assert client.get(f"{url}rounds/9/tables/99999999/").status_code == 404


def test_a_knockout_too_large_to_draw_whole_lists_its_early_rounds(client):
    page = client.get(hold(field(34), "knockout").get_absolute_url()).text
    assert page.count('class="bracket-round"') == 5
    assert page.count('class="table-sheet"') == 32


def test_names_stay_text_on_the_page_and_in_a_spreadsheet(client, owner):
    names = ["=1+1", "@SUM(A1)", 'a;=2,"<b>', "-é"]
    tournament = hold([ready(owner, name) for name in names], "knockout", name='<i>"Cup"')
    play_out(tournament)
    page = client.get(tournament.get_absolute_url()).text
    assert '"<b>' not in page
    assert '<i>"' not in page

    response = client.get(f"{tournament.get_absolute_url()}standings.csv")
    assert response["Content-Disposition"] == 'attachment; filename="icup-standings.csv"'
    text = response.content.decode("utf-8-sig")
    rows = list(csv.DictReader(text.splitlines()))
    assert {row["bot"] for row in rows} == {"'=1+1", "'@SUM(A1)", "a;'=2,\"<b>", "'-é"}
    assert [(row["rank"], row["matches"]) for row in rows] == [("1", "4"), ("2", "4"), ("3", "2"), ("4", "2")]
