from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from arena.ladders import ratings
from arena.ladders.configuration import change_ladder, install_default_ladders
from arena.ladders.models import Ladder
from arena.ladders.scheduling import advance_ladders
from arena.ladders.standings import standings
from arena.matches import leases, queue
from arena.matches.models import Match, Seat, Worker
from arena.submissions.models import Submission
from bots.house import house_bots as house_files
from engines import GAMES
from tests.cast import ready
from tests.ladders.league import board, entered, open_matches, play_queue, play_until_rest


def test_a_new_site_has_a_deal_queued_for_every_game_after_one_pass(house_bots):
    install_default_ladders()
    install_default_ladders()
    advance_ladders()
    assert Ladder.objects.count() == len(GAMES)
    for slug, game in GAMES.items():
        ladder = Ladder.objects.get(slug=slug)
        assert (ladder.seats, ladder.beta, ladder.match_weight) == (4, game.beta, game.match_weight)
        assert board(ladder).keys() == house_files(slug).keys()
        assert open_matches().filter(game=slug, on_ladder__ladder=ladder).count() == 4


def test_matches_played_in_the_sandbox_are_rated(ladder, owner, worker):
    ready(owner, "mine")
    ladder.entries.filter(bot__name="expert").update(disqualified="It is too slow for a test.")
    advance_ladders()
    while worker.play_next():
        pass
    assert advance_ladders()
    mine = board(ladder)["mine"]
    assert (mine.matches, mine.faults) == (4, 0)
    assert mine.sigma < 6


def test_a_ladder_rests_at_two_queries_a_pass_and_wakes_for_a_newcomer(
    ladder, owner, django_assert_num_queries
):
    play_until_rest()
    assert [rating.matches for rating in board(ladder).values()] == [12, 12, 12]
    with django_assert_num_queries(2):
        assert not advance_ladders()

    ready(owner, "strong")
    play_until_rest()
    assert list(board(ladder)) == ["strong", "expert", "greedy", "random"]
    assert board(ladder)["strong"].matches == board(ladder)["strong"].wins == 12
    assert Ladder.objects.get().resting


def test_raising_the_number_of_matches_wakes_a_ladder(ladder):
    play_until_rest()
    change_ladder(ladder, house_matches=16, rest_matches=16)
    play_until_rest()
    assert board(ladder)["greedy"].matches == 16


def test_house_bots_rest_once_they_are_told_apart(ladder):
    change_ladder(ladder, rest_matches=400)
    play_until_rest()
    rows = standings(ladder).rows
    assert [row.rating.submission.bot.name for row in rows] == ["expert", "greedy", "random"]
    assert not any(row.close_to_next for row in rows)
    assert 8 < rows[0].rating.matches < 400


def test_house_bots_that_the_first_release_left_too_close_to_call_play_on(ladder):
    change_ladder(ladder, rest_matches=8)
    play_until_rest()
    ladder.ratings.update(mu=25)
    assert any(row.close_to_next for row in standings(ladder).rows)
    Ladder.objects.update(rest_matches=400)
    advance_ladders()
    assert not open_matches().exists()
    import_module("arena.ladders.migrations.0006_wake_and_reword").wake_ladders(apps, None)
    advance_ladders()
    assert open_matches().exists()


def test_a_deal_is_rotated_and_never_seats_two_bots_of_one_owner(ladder, owner, rival):
    for name in "abc":
        ready(owner, name), ready(rival, name)
    play_until_rest()
    seats = Seat.objects.filter(submission__owner__is_house=False)
    tables = list(seats.values_list("match", "submission__owner"))
    assert len(tables) == len(set(tables)) >= 6 * 12
    places = list(seats.values_list("match__deal", "submission", "number"))
    assert len(set(places)) == 4 * len({place[:2] for place in places})


def test_the_backlog_is_short_and_grows_with_the_workers_and_their_pace(ladder):
    change_ladder(ladder, house_matches=1000, rest_matches=1000)
    advance_ladders(), advance_ladders()
    assert open_matches().count() == 4
    for name in "abcd":
        Worker.objects.create(name=name, languages=["python"], seen_at=timezone.now())
    advance_ladders()
    assert play_queue() == 8
    advance_ladders()
    assert open_matches().count() == 24


def test_a_bot_whose_language_no_worker_runs_waits_and_stops_nobody(cup):
    Worker.objects.create(name="a", languages=["python"], seen_at=timezone.now() + timedelta(hours=1))
    rusty, _ = entered(cup, "rusty", "mine")
    Submission.objects.filter(pk=rusty.pk).update(language="rust")
    play_until_rest()
    assert (board(cup)["rusty"].matches, board(cup)["mine"].matches) == (0, 12)
    Worker.objects.update(languages=["python", "rust"])
    advance_ladders()
    assert open_matches().filter(seats__submission=rusty).exists()


def test_nothing_is_played_before_the_opening(cup):
    change_ladder(cup, opens_at=timezone.now() + timedelta(hours=1))
    entered(cup, "early")
    advance_ladders()
    assert not Match.objects.exists()
    Ladder.objects.update(opens_at=timezone.now())
    advance_ladders()
    assert open_matches().exists()


def test_a_match_that_finishes_late_is_rated_late_and_once(ladder):
    advance_ladders()
    slow = Match.objects.earliest("pk")
    play_queue(Match.objects.exclude(pk=slow.pk)), advance_ladders()
    assert board(ladder)["greedy"].matches == 3
    play_queue(Match.objects.filter(pk=slow.pk)), advance_ladders(), advance_ladders()
    assert board(ladder)["greedy"].matches == 4
    assert ladder.matches.get(pk=slow.pk).order == 4


def test_a_bot_whose_matches_the_hosts_always_spoil_sits_out_for_a_time_and_the_others_play_on(cup):
    jinx, *_ = entered(cup, "jinx", "a", "b", "c", "d")
    for _ in range(40):
        advance_ladders()
        open_matches().filter(seats__submission=jinx).update(status=Match.Status.FAILED)
        play_queue()
    assert Match.objects.filter(status=Match.Status.FAILED).count() <= 24
    assert all(board(cup)[name].matches >= cup.rest_matches for name in "abcd")

    Match.objects.update(queued_at=timezone.now() - timedelta(hours=2))
    play_until_rest()
    assert board(cup)["jinx"].matches >= cup.rest_matches


def test_cancelled_and_failed_matches_block_nothing_and_a_retried_one_counts(ladder):
    change_ladder(ladder, rest_matches=8)
    advance_ladders()
    first, second = Match.objects.order_by("pk")[:2]
    queue.cancel(Match.objects.filter(pk=first.pk))
    Match.objects.filter(pk=second.pk).update(status=Match.Status.FAILED)
    play_until_rest()
    assert board(ladder)["greedy"].matches == 10
    assert Ladder.objects.get().resting

    leases.try_again(Match.objects.all())
    play_queue(), advance_ladders()
    assert board(ladder)["greedy"].matches == 11


def test_one_broken_ladder_does_not_stop_another(cup, ladder, caplog):
    entered(cup, "mine")
    Ladder.objects.filter(pk=cup.pk).update(seats=99)
    advance_ladders()
    assert f"Ladder {cup.pk} could not advance" in caplog.text
    assert open_matches().filter(on_ladder__ladder=ladder).exists()


@pytest.mark.parametrize("bots", [["a"], list("abcdefgh")])
def test_rating_a_batch_takes_the_same_queries_whatever_its_size(cup, bots):
    entered(cup, *bots)
    play_until_rest()
    cup.lock()
    ratings.start_over(cup)
    with CaptureQueriesContext(connection) as queries:
        ratings.rate_batch(cup)
    assert (len(queries), cup.rebuilding) == (7, False)
