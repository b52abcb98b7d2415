"""People and real, sandboxed bots in one match."""

import zlib
from datetime import timedelta

import orjson
import pytest
from django.db.models import F

from arena.live import limits, playing
from arena.live.models import LiveMatch, LiveWorker
from arena.live.players import Player
from arena.live.queries import find, finished_matches_of
from arena.live.showing import state_for
from arena.live.starting import start, start_from
from arena.live.worker import LiveWorkerProcess
from arena.matches.records import private_logs, record_of
from arena.refusals import Forbidden, Refused, Stale
from arena.replay import frames
from arena.replay.deltas import decoded
from arena.runner.log import by_turn
from arena.runner.record import messages
from arena.submissions.house import house_submission, install_house_bots
from engines import GAMES
from tests.cast import GAME, ready
from tests.live.scenes import play_randomly, take_turns
from tests.runner.scripted import source

DIGEST = "import zlib; print(zlib.crc32(line.strip().encode()), file=sys.stderr)"
WITNESS = source(start=DIGEST, turn=DIGEST, end=DIGEST)
"""It logs a checksum of each line that it is sent."""


def assert_was_sent_the_records_messages(live, seat, reader):
    sent = [message for to, message in messages(record_of(live.match)) if to == seat]
    logged = list(by_turn(private_logs(live.match, reader)[seat]).values())
    assert len(sent) > 5
    assert logged == [str(zlib.crc32(orjson.dumps(message))) for message in sent]


def wait(live, time):
    LiveMatch.objects.filter(pk=live.pk).update(moved_at=F("moved_at") - time)


@pytest.mark.parametrize("game", sorted(GAMES))
def test_a_person_plays_to_the_end_and_the_match_is_an_ordinary_replay(game, owner, live_worker):
    install_house_bots([game])
    opponents = [house_submission(game, "random").pk] * (GAMES[game].players[0] - 1)
    live = start(Player(owner), game, opponents, seat=1)
    live = play_randomly(live, until=lambda live: live.turn >= 40)
    live = take_turns(live_worker, live, Player(owner))

    record = record_of(live.match)
    assert (live.status, record["purpose"], record["seed"]) == ("finished", "live", live.seed)
    assert [seat["submission"] for seat in record["seats"]] == [opponents[0], None, *opponents[1:]]
    assert {move["by"] for move in record["moves"] if move["seat"] == 1} - {"forced"} == {"person"}
    assert list(finished_matches_of(owner)) == [live.match]
    shown, replay = state_for(live, Player(owner), frames=True)["replay"], frames(record, "1")
    assert list(decoded(shown["frames"])) == list(decoded(replay["frames"]))
    assert (shown["outcome"], shown["seats"]) == (replay["outcome"], replay["seats"])


def test_a_bot_gets_the_messages_of_any_match_however_often_it_is_restarted(ann, live_worker):
    live = start(ann, GAME, [ready(ann.user, "witness", WITNESS).pk], seat=0)
    for _ in range(3):
        live = take_turns(live_worker, live, ann, moves=3)
        live_worker.close()
    playing.take_back(ann, live.pk, live.turn)
    assert_was_sent_the_records_messages(take_turns(live_worker, live, ann), 1, ann.user)


def test_a_move_sent_twice_is_made_once_and_a_wrong_one_changes_nothing(ann, bob, greedy, live_worker):
    live = take_turns(live_worker, start(ann, GAME, [greedy], seat=0), ann, moves=1)
    legal = state_for(live, ann)["legal"]
    with pytest.raises(Refused, match="'fly' is not a legal move"):
        playing.move(ann, live.pk, live.turn, "fly")
    with pytest.raises(Forbidden):
        playing.move(bob, live.pk, live.turn, legal[0])
    with pytest.raises(Stale, match="has not come"):
        playing.move(ann, live.pk, live.turn + 1, legal[0])
    playing.move(ann, live.pk, live.turn, legal[0])
    with pytest.raises(Stale, match="has passed"):
        playing.move(ann, live.pk, live.turn, legal[0])
    assert find(live.pk).turn == live.turn + 1


def test_a_fault_hands_the_seat_to_the_passive_move_and_its_log_outlasts_a_restart(ann, live_worker):
    crasher = ready(ann.user, "crasher", source(turn="assert asked < 3, 'I give up'"))
    live = take_turns(live_worker, start(ann, GAME, [crasher.pk], seat=0), ann, moves=8)
    assert state_for(live, Player())["seats"][1]["fault"]["kind"] == "crash"
    live_worker.close()
    live = take_turns(live_worker, live, ann)
    record = record_of(live.match)
    later = record["moves"][record["seats"][1]["fault"]["turn"] :]
    assert {move["by"] for move in later if move["seat"] == 1} == {"passive"}
    assert [seat["rank"] for seat in record["seats"]] == [1, 2]
    assert "I give up" in private_logs(live.match, ann.user)[1]


def test_a_bot_that_fails_while_it_is_resumed_faults_at_its_next_turn(ann, live_worker):
    live = start(ann, GAME, [ready(ann.user, "crasher", source(turn="assert asked < 2")).pk], seat=0)
    live = play_randomly(live, until=lambda live: live.turn > 12 and live.waiting_for == 0)
    record = record_of(take_turns(live_worker, live, ann).match)
    fault = record["seats"][1]["fault"]
    assert fault["turn"] > live.turn
    assert record["moves"][fault["turn"]] | {"move": ""} == {
        "seat": 1,
        "move": "",
        "by": "passive",
        "cpu_us": 0,
    }


def test_taking_back_restores_the_position_once_and_undoes_a_later_fault(ann, live_worker):
    crasher = ready(ann.user, "crasher", source(turn="assert asked < 3"))
    live = start(ann, GAME, [crasher.pk], seat=0)
    while not live.faults:
        before = take_turns(live_worker, live, ann, moves=0)
        live = take_turns(live_worker, live, ann, moves=1)
    playing.take_back(ann, live.pk, live.turn)
    with pytest.raises(Stale):
        playing.take_back(ann, live.pk, live.turn)
    after = take_turns(live_worker, live, ann, moves=0)
    assert (after.moves, after.faults, after.waiting_for) == (before.moves, [], 0)
    assert state_for(after, ann, frames=True, since=live.turn, epoch=live.epoch)["replay"]["first"] == 0


def test_friends_share_a_match_and_a_bot_replaces_one_who_is_absent(ann, bob, live_worker):
    live = start(ann, GAME, [None], seat=0)
    invitation, guest = state_for(live, ann)["seats"][1]["invitation"], Player(visitor="a key")
    assert playing.join(ann, live.pk, invitation) == 0
    with pytest.raises(Refused, match="invitation has been used, or is not for this match"):
        playing.join(bob, live.pk, "a guess")
    assert playing.join(guest, live.pk, invitation) == playing.join(guest, live.pk, invitation) == 1
    with pytest.raises(Refused, match="invitation has been used"):
        playing.join(bob, live.pk, invitation)

    live = take_turns(live_worker, live, ann, guest, moves=6)
    while live.waiting_for != 1:
        live = take_turns(live_worker, live, ann, guest, moves=1)
    with pytest.raises(Refused, match="Guest can be replaced after keeping you waiting for 2 minutes"):
        playing.replace(ann, live.pk, 1)
    wait(live, limits.ABSENT_AFTER)
    playing.replace(ann, live.pk, 1)
    assert state_for(find(live.pk), guest)["you"] is None
    with pytest.raises(Refused, match="only when playing alone"):
        playing.take_back(ann, live.pk, live.turn)
    assert take_turns(live_worker, live, ann, moves=2).moves[live.turn]["by"] == "bot"


def test_a_bot_that_takes_over_a_seat_hears_all_that_the_seat_has_seen(ann, bob, live_worker):
    live = start(ann, GAME, [None], seat=0)
    playing.join(bob, live.pk, live.seats.get(number=1).invitation)
    live = play_randomly(find(live.pk), until=lambda live: live.turn > 20)
    playing.leave(bob, live.pk)
    live.seats.filter(number=1).update(submission=ready(bob.user, "witness", WITNESS))
    assert_was_sent_the_records_messages(take_turns(live_worker, live, ann), 1, bob.user)


def test_playing_from_a_turn_keeps_the_deal_the_moves_and_the_bots(ann, bob, greedy, live_worker):
    witness = ready(bob.user, "witness", WITNESS)
    source_match = play_randomly(start(ann, GAME, [greedy, witness.pk], seat=0)).match
    record = record_of(source_match)
    turn = next(at for at, move in enumerate(record["moves"]) if at > 60 and move["seat"] == 1)
    live = start_from(bob, source_match.pk, turn)
    assert [seat.name for seat in live.seats.all()] == ["expert", "rival", "witness"]

    live = start_from(bob, source_match.pk, turn, [greedy, witness.pk])
    with pytest.raises(Refused, match="only a move of your own"):
        playing.take_back(bob, live.pk, turn)
    live = take_turns(live_worker, live, bob)
    again = record_of(live.match)
    assert (again["seed"], again["moves"][:turn]) == (record["seed"], record["moves"][:turn])
    assert_was_sent_the_records_messages(live, 2, bob.user)


@pytest.mark.parametrize("limit", ["BOTYARD_LIVE_WARM", "BOTYARD_LIVE_MEMORY_MIB"])
def test_past_a_limit_the_longest_idle_match_sleeps_and_is_resumed(limit, ann, greedy, live_worker, settings):
    first = take_turns(live_worker, start(ann, GAME, [greedy], seat=0), ann, moves=2)
    live_worker.beat()
    one = LiveWorker.objects.get().memory_mib
    assert one > 2
    setattr(settings, limit, 1 if limit.endswith("WARM") else one * 3 // 2)
    second = take_turns(live_worker, start(ann, GAME, [greedy], seat=0), ann, moves=1)
    assert [bool(find(each.pk).worker) for each in (first, second)] == [False, True]
    assert take_turns(live_worker, first, ann, moves=2).turn > first.turn + 2
    live_worker.beat()
    assert LiveWorker.objects.get().warm == 1


def test_an_idle_match_is_put_to_sleep(ann, greedy, live_worker, monkeypatch):
    live = take_turns(live_worker, start(ann, GAME, [greedy], seat=0), ann, moves=1)
    monkeypatch.setattr("arena.live.worker.SLEEP_AFTER", timedelta(0))
    wait(live, limits.SLEEP_AFTER)
    live_worker.catch_up(), live_worker.beat()
    assert (LiveWorker.objects.get().warm, state_for(find(live.pk), ann)["asleep"]) == (0, True)


def test_two_workers_that_both_think_a_match_theirs_make_each_move_once(ann, greedy, live_worker, runner):
    live, other = start(ann, GAME, [greedy], seat=0), LiveWorkerProcess(runner, ["python"])
    for worker in (live_worker, other) * 2:  # They have one name, so neither leaves the match alone.
        live = take_turns(worker, live, ann, moves=2)
    other.close()
    runner.check_replay(
        record_of(take_turns(live_worker, live, ann).match) | {"component_set": live.component_set.data}
    )


def test_a_game_that_fails_blames_no_bot_and_holds_up_no_other_match(ann, greedy, live_worker):
    broken, sound = (start(ann, GAME, [greedy], seat=1) for _ in range(2))
    impossible = [{"seat": 0, "move": "fly", "by": "bot", "cpu_us": 0}]
    LiveMatch.objects.filter(pk=broken.pk).update(moves=impossible, turn=1, waiting_for=None)
    assert take_turns(live_worker, sound, ann, moves=2).turn > 2
    broken = find(broken.pk)
    assert (broken.status, broken.faults, broken.failures >= 2) == ("playing", [], True)
    assert "played 'fly', and now cannot" in broken.error
