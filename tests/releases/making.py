"""A small site, run by the scheduler's own passes and a real worker process."""

from django.conf import settings

from arena import membership
from arena.accounts import classes, teams, tokens
from arena.accounts.models import User
from arena.ladders.models import Rating
from arena.live import starting
from arena.live.players import Player
from arena.live.worker import LiveWorkerProcess
from arena.matches.models import Match
from arena.matches.records import record_of, with_moves
from arena.matches.workers import WorkerProcess
from arena.runner import Runner
from arena.sandbox import choose_confinement
from arena.submissions import uploads
from arena.submissions.models import Submission
from arena.tournaments import lifecycle
from arena.tournaments.models import Tournament
from botyard.hosting.scheduler import prepare_site, schedule_once
from engines import GAMES
from tests.cast import GAME, PASSWORD, upload
from tests.live.scenes import take_turns

MOST_MATCHES = 200


def run_a_small_site(bots):
    """Each bot has an owner, and is rated in every game. Gives a staff token. It leaves matches queued.

    The owners are a class, and also a team with a bot of its own. Staff have finished one live match, and are
    in the middle of another.
    """
    staff = User.objects.create_user("staff", password=PASSWORD, is_staff=True)
    prepare_site()
    entered = []
    for bot in bots:
        owner = User.objects.create_user(bot.stem, password=PASSWORD)
        for game in GAMES:
            with bot.open("rb") as file:
                entered.append(uploads.submit(owner, game, bot.stem, "main.py", file).submission)
    founder, partner = User.objects.filter(username__in=[bot.stem for bot in bots]).order_by("pk")[:2]
    classes.add(classes.create("Evening class"), [founder, partner])
    team = teams.create(founder, "The pair")
    membership.add(team, partner)
    upload(team, "shared", sent_by=partner)
    upload(staff, "broken", "raise SystemExit('It never starts.')")

    with Runner(settings.BOTYARD_WORKSPACE, choose_confinement()) as runner:
        worker = WorkerProcess(runner, choose_confinement(), ["python"])
        play_until(worker, lambda: not Submission.objects.filter(status="pending").exists())
        rejected = Submission.objects.filter(status="rejected").exclude(owner=staff)
        assert not rejected, rejected[0].log
        field = [submission.pk for submission in entered if submission.game == GAME]
        terms = {"name": "Cup", "format": "round-robin", "seats": 2, "deals": 1, "entry": "chosen"}
        lifecycle.create(lifecycle.draft(GAME, field, **terms))
        play_until(worker, Tournament.objects.filter(status="finished").exists)
        rated = Rating.objects.filter(submission__in=entered, matches__gt=0)
        play_until(worker, lambda: rated.count() == len(entered))
        play_live(Player(staff), runner)
    return tokens.issue(staff)


def play_live(player, runner):
    worker = LiveWorkerProcess(runner, ["python"])
    worker.beat()
    assert take_turns(worker, starting.start(player, GAME), player).status == "finished"
    assert take_turns(worker, starting.start(player, GAME), player, moves=3).status == "playing"
    worker.close()


def play_until(worker, condition):
    for _ in range(MOST_MATCHES):
        schedule_once()
        if condition():
            return
        worker.play_next()
    raise AssertionError(f"The site was not done after {MOST_MATCHES} matches.")


def a_record_a_game():
    finished = with_moves(Match.objects.filter(status="finished", purpose="ladder"))
    return [record_of(finished.filter(game=game).latest("pk")) for game in GAMES]
