"""A person is in a contest once, teams keep to its cap, and nobody plays against themselves."""

import csv
import io
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta
from functools import partial
from itertools import permutations
from random import Random
from zipfile import ZipFile

import pytest
from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.utils import timezone

from arena import membership
from arena.accounts import teams
from arena.accounts.models import User
from arena.accounts.users import owners_listed
from arena.ladders import deadlines, moderation
from arena.ladders.archive import archive
from arena.ladders.configuration import change_ladder, create_ladder
from arena.ladders.entries import enter, withdraw
from arena.ladders.scheduling import advance_ladders
from arena.matches.models import Match
from arena.refusals import Refused
from arena.stats.matchmaker import Contestant, Rest, ladder_lineups
from arena.stats.rater import UNKNOWN
from arena.tournaments import entrants, lifecycle
from arena.tournaments.standings import standings_csv
from tests.access.overlap import query
from tests.access.sending import undone
from tests.cast import GAME
from tests.ladders.league import open_matches, play_queue, play_until_rest
from tests.teams.people import bot_of, browser_of, join, members, pass_deadline, team_of
from tests.tournaments.event import hold, play_out
from tests.web.playing import contest

TOMORROW = timezone.now() + timedelta(days=1)


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def people_at_each(matches):
    """For each match, the people behind its seats, with repeats."""
    for match in matches.prefetch_related("seats__submission__owner"):
        owners = [seat.submission.owner for seat in match.seats.all() if not seat.submission.owner.is_house]
        people = teams.people_at(owners)
        yield [person for owner in owners for person in people[owner]]


def test_no_order_of_joining_and_entering_puts_a_person_in_a_contest_twice(ann, bob, cat, staff):
    rooks, knights = team_of("Rooks", bob), team_of("Knights", cat)
    alone, first, second = (bot_of(owner).bot for owner in (ann, rooks, knights))
    ladder, tournament = contest(), hold([], entry="open")
    joins_first, joins_second = partial(join, ann, rooks), partial(membership.add, knights, ann)
    for way_in in (partial(enter, ladder), partial(entrants.register, tournament, by=staff)):
        alone_and_in_a_team = list(
            permutations([partial(way_in, alone), partial(way_in, first), joins_first])
        )
        # Of the orders for two teams, one for each last step is enough: the earlier steps do not conflict.
        steps = [partial(way_in, first), partial(way_in, second), joins_first, joins_second]
        in_two_teams = [steps[start:] + steps[:start] for start in range(len(steps))]
        for *allowed, last in alone_and_in_a_team + in_two_teams:
            with undone():
                for step in allowed:
                    step()
                with pytest.raises(Refused, match="ann would be in Cup twice"):
                    last()


def test_a_person_who_leaves_before_the_deadline_may_enter_alone_but_not_then_return(rooks, bob):
    ladder, alone = contest(), bot_of(bob).bot
    enter(ladder, bot_of(rooks).bot)
    membership.leave(rooks, bob)
    enter(ladder, alone)
    with pytest.raises(Refused, match="alone and in the team The Rooks"):
        join(bob, rooks)
    assert members(rooks) == ["ann"]
    withdraw(ladder, alone)
    join(bob, rooks)


def test_leaving_just_after_the_deadline_does_not_let_a_timely_entry_in(rooks, bob):
    ladder, alone = contest(), bot_of(bob).bot
    enter(ladder, bot_of(rooks).bot)
    pass_deadline(ladder)
    membership.leave(rooks, bob)
    with pytest.raises(Refused, match="twice"):
        enter(ladder, alone, ladder.closes_at)


def test_a_team_is_one_owner_for_one_bot_each(rooks, ann, bob):
    first, second = bot_of(rooks, "first").bot, bot_of(rooks, "second").bot
    ladder, tournament = contest(one_bot_each=True), hold([], entry="open")
    enter(ladder, first)
    with pytest.raises(Refused, match="one bot from each owner"):
        enter(ladder, second)
    entrants.register(tournament, first, ann)
    assert entrants.register(tournament, second, bob).replaced == [first]
    for page in (ladder, tournament):
        assert "Withdraw</button>" in browser_of(bob).get(page.get_absolute_url()).text


def test_a_team_is_no_way_round_a_disqualification(rooks, ann):
    ladder = contest()
    moderation.disqualify(enter(ladder, bot_of(ann).bot), "Copied.")
    with pytest.raises(Refused, match="twice"):
        enter(ladder, bot_of(rooks).bot)


def test_no_order_of_joining_entering_and_capping_passes_the_cap(rooks, cat):
    ladder, bot = contest(), bot_of(rooks).bot
    steps = [partial(enter, ladder, bot), partial(change_ladder, ladder, largest_team=2)]
    for third in (partial(join, cat, rooks), partial(membership.add, rooks, cat)):
        for *allowed, last in permutations([*steps, third]):
            with undone():
                for step in allowed:
                    step()
                with pytest.raises((Refused, ValidationError), match="may have 2 members"):
                    last()


def test_a_team_that_grew_while_disqualified_is_not_reinstated_past_the_cap(rooks, cat):
    entry = enter(contest(largest_team=2), bot_of(rooks).bot)
    moderation.disqualify(entry, "Late.")
    join(cat, rooks)
    with pytest.raises(Refused, match="The Rooks has 3"):
        moderation.reinstate(entry)


def test_a_ladder_for_chosen_owners_takes_a_team_only_while_all_its_members_are_chosen(rooks, ann, bob, cat):
    ladder, bot = contest(owners=[ann]), bot_of(rooks).bot
    with pytest.raises(Refused, match="add every member of The Rooks"):
        enter(ladder, bot)
    change_ladder(ladder, [ann, bob])
    enter(ladder, bot)
    with pytest.raises(Refused, match="must first add cat"):
        join(cat, rooks)
    with pytest.raises(ValidationError, match="Already entered: The Rooks"):
        change_ladder(ladder, [ann, cat])
    with pytest.raises(Refused, match="Knights is a team"):
        owners_listed(f"ann, {team_of('Knights', cat)}")


def test_a_practice_ladder_that_has_a_person_twice_cannot_become_a_contest(rooks, ann):
    ladder = contest(closes_at=None)
    enter(ladder, bot_of(rooks).bot), enter(ladder, bot_of(ann).bot)
    for change in ({"closes_at": TOMORROW}, {"one_bot_each": True}):
        with pytest.raises(ValidationError, match="ann would be in Cup twice"):
            change_ladder(ladder, **change)


def test_a_contest_keeps_its_teams_as_they_were_at_the_deadline(rooks, ann, bob, cat):
    dan = User.objects.create_user("dan")
    ladder = contest(seats=2, finals_matches=2, largest_team=2)
    enter(ladder, bot_of(rooks).bot), enter(ladder, bot_of(cat).bot)
    pass_deadline(ladder)
    join(dan, rooks)
    with pytest.raises(ValidationError, match="The Rooks has 3"):
        change_ladder(ladder, closes_at=TOMORROW)
    membership.leave(rooks, bob)
    with pytest.raises(Refused, match="Wait until it ends"):
        join(cat, rooks)
    play_until_rest()
    join(cat, rooks)

    deadlines.replay_finals(ladder, "Again.")
    play_until_rest()
    rows = rows_of(ZipFile(archive(ladder)).read("standings.csv"))
    assert {row["owner"]: (row["members"], row["sent_by"], row["matches"]) for row in rows} == {
        "The Rooks": ("ann, bob", "ann", "2"),
        "cat": ("", "cat", "2"),
    }
    for obstacle, leaver in (("The Rooks has 3", dan), ("cat would be in Cup twice", cat)):
        with pytest.raises(Refused, match=obstacle):
            deadlines.reopen(ladder, TOMORROW, "More time.")
        membership.leave(rooks, leaver)
    deadlines.reopen(ladder, TOMORROW, "More time.")


def test_bots_with_a_person_in_common_never_share_a_ladder_s_table(rooks, ann, bob, cat, house_bots):
    ladder = create_ladder(GAME, GAME, "Kyoto Protocol", rest_matches=16, house_matches=0)
    for owner in (rooks, ann, bob, cat, team_of("Knights", bob, cat)):
        bot_of(owner)
    play_until_rest()
    tables = list(people_at_each(Match.objects.all()))
    assert all(len(people) == len(set(people)) for people in tables)
    assert any(len(people) == 3 for people in tables)
    assert all(each.matches >= 16 for each in ladder.ratings.filter(submission__owner__is_house=False))


def test_joining_cancels_the_queued_matches_in_which_the_person_would_meet_their_team(rooks, cat):
    ladder = create_ladder(GAME, GAME, "Kyoto Protocol", seats=2)
    bot_of(rooks), bot_of(cat)
    advance_ladders()
    assert open_matches().exists()
    join(cat, rooks)
    advance_ladders(), play_queue(), advance_ladders()
    assert [rating.matches for rating in ladder.ratings.all()] == [0, 0]


def test_a_team_that_can_meet_nobody_does_not_stop_its_members_from_playing():
    field = [Contestant(1, 1, UNKNOWN, 0), Contestant(2, 2, UNKNOWN, 0)]
    field.append(Contestant(3, 3, UNKNOWN, 0, members=frozenset({1, 2})))
    for seed in range(10):
        lineups = ladder_lineups(field, 2, Rest(0, 6, 0), Random(seed))
        assert list(map(sorted, lineups)) == [[1, 2]] * 3


def test_staff_cannot_choose_a_person_twice_for_a_tournament(rooks, ann, cat, house_bots):
    ours, hers, other = map(bot_of, (rooks, ann, cat))
    with pytest.raises(Refused, match="ann would be in Cup twice"):
        hold([ours, hers])
    plan = lifecycle.draft(GAME, [ours.pk, other.pk], name="Cup", format="swiss", seats=2, entry="chosen")
    join(cat, rooks)
    with pytest.raises(Refused, match="cat would be in Cup twice"):
        lifecycle.create(plan)


def test_a_ladder_s_top_holds_each_person_once_and_the_download_names_who_started(
    rooks, ann, bob, cat, house_bots
):
    ladder = create_ladder(GAME, GAME, "Kyoto Protocol")
    ranked = [bot_of(owner) for owner in (rooks, ann, cat)]
    advance_ladders()
    for place, submission in enumerate(ranked):
        ladder.ratings.filter(submission=submission).update(mu=40 - place, matches=10)
    open_matches().update(status=Match.Status.CANCELLED)
    tournament = hold([], entry="top", top=2)
    membership.leave(rooks, bob)
    with pytest.raises(Refused, match="Wait until it ends"):
        join(cat, rooks)
    play_out(tournament)
    join(cat, rooks)
    rows = rows_of(standings_csv(tournament))
    assert {row["owner"]: row["members"] for row in rows} == {"The Rooks": "ann, bob", "cat": ""}


def test_of_two_steps_at_once_that_together_break_a_rule_the_second_is_refused(
    transactional_db, ann, bob, cat
):
    """The first step stays uncommitted until the second is waiting for it, or has wrongly finished."""
    rooks, ladder, tournament = team_of("Rooks", bob), contest(largest_team=2), hold([], entry="open")
    ours, hers = bot_of(rooks).bot, bot_of(ann).bot
    joining = partial(membership.add, rooks, ann)
    on_ladder, registering = partial(enter, ladder), partial(entrants.register, tournament, by=ann)
    cases = [
        (partial(way_in, earlier), *pair)
        for way_in in (on_ladder, registering)
        for earlier, later in permutations([ours, hers])
        for pair in permutations([joining, partial(way_in, later)])
    ]
    cases.append((partial(on_ladder, ours), joining, partial(membership.add, rooks, cat)))
    with ThreadPoolExecutor(1) as thread:
        (pid,) = thread.submit(query, "SELECT pg_backend_pid()").result()
        try:
            for before, first, second in cases:
                before()
                with transaction.atomic():
                    first()
                    other = thread.submit(second)
                    while not (other.done() or query("SELECT pg_blocking_pids(%s)", pid)[0]):
                        with suppress(TimeoutError):
                            other.exception(0.005)
                assert isinstance(other.exception(), Refused), (before, first, second)
                ladder.entries.all().delete(), tournament.entrants.all().delete()
                membership.leave(rooks, ann)
        finally:
            thread.submit(lambda: connection.close()).result()
