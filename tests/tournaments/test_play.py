import threading
from collections import Counter

import pytest
from django.db import IntegrityError, connection, transaction

from arena.ladders.configuration import install_default_ladders
from arena.matches import leases, queue
from arena.matches.models import Match, Seat
from arena.matches.status import current_status
from arena.refusals import Refused
from arena.stats.points import POINT
from arena.submissions.house import house_submission
from arena.tournaments import entrants, lifecycle, rounds
from arena.tournaments.progress import forecast, progress
from arena.tournaments.scheduling import advance_tournaments
from arena.tournaments.standings import standings
from botyard.hosting.scheduler import schedule_once
from tests.cast import GAME, finish_next, ready, upload
from tests.tournaments.event import field, hold, newest_wins, play, play_out

pytestmark = pytest.mark.usefixtures("house_bots")
every_format = pytest.mark.parametrize("format", ["round-robin", "swiss", "knockout"])


def withdraw(tournament, name):
    entrants.withdraw(tournament.entrants.get(bot__name=name))


@every_format
@pytest.mark.parametrize(("size", "seats"), [(2, 4), (5, 2), (6, 4), (7, 3)])
def test_the_best_bot_wins_after_exactly_the_matches_foretold(format, size, seats):
    tournament = hold(field(size), format, seats)
    foretold = forecast(tournament, list(tournament.entrants.all())).matches
    assert progress(tournament).matches == foretold

    rows = play_out(tournament)

    assert tournament.winner.bot.name == next(iter(rows)) == f"b{size}"
    assert [row.rank for row in rows.values()] == list(range(1, size + 1))
    assert Match.objects.count() == progress(tournament).played == foretold
    assert set(Counter(Seat.objects.values_list("match", flat=True)).values()) == {seats}
    for row in rows.values():
        sat = Counter(row.entrant.submission.seats.values_list("number", flat=True))
        assert row.tally.matches == sat.total()
        assert len({sat[seat] for seat in range(seats)}) == 1, "each seat equally often"


def test_a_swiss_bye_is_worth_half_a_point_a_match_and_is_no_match():
    tournament = hold(field(3), rounds=1)
    rows = play_out(tournament)
    assert {name: (row.tally.points / POINT, row.tally.matches) for name, row in rows.items()} == {
        "b2": (2, 2),
        "b3": (1, 0),
        "b1": (0, 2),
    }


def test_house_bots_and_one_owners_bots_can_enter_and_the_filler_is_none_of_them(owner):
    submissions = [house_submission(GAME, "greedy"), ready(owner, "one"), ready(owner, "two")]
    tournament = hold(submissions, "round-robin", seats=4)
    assert list(play_out(tournament)) == ["two", "one", "greedy"]
    assert tournament.filler.bot.name == "random"


@every_format
def test_a_crashing_bot_loses_and_stalls_nothing(format):
    submissions = field(4)
    rows = play_out(hold(submissions, format), crashing=[submissions[-1].pk])
    assert next(iter(rows)) == "b3"
    assert (rows["b4"].tally.points, rows["b4"].tally.faults) == (0, rows["b4"].tally.matches)


@every_format
@pytest.mark.parametrize("seats", [2, 3])
def test_a_withdrawal_in_the_middle_of_a_table_stalls_nothing(format, seats):
    submissions = field(5)
    tournament = hold(submissions, format, seats)
    play(1)
    withdraw(tournament, "b5")
    assert not Match.objects.filter(status__in=Match.OPEN, seats__submission=submissions[-1]).exists()
    sat = submissions[-1].seats.count()

    rows = play_out(tournament)

    assert (next(iter(rows)), list(rows)[-1]) == ("b4", "b5")
    assert submissions[-1].seats.count() == sat
    assert progress(tournament).played == tournament.matches.filter(scoring="counted").count()
    if format == "round-robin" and seats == 2:
        assert [row.tally.points / POINT for row in rows.values()] == [8, 6, 4, 2, 0]


@every_format
def test_a_tournament_that_everyone_leaves_ends_without_a_winner(format):
    tournament = hold(field(3), format)
    for name in ("b1", "b2", "b3", "b3"):
        withdraw(tournament, name)
    play_out(tournament)
    assert tournament.winner is None


def test_a_cancelled_or_failed_match_is_a_tie_and_trying_it_again_changes_nothing():
    tournament = hold(field(2), "knockout", deals=2)
    play(1)
    cancelled, failed = Match.objects.filter(status="queued").order_by("pk")[:2]
    queue.cancel(Match.objects.filter(pk=cancelled.pk))
    Match.objects.filter(pk=failed.pk).update(status="failed")

    rows = play_out(tournament)
    assert [(row.tally.points / POINT, row.tally.matches) for row in rows.values()] == [(3, 2), (1, 2)]
    assert (progress(tournament).played, progress(tournament).drawn) == (2, 2)

    assert leases.try_again(Match.objects.all()) == 1
    assert play_out(tournament) == rows


def test_a_pause_lets_no_match_begin_but_counts_the_one_being_played(django_assert_num_queries):
    tournament = hold(field(4), "round-robin", seats=4, deals=3)
    advance_tournaments()
    playing, handed_back = leases.claim(["python"]), leases.claim(["python"])
    lifecycle.pause(tournament)
    assert leases.claim(["python"]) is None

    leases.finish(playing, newest_wins(Match.objects.get(pk=playing.match_id)))
    leases.give_up(handed_back, "The worker stopped.")
    advance_tournaments()
    assert leases.claim(["python"]) is None
    assert (Match.objects.count(), standings(tournament)[0].tally.matches) == (4, 1)
    with django_assert_num_queries(1):
        advance_tournaments()

    lifecycle.resume(tournament)
    assert play_out(tournament)["b4"].tally.matches == 12


def test_cancelling_keeps_what_was_played_and_stops_the_rest(django_assert_num_queries):
    tournament = hold(field(4), seats=4)
    advance_tournaments()
    finish_next(newest_wins)
    lifecycle.cancel(tournament)

    with django_assert_num_queries(1):
        assert not advance_tournaments()
    assert Counter(Match.objects.values_list("status", flat=True)) == {"finished": 1, "cancelled": 3}
    assert (standings(tournament)[0].tally.matches, tournament.winner) == (1, None)
    with pytest.raises(Refused, match="Cup is cancelled, so it cannot be resumed"):
        lifecycle.resume(tournament)


def test_tournaments_and_a_ladder_take_turns_and_a_validation_goes_first(owner):
    submissions = field(8)
    install_default_ladders()
    large, small = hold(submissions, "round-robin", 4, deals=100), hold(submissions, "swiss", 4, deals=5)
    for _ in range(30):
        schedule_once()
        assert 1 < Match.objects.filter(status="queued", at_table__tournament=large).count() < 8
        finish_next(newest_wins)
    assert min(progress(large).played, progress(small).played) >= 2
    assert Match.objects.filter(status="finished", purpose="ladder").count() >= 2

    upload(owner)
    schedule_once()
    assert finish_next(newest_wins).purpose == "validation"


def test_the_backlog_grows_while_matches_end_faster_than_passes_come():
    hold(field(2), deals=100)
    backlogs = []
    for _ in range(3):
        advance_tournaments()
        backlogs.append(len(list(iter(lambda: finish_next(newest_wins), None))))
    assert backlogs == [2, 6, 14]


def test_the_time_left_follows_the_pace_of_play():
    tournament = hold(field(2), deals=10)
    play(10)
    with connection.cursor() as cursor:  # A match a minute, and the last just now.
        cursor.execute(
            "UPDATE matches_match SET finished_at = clock_timestamp() - (%s - id) * interval '1 minute'"
            " WHERE status = 'finished'",
            [Match.objects.filter(status="finished").latest("pk").pk],
        )
    tournament.running_since = tournament.running_since.replace(year=2000)
    assert progress(tournament).seconds_left == pytest.approx(600, rel=0.1)


def test_the_database_refuses_a_round_paired_twice():
    tournament = hold(field(4))
    with pytest.raises(IntegrityError, match="a_round_is_paired_once"), transaction.atomic():
        rounds.open_play(tournament, list(tournament.entrants.values_list("pk", flat=True)))


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("format", ["swiss", "knockout"])
def test_two_last_matches_that_finish_together_under_two_schedulers_pair_the_next_round_once(format):
    tournament = hold(field(4), format)
    play(2)
    attempts, together = (
        [leases.claim(["python"]), leases.claim(["python"])],
        threading.Barrier(2, timeout=60),
    )

    def finish_and_schedule(attempt):
        record = newest_wins(Match.objects.get(pk=attempt.match_id))
        together.wait()
        leases.finish(attempt, record)
        together.wait()
        advance_tournaments()
        connection.close()

    threads = [threading.Thread(target=finish_and_schedule, args=[attempt]) for attempt in attempts]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()

    assert tournament.tables.filter(round=2).count() == (2 if format == "swiss" else 1)
    assert not tournament.tables.filter(round=3).exists()
    assert [row.tally.matches for row in standings(tournament)] == [2] * 4


def test_a_paused_tournament_does_not_make_the_queue_look_stuck():
    tournament = hold(field(2))
    advance_tournaments()
    assert current_status().longest_wait
    lifecycle.pause(tournament)
    assert not current_status().longest_wait
