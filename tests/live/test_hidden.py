"""Nothing hidden is in the bytes served: they are the same for any deal that the reader cannot tell apart."""

import re
from random import Random

import orjson
import pytest

from arena.live import playing
from arena.live.models import LiveMatch
from arena.live.players import Player
from arena.live.queries import find
from arena.live.showing import state_for
from arena.live.starting import start, start_from
from arena.matches.queue import queue_deal
from arena.matches.terms import default_terms
from arena.refusals import Refused
from arena.replay.deltas import decoded
from arena.submissions.house import house_submission, install_house_bots
from arena.submissions.models import Bot
from engines import GAMES
from tests.api.calls import call, refusal
from tests.cast import GAME, finish_next, ready
from tests.live.scenes import play_randomly, take_turns, true_state
from tests.runner.scripted import source


def served(live, user):
    """Every byte that the API gives this reader, and that the page's state is made of."""
    page = orjson.dumps(state_for(find(live.pk), Player(user), frames=True))
    return call("get", f"live/{live.pk}", user).content + page


@pytest.mark.parametrize("game", sorted(GAMES))
def test_a_reader_is_served_the_same_bytes_whatever_is_hidden_from_them(game, owner, staff, monkeypatch):
    install_house_bots([game])
    live = start(Player(owner), game, seat=0)
    live = play_randomly(live, until=lambda live: live.turn > 30 and live.waiting_for == 0)
    truth, engine = true_state(live), GAMES[game]
    for user, seat in ((owner, 0), (staff, None), (None, None)):
        real = served(live, user)
        assert live.seed.lstrip("0").encode() not in real
        assert str(int(live.seed, 16)).encode() not in real

        # The seed and the other seats' moves are replaced, and the game is replayed from the true ones.
        masked = [move | {"move": str(at), "cpu_us": 77} for at, move in enumerate(live.moves)]
        masked = [move | {"by": "forced"} if move["seat"] != seat else move for move in masked]
        LiveMatch.objects.filter(pk=live.pk).update(seed="1", moves=masked)
        with monkeypatch.context() as patch:
            new, apply = engine.new, type(truth).apply
            patch.setattr(
                engine, "new", lambda players, _, *rest, new=new: new(players, int(live.seed, 16), *rest)
            )
            patch.setattr(
                type(truth), "apply", lambda it, at, apply=apply: apply(it, live.moves[int(at)]["move"])
            )
            assert served(live, user) == real
        LiveMatch.objects.filter(pk=live.pk).update(seed=live.seed, moves=live.moves)

        # What is left comes from the engine, and is its view for that reader alone.
        state, replay = state_for(live, Player(user), frames=True), engine.new(4, int(live.seed, 16))
        steps = [(replay.opening(), replay.view(seat))]
        steps += [(replay.apply(move["move"]), replay.view(seat)) for move in live.moves]
        seen = [[told for event in events if (told := event.view(seat))] for events, _ in steps]
        frames = list(decoded(state["replay"]["frames"]))
        assert [frame["view"] for frame in frames] == [view for _, view in steps]
        assert [frame["events"] for frame in frames] == seen
        assert (state["view"], state["events"]) == (
            truth.view(seat),
            [each for step in seen for each in step],
        )
        assert state["legal"] == (list(truth.legal()) if seat == 0 else [])
        for frame in frames:
            hidden = [points for number, points in enumerate(frame["tally"]) if number != seat]
            assert {points.get(source) for points in hidden for source in engine.secret_points} <= {None}


def test_the_bytes_hold_a_seats_own_hand_and_no_other(ann, bob):
    live = start(ann, GAME, [None], seat=0)
    playing.join(bob, live.pk, live.seats.get(number=1).invitation)
    live = play_randomly(find(live.pk), until=lambda live: live.turn > 8)
    hands = [true_state(live).view(seat)["players"][seat]["hand"] for seat in (0, 1)]
    for user, own in ((ann.user, hands[:1]), (bob.user, hands[1:]), (None, [])):
        found = re.findall(rb'"hand": ?(\{.*?\})', call("get", f"live/{live.pk}", user).content)
        assert [orjson.loads(each) for each in found] == own


def test_a_hint_comes_from_the_seats_own_knowledge_and_only_that_seat_gets_it(ann, bob, live_worker):
    live = start(ann, GAME, [None], seat=0)
    playing.join(bob, live.pk, live.seats.get(number=1).invitation)
    live = play_randomly(find(live.pk), until=lambda live: live.turn > 8 and live.waiting_for == 0)
    state = state_for(live, ann)
    # This adviser gives the last legal move if it was told just what the seat knows, and otherwise crashes.
    expected = {name: state[name] for name in ("turn", "view", "events", "legal")}
    expected |= {"type": "turn", "time_ms": 2050}
    checks = source(
        start=f"assert message['seed'] == {live.turn}",
        turn=f"assert message == {expected!r}; move = message['legal'][-1]",
    )
    Bot.objects.filter(game=GAME, name="expert").update(name="former")
    ready(house_submission(GAME, "greedy").owner, "expert", checks)

    with pytest.raises(Refused, match="not your move"):
        playing.ask_hint(bob, live.pk, live.turn)
    playing.ask_hint(ann, live.pk, live.turn)
    assert state_for(find(live.pk), ann)["hint_pending"]
    live = take_turns(live_worker, live, moves=0)
    assert [state_for(live, each)["hint"] for each in (ann, bob, Player())] == [
        state["legal"][-1],
        None,
        None,
    ]
    assert take_turns(live_worker, live, ann, bob, moves=1).hint == ""


def test_the_real_expert_gives_a_legal_hint(ann, greedy, live_worker):
    live = take_turns(live_worker, start(ann, GAME, [greedy], seat=0), ann, moves=1)
    playing.ask_hint(ann, live.pk, live.turn)
    state = state_for(take_turns(live_worker, live, moves=0), ann)
    assert state["hint"] in state["legal"]


def test_nobody_looks_ahead_by_taking_back_among_friends_or_after_the_end(ann, bob, greedy):
    friendly = play_randomly(start(ann, GAME, [None], seat=0), until=lambda live: live.turn > 5)
    with pytest.raises(Refused, match="only when playing alone"):
        playing.take_back(ann, friendly.pk, friendly.turn)
    over = play_randomly(start(ann, GAME, [greedy], seat=0))
    with pytest.raises(Refused, match="This match is finished"):
        playing.take_back(ann, over.pk, over.turn)


def test_only_those_playing_get_an_invitation_and_nobody_sees_two_seats(ann, bob):
    live = start(ann, GAME, [None, None], seat=0)
    first, second = (seat.invitation for seat in live.seats.all()[1:])
    assert first.encode() in served(live, ann.user)
    assert first.encode() not in served(live, bob.user)
    playing.join(bob, live.pk, first)
    playing.leave(bob, live.pk)
    with pytest.raises(Refused, match="You have seen another seat's cards"):
        playing.join(bob, live.pk, second)


def test_an_abandoned_match_keeps_its_seed(ann, greedy):
    live = start(ann, GAME, [greedy], seat=0)
    playing.leave(ann, live.pk)
    assert (find(live.pk).status, find(live.pk).match) == ("abandoned", None)
    assert live.seed.encode() not in served(live, ann.user)


def test_play_from_here_opens_no_deal_that_is_still_secret(ann, greedy):
    lineup = [house_submission(GAME, "greedy")] * 2
    first, second = queue_deal(default_terms(GAMES[GAME]), lineup, "ladder")
    asked = {"data": {"from_match": first.pk, "turn": 0}, "content_type": "application/json"}
    assert refusal(call("post", "live", ann.user, **asked)) == (
        400,
        f"There is no finished match {first.pk}.",
    )
    assert finish_next() == first
    with pytest.raises(Refused, match="no finished match"):
        start_from(ann, second.pk, 0)
    with pytest.raises(Refused, match="no seat can be left open"):
        start_from(ann, first.pk, 0, [None])
    live = start_from(ann, first.pk, Random(1).randrange(20))
    assert first.deal.seed.encode() not in served(live, ann.user)
    assert play_randomly(live).match.deal != first.deal
