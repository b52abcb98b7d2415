"""For a ladder or tournament that is kept to a class: each student's entry, and its result."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Lower

from arena.accounts import classes, teams
from arena.accounts.models import Membership, User
from arena.ladders.models import Ladder
from arena.ladders.spreadsheet import spreadsheet
from arena.ladders.standings import whole_standings
from arena.participation import Participation, State, participations
from arena.submissions.models import Bot
from arena.tournaments.models import Tournament
from arena.tournaments.standings import standings
from engines import Json
from engines.english import listed

IN_PLAY = (State.ENTERED, State.QUALIFYING, State.KNOCKED_OUT, State.FINISHED)
NO_ENTRY = "No entry"


class Student(NamedTuple):
    person: User
    parts: list[Participation]
    """Their own entries and their teams'. Those that play come first."""
    why_none: str
    """Why they have no entry, if they have none."""

    @property
    def plays(self) -> bool:
        """Whether a bot of theirs will play as things stand, or has played."""
        return any(part.state in IN_PLAY for part in self.parts)


def roster(competition: Ladder | Tournament) -> list[Student]:
    """By name. A team counts for those who were in it at the deadline. The number of queries is fixed."""
    if competition.kept_to is None:
        return []
    students = list(classes.students_of(competition.kept_to))
    deadline = competition.closes_at if isinstance(competition, Ladder) else competition.deadline
    their_teams = Membership.objects.filter(person__in=students).values("team")
    theirs = Bot.objects.filter(Q(owner__in=students) | Q(owner__in=their_teams), game=competition.game)
    bots = list(theirs.select_related("owner").order_by(Lower("name"), "pk"))
    owners = {bot.owner for bot in bots}
    people = teams.people_at(owners, deadline)
    chosen = list(competition.owners.all()) if isinstance(competition, Ladder) else []
    largest = competition.largest_team if isinstance(competition, Ladder) else None
    barred = {owner: "has too many members" for owner in owners if largest and len(people[owner]) > largest}
    outside = classes.outsiders(owners, competition.kept_to_id, deadline, chosen)
    barred |= dict.fromkeys(outside, "has a member who is not in the class")

    bots_of, parts_of = defaultdict(list), defaultdict(list)
    for bot in bots:
        for person in people[bot.owner]:
            bots_of[person].append(bot)
    for part in sorted(participations(bots, competition), key=lambda part: part.state not in IN_PLAY):
        for person in people[part.bot.owner]:
            parts_of[person].append(part)
    return [
        Student(each, parts_of[each], "" if parts_of[each] else _why_none(competition, bots_of[each], barred))
        for each in students
    ]


def _why_none(competition: Ladder | Tournament, bots: Sequence[Bot], barred: dict[User, str]) -> str:
    """`barred` says what keeps each team out that may not enter."""
    if not bots:
        return "They have no bot for this game, alone or in a team."
    if not (allowed := [bot for bot in bots if bot.owner not in barred]):
        return f"Their team {bots[0].owner} {barred[bots[0].owner]}."
    if not (ready := [f"“{bot}”" for bot in allowed if bot.current_id and not bot.retired]):
        return "They have no bot that has passed validation and is not retired."
    if isinstance(competition, Ladder) or competition.entry == Tournament.Entry.OPEN:
        return f"They have {listed(ready)}, but no bot of theirs is entered."
    if competition.entry == Tournament.Entry.CHOSEN:
        return f"They have {listed(ready)}, but staff have chosen no bot of theirs."
    if competition.awaits_ladder_top:
        return f"They have {listed(ready)}, but no bot of theirs is on {competition.ladder}."
    return f"No bot of theirs was among the top {competition.top} at the start."


def results_csv(competition: Ladder | Tournament) -> bytes:
    """One row for each student, with their best-ranked entry. Refuses while a ladder is being rerated."""
    with transaction.atomic():
        competition.lock()
        results, students = _results(competition), roster(competition)
    score = "rating" if isinstance(competition, Ladder) else "points"
    columns = ["username", "team", "bot", "version", "status", "reason"]
    columns += ["rank", score, "matches", "wins", "faults"]
    rows = [dict.fromkeys(columns) | _row(student, results) for student in students]
    return spreadsheet(rows, columns)


def _results(competition: Ladder | Tournament) -> dict[int, Json]:
    """The best row of each bot in the standings, by the bot's id."""
    if isinstance(competition, Ladder):
        return {row.rating.submission.bot_id: row.as_json() for row in whole_standings(competition)}
    return {row.entrant.bot_id: row.as_json() for row in reversed(standings(competition))}


def _row(student: Student, results: dict[int, Json]) -> Json:
    if not student.parts:
        return {"username": student.person.username, "status": NO_ENTRY, "reason": student.why_none}
    ranked = [part for part in student.parts if part.bot.pk in results]
    part = min(ranked, key=lambda part: results[part.bot.pk]["rank"], default=student.parts[0])
    return results.get(part.bot.pk, {}) | {
        "username": student.person.username,
        "team": part.bot.owner.username if part.bot.owner.is_team else None,
        "bot": part.bot.name,
        "version": part.submission and part.submission.version,
        "status": part.state.label,
        "reason": part.reason,
    }
