import orjson
import pytest

from arena.api.live import LiveOut
from arena.live.players import Player
from arena.live.queries import find
from arena.live.showing import state_for
from arena.live.starting import start
from arena.long_polls import HEADER
from arena.matches.results import recent_results
from tests.api.calls import call, get, refusal
from tests.cast import GAME, ready
from tests.live.scenes import play_randomly


def post(route, user, **body):
    return call("post", route, user, data=body, content_type="application/json")


def test_a_script_starts_a_match_moves_and_waits_for_its_turn(owner, rival, greedy, live_worker):
    started = post("live", owner, game=GAME, opponents=[greedy] * 2, seat=1)
    assert (started.status_code, started.json()["you"], started.json()["match"]) == (201, 1, None)
    route = f"live/{started.json()['id']}"
    live_worker.catch_up()
    state, public = get(route, owner), get(route)
    assert (public["you"], public["legal"], public["view"]["you"]) == (None, [], None)
    assert [each["id"] for each in get("live", owner)["items"]] == [state["id"]]

    waiting = call("get", f"{route}?after={state['version']}", owner)
    assert (waiting.status_code, waiting[HEADER]) == (204, find(state["id"]).topic)
    assert "no-store" in call("get", route, owner)["Cache-Control"]
    assert LiveOut(**state).model_dump() == state
    move = {"turn": state["turn"], "move": state["legal"][0]}
    assert refusal(post(f"{route}/moves", rival, **move)) == (403, "You have no seat in this match.")
    assert refusal(post(f"{route}/moves", owner, **move | {"move": "fly"}))[0] == 400
    assert post(f"{route}/moves", owner, **move).json()["turn"] == state["turn"] + 1
    assert refusal(post(f"{route}/moves", owner, **move))[0] == 409
    news = call("get", f"{route}?after={state['version']}&since={state['turn'] + 1}", owner)
    assert HEADER not in news
    assert state["events"] + news.json()["events"] == get(route, owner)["events"] != state["events"]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({}, "Give a `game`"),
        ({"game": GAME, "turn": 3}, "as `from_match`"),
        ({"game": GAME, "opponents": []}, "players, not 1"),
        ({"game": GAME, "opponents": [999999]}, "no submission 999999"),
        ({"game": GAME, "seat": 4}, "the seats are 0 to 3, not 4"),
    ],
)
def test_a_request_that_cannot_start_a_match_is_told_why(body, words, owner, greedy):
    status, sentence = refusal(post("live", owner, **body))
    assert (status, words in sentence) == (400, True)


def test_a_finished_match_is_left_out_of_lists_exports_and_results_unless_asked_for(ann, client):
    bot = ready(ann.user)
    live = play_randomly(start(ann, GAME, [bot.pk], seat=0))
    assert get(f"live/{live.pk}")["match"] == live.match_id
    record = get(f"matches/{live.match_id}")
    assert [(seat["bot"], seat["submission"]) for seat in record["seats"]] == [
        ("owner", None),
        ("bot", bot.pk),
    ]
    assert [log["seat"] for log in get(f"matches/{live.match_id}/logs", ann.user)["items"]] == [1]
    assert recent_results(bot.pk).matches == 0

    def exported(query):
        return [orjson.loads(line) for line in b"".join(call("get", f"export?{query}")).splitlines()]

    for query in ("", f"bot={bot.bot_id}&"):
        assert get(f"matches?{query}")["items"] == exported(query) == []
        assert [each["id"] for each in get(f"matches?{query}purpose=live")["items"]] == [live.match_id]
        assert exported(f"{query}purpose=live") == [record]
    assert "person" in {row["by"] for row in exported("purpose=live&rows=true")}

    client.force_login(ann.user)
    page = client.get(f"/matches/{live.match_id}/").text
    assert ["in person" in page, "/seats/0.json" in page, "/seats/1.json" in page] == [True, False, True]
    assert client.get(f"/matches/{live.match_id}/seats/1.json").status_code == 200


def test_a_state_takes_no_query_for_each_seat(owner, greedy, live_worker, django_assert_num_queries):
    live_id = post("live", owner, game=GAME, opponents=[greedy] * 3).json()["id"]
    live_worker.catch_up()
    with django_assert_num_queries(3):  # The match, its seats, and whether there is an adviser.
        assert state_for(find(live_id), Player(owner), frames=True)["can_hint"]
