"""A small site with one of everything."""

from django.test import Client

from arena.accounts import classes, resets, teams, tokens
from arena.accounts.models import Invitation, User
from arena.ladders.configuration import create_ladder
from arena.ladders.deadlines import replay_finals
from arena.ladders.entries import enter
from arena.ladders.scheduling import advance_ladders
from arena.live.players import Player
from arena.live.showing import state_for
from arena.live.starting import default_opponent, start
from arena.matches.models import SeatLog
from arena.notices import notices_for
from arena.submissions.house import install_house_bots
from arena.submissions.models import Submission
from arena.submissions.uploads import conclude
from arena.tournaments.scheduling import advance_tournaments
from arena.trials.challenges import challenge
from tests.access.sending import encoded
from tests.access.table import TEAM, USERS
from tests.cast import GAME, PASSWORD, ready, upload
from tests.ladders.league import add_empty_move_logs, open_matches, pass_deadline, play_queue
from tests.live.scenes import play_randomly
from tests.tournaments.event import hold
from tests.web.playing import SECRET, contest, play


class World:
    """SECRET is in the owner's source and logs, and nowhere else."""

    def __init__(self):
        users = {
            role: User.objects.create_user(role, "", PASSWORD, is_staff=role == "staff") for role in USERS
        }
        self.tokens = {role: tokens.issue(user) for role, user in users.items()}
        self.sessions = {role: _session_of(user) for role, user in users.items()}
        self.names = _populate(**users)

    def fill(self, value):
        """Puts the things that the table names in braces in their places."""
        if isinstance(value, dict):
            return {name: self.fill(each) for name, each in value.items()}
        if isinstance(value, list):
            return [self.fill(each) for each in value]
        return value.format(**self.names) if isinstance(value, str) else value

    def credentials(self, row, role):
        if role == "visitor":
            return {}
        if row.takes_token:
            return {"HTTP_AUTHORIZATION": f"Bearer {self.tokens[role]}"}
        return {"session": self.sessions[role]}

    def request(self, row, role):
        """The arguments of `send` for that row."""
        path, fields = self.fill(row.path), self.fill(row.fields)
        return {"method": row.method, "path": path, **encoded(row, fields), **self.credentials(row, role)}


def _session_of(user):
    (client := Client()).force_login(user)
    return client.cookies["sessionid"].value


def _closed_contest(bot, kept_to):
    """It is partway through its second finals."""
    ladder = contest("closed", finals_matches=8, kept_to=kept_to)
    enter(ladder, bot)
    pass_deadline(ladder)
    for again in (True, False):
        advance_ladders(), play_queue(open_matches().filter(purpose="finals")), advance_ladders()
        if again:
            replay_finals(ladder, "A test.")
    add_empty_move_logs()
    return ladder


def _teams(owner):
    """The owner is alone in one team, which has entered a contest. Anyone can join the other."""
    founder = User.objects.create_user("founder")
    team, other = teams.create(owner, TEAM), teams.create(founder, "The Knights")
    submission = ready(team, "ours", f"# Ours: {SECRET}", sent_by=owner)
    enter(contest("pairs", largest_team=2), submission.bot)
    return {
        "team": team.pk,
        "team_bot": submission.bot_id,
        "team_submission": submission.pk,
        "other_invitation": other.team_invitation.code,
    }


def _leavers():
    leaver, school_class = User.objects.create_user("leaver"), classes.create("Leavers")
    classes.add(school_class, [leaver])
    return {"leaver": leaver.pk, "leavers": school_class.pk}


def _is_to_move_again(live):
    """In some deals the owner's first moves are forced, and those cannot be taken back."""
    return live.waiting_for == 0 and any(move["by"] == "person" for move in live.moves)


def _live_matches(owner, theirs):
    """One in which the owner has moved and is to move again, one with an open seat, and one that is over."""
    player, house_bot = Player(owner), default_opponent(GAME)
    live, over = (start(player, GAME, [opponent.pk], seat=0) for opponent in (theirs, house_bot))
    live = play_randomly(live, until=_is_to_move_again)
    friendly = start(player, GAME, [None], seat=0)
    return {
        "house_bot": house_bot.pk,
        "live": live.pk,
        "live_turn": live.turn,
        "live_move": state_for(live, player)["legal"][0],
        "friendly": friendly.pk,
        "live_invitation": friendly.seats.get(number=1).invitation,
        "live_match": play_randomly(over).match_id,
    }


def _populate(owner, rival, staff):
    install_house_bots()
    create_ladder(GAME, GAME, "Kyoto Protocol")
    mine, theirs = ready(owner, "mine", f"# {SECRET}"), ready(rival, "theirs")
    ready(staff, "teacher's")
    rejected = upload(owner, "mine", "import nothing")
    conclude(rejected, Submission.Status.REJECTED, "It failed.", SECRET)
    seat = None
    while seat is None:
        seat = (
            play(1, logs=dict.fromkeys(range(4), "[start] Hello.\n"))[0].seats.filter(submission=mine).first()
        )
    SeatLog.objects.filter(seat=seat).update(text=f"[start] {SECRET}\n")
    classes.add(year := classes.create("Year 9"), [owner, rival])
    running = hold([mine, theirs], kept_to=year)
    advance_tournaments()
    invitation = Invitation.objects.create(name="Class", places=30)
    *_, uid, reset_token, _ = resets.reset_path(User.objects.create_user("forgetful")).split("/")
    return {
        "game": GAME,
        "owner": owner.pk,
        "token": owner.tokens.get().pk,
        "uid": uid,
        "reset_token": reset_token,
        "invitation": invitation.pk,
        "code": invitation.code,
        "class": year.pk,
        "notice": notices_for(owner)[0].key,
        "bot": mine.bot_id,
        "submission": mine.pk,
        "rejected": rejected.pk,
        "theirs": theirs.pk,
        "match": seat.match_id,
        "seat": seat.number,
        "earlier": _closed_contest(mine.bot, year).moderation.get().pk,
        "entry": enter(contest(), mine.bot).pk,
        "challenge": challenge(owner, mine.pk, [theirs.pk]).pk,
        "running": running.pk,
        "entrant": running.entrants.get(bot=mine.bot).pk,
        "open": hold([], entry="open").pk,
        **_teams(owner),
        **_live_matches(owner, theirs),
        **_leavers(),
    }
