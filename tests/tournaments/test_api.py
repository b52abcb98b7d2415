import pytest

from arena.tournaments.models import Tournament
from tests.api.calls import call, get, refusal
from tests.cast import GAME, ready, upload
from tests.tournaments.event import field, hold, play, play_out

pytestmark = pytest.mark.usefixtures("house_bots")


def post(route, user, **body):
    return call("post", route, user, data=body, content_type="application/json")


def five_fields(submissions, **changes):
    entrants = [submission.pk for submission in submissions]
    return {"name": "Cup", "game": GAME, "format": "swiss", "players": 4, "entrants": entrants, **changes}


def test_five_fields_start_a_tournament_whose_counts_agree_with_the_match_list(staff):
    body = five_fields(field(5))
    estimate = post("tournaments/estimate", staff, **body).json()
    assert not Tournament.objects.exists()
    response = post("tournaments", staff, **body)
    assert (response.status_code, response.json()["status"]) == (201, "running")
    route = f"tournaments/{response.json()['id']}"

    def counts_agree():
        for row in get(route)["standings"]:
            assert row["matches"] == len(
                get(f"matches?submission={row['submission']}&status=finished")["items"]
            )

    play(3)
    counts_agree()
    assert get(route)["progress"]["played"] == 3
    play_out(Tournament.objects.get())
    counts_agree()

    ended = get(route)
    assert ended["status"] == "finished"
    assert (ended["standings"][0]["rank"], ended["standings"][0]["submission"]) == (1, body["entrants"][-1])
    assert len(get(f"matches?tournament={ended['id']}")["items"]) == estimate["matches"] == 48
    assert get(f"matches?tournament={ended['id'] + 1}")["items"] == []
    assert [table["fillers"] for table in get(f"{route}/rounds/1")["items"]] == [1, 2]
    assert [item["id"] for item in get("tournaments")["items"]] == [ended["id"]]


def test_a_wrong_request_says_why_and_creates_nothing(staff, owner):
    submissions = field(2)
    one, other = (submission.pk for submission in submissions)
    cases = [
        ({"game": "chess"}, "There is no game 'chess'"),
        ({"format": "league"}, "format: Input should be"),
        ({"players": 8}, "players: Kyoto Protocol is for 2 to 7 players"),
        ({"players": -1}, "players: "),
        ({"name": " "}, "name: "),
        ({"name": "a\0b"}, "name: "),
        ({"description": "\ud800"}, "description: "),
        ({"deals": 0}, "deals: "),
        ({"deals": 10**30}, "deals: "),
        ({"format": "knockout", "rounds": 3}, "Only a Swiss"),
        ({"entrants": [one]}, "at least two"),
        ({"entrants": [one, one]}, "more than once"),
        ({"entrants": [one, other + 99]}, "There is no submission"),
        ({"entrants": [one, upload(owner).pk]}, "is pending"),
        ({"entrants": [one, ready(owner, game="stinky-business").pk]}, "does not play"),
        ({"entrants": list(range(1, 2000))}, "at most 1,024"),
        ({"starts_at": "2001-01-01T00:00Z"}, "has passed"),
        ({"starts_at": "9999-12-31T23:59-10:00"}, "Check the year"),
        ({"starts_at": "2999-01-01T00:00"}, "timezone"),
        ({"start_at": "2999-01-01T00:00Z"}, "start_at: Extra"),
    ]
    for changes, words in cases:
        status, detail = refusal(post("tournaments", staff, **five_fields(submissions, **changes)))
        assert (status, words in detail) == (400, True), (changes, detail)
    assert not Tournament.objects.exists()


def test_only_staff_create_and_steer(owner):
    submissions = field(2)
    pk = hold(submissions).pk
    for route in ("", "/estimate", *(f"/{pk}/{deed}" for deed in ("start", "pause", "resume", "cancel"))):
        assert post(f"tournaments{route}", None, **five_fields(submissions)).status_code == 401
        assert post(f"tournaments{route}", owner, **five_fields(submissions)).status_code == 403
    assert post(f"tournaments/{pk}/schedule", owner, starts_at=None).status_code == 403
    assert refusal(call("get", f"tournaments/{pk + 1}"))[0] == 404


def test_staff_schedule_and_steer_one_that_owners_register_for(staff, owner, rival):
    created = post("tournaments", staff, **five_fields([], registration=True)).json()
    route = f"tournaments/{created['id']}"
    assert (created["status"], created["standings"]) == ("scheduled", [])
    scheduled = post(f"{route}/schedule", staff, starts_at="2999-01-01T12:00+02:00")
    assert (scheduled.status_code, get(route)["starts_at"]) == (200, "2999-01-01T10:00:00Z")

    mine, theirs = ready(owner).bot_id, ready(rival).bot_id
    assert post(f"{route}/entrants", owner, bot=theirs).status_code == 403
    entrant = post(f"{route}/entrants", owner, bot=mine).json()["id"]
    assert post(f"{route}/entrants", rival, bot=theirs).status_code == 201

    statuses = [post(f"{route}/{deed}", staff).json()["status"] for deed in ("start", "pause", "resume")]
    assert statuses == ["running", "paused", "running"]
    assert refusal(post(f"{route}/resume", staff)) == (400, "Cup is running, so it cannot be resumed.")
    assert call("delete", f"{route}/entrants/{entrant}", rival).status_code == 403
    assert call("delete", f"{route}/entrants/{entrant}", owner).status_code == 204
    assert [row["withdrawn"] for row in get(route)["standings"]] == [False, True]
    assert post(f"{route}/cancel", staff).json()["status"] == "cancelled"
