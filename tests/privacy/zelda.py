"""A site on which one user has done one of everything."""

from types import SimpleNamespace

from django.contrib.admin.models import CHANGE, LogEntry

from arena.accounts import classes, tokens
from arena.accounts.models import User
from arena.ladders import deadlines, moderation
from arena.ladders.configuration import create_ladder
from arena.ladders.entries import enter
from arena.ladders.scheduling import advance_ladders
from arena.live import playing
from arena.live.models import LiveMatch
from arena.live.players import Player
from arena.live.starting import default_opponent, start
from arena.matches.models import Match
from arena.matches.queue import cancel
from arena.submissions.house import install_house_bots
from arena.submissions.models import Submission
from arena.submissions.uploads import conclude
from arena.tournaments.scheduling import advance_tournaments
from arena.trials.challenges import challenge
from arena.trials.validation import validate_submissions
from tests.cast import GAME, PASSWORD, finish_next, ready, upload
from tests.ladders.league import add_empty_move_logs, open_matches, play_queue
from tests.live.scenes import play_randomly
from tests.teams.people import browser_of, pass_deadline, team_of
from tests.tournaments.event import hold
from tests.web.playing import contest

MARK = "zelda"
"""It is in everything that is Zelda's, and in nothing else."""


def build_site():
    install_house_bots([GAME])
    zelda = User.objects.create_user("Zelda", "zelda@example.org", PASSWORD, first_name="Zelda")
    ann, bob = (User.objects.create_user(name) for name in ("ann", "bob"))
    staff = User.objects.create_user("staff", is_staff=True)
    school_class = classes.create("Year 9")
    classes.add(school_class, [zelda, ann, staff])
    hers, cheat = (ready(zelda, name, f"# {MARK} {name}") for name in ("zeldabot", "zelda's cheat"))
    others = [ready(ann, "ann's"), ready(bob, "bob's")]
    shared, alone = team_of("The Rooks", zelda, ann), team_of("Just zelda", zelda)
    ours = ready(shared, "ours", "# The team's.", sent_by=zelda)
    pair = team_of("AnnAndZelda", ann, zelda)
    pairs_bot = ready(pair, "zelda_2", "# The pair's.", sent_by=zelda).bot
    ready(alone, "solo", f"# {MARK} alone", sent_by=zelda)
    conclude(upload(zelda, "zeldabot", f"# {MARK} 2"), Submission.Status.REJECTED, "It failed.", MARK)
    LogEntry.objects.log_actions(staff.pk, [zelda], CHANGE)
    LogEntry.objects.log_actions(staff.pk, [hers.bot, pairs_bot], CHANGE)

    asked = challenge(zelda, hers.pk, [others[0].pk])
    seat = Match.objects.order_by("pk")[0].seats.get(submission=hers).number
    played = finish_next(logs={seat: f"[start] {MARK}\n"})
    cancel(open_matches())
    finished, in_finals = (_contest(slug, [hers, cheat, *others]) for slug in ("finished", "finals"))
    moderation.void(Match.objects.filter(pk=finished.matches.earliest("pk").pk), "ZELDA's zeldabot hung.")
    moderation.disqualify(finished.entries.get(bot=cheat.bot), "Miss Zelda_Smith copied it.")
    deadlines.replay_finals(finished, "Zelda asked for it.")
    while not finished.finished_at:
        _play(finished, passes=1)

    ladder = create_ladder(GAME, GAME, "Kyoto Protocol", seats=2, house_matches=0, rest_matches=4)
    _play(ladder, passes=2)
    tournament = hold([hers, *others], "round-robin", seats=3)
    registering = hold([hers, *others], starts_at="2999-01-01T00:00Z")
    advance_tournaments()
    upload(zelda, "zeldabot", f"# {MARK} 3")
    validate_submissions()
    add_empty_move_logs()
    return SimpleNamespace(
        **locals(),
        **_live(zelda, bob, hers),
        token=tokens.issue(zelda, "zelda's laptop"),
        session=_session(zelda),
    )


def _session(person):
    return browser_of(person).cookies["sessionid"].value


def _contest(slug, submissions):
    ladder = contest(slug, slug, seats=2, finals_matches=4)
    for submission in submissions:
        enter(ladder, submission.bot)
    pass_deadline(ladder)
    _play(ladder, passes=1)
    return ladder


def _play(ladder, passes):
    advance_ladders()
    for _ in range(passes):
        play_queue(Match.objects.filter(pk__in=open_matches().filter(on_ladder__ladder=ladder)[:12]))
        advance_ladders()
    ladder.refresh_from_db()


def _live(zelda, bob, hers):
    house = default_opponent(GAME).pk
    over, left, her_own = (start(Player(zelda), GAME, [house], seat=0) for _ in range(3))
    playing.leave(Player(zelda), left.pk)
    against_her_bot = start(Player(bob), GAME, [hers.pk], seat=0)
    fault = {"seat": 1, "fault": {"kind": "start", "turn": None, "message": "It did not start."}, "log": MARK}
    LiveMatch.objects.filter(pk=against_her_bot.pk).update(faults=[fault])
    return {"in_person": play_randomly(over).match_id, "her_own": her_own, "against_her_bot": against_her_bot}
