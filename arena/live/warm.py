"""A live match whose bots are running in this worker, kept in step with its row."""

import time

from django.db.models import Q

from arena.live.models import LiveMatch
from arena.live.opponents import adviser
from arena.live.storing import store
from arena.matches.workers import deal_for, entrant_for
from arena.runner import Entrant, Past, Person, Runner
from arena.submissions.models import Submission
from engines import Json

NEWS_EVERY_SECONDS = 0.5
"""While bots play, those who wait are told this often. Each is told at once when a person is to move."""


class Outdated(Exception):
    """The row has changed in a way that running bots cannot follow."""


class WarmMatch:
    def __init__(self, runner: Runner, live: LiveMatch) -> None:
        """`live` has its seats fetched."""
        self.live = live
        players = [
            _entrant(seat.submission) if seat.submission else Person(seat.name) for seat in live.seats.all()
        ]
        self._match = runner.open(deal_for(live, live.seed), players, Past(live.moves, live.faults_by_seat))
        self._told_at = self.used_at = time.monotonic()
        self.memory_kib = 0

    def follow(self, row: LiveMatch) -> None:
        """Takes up what people have done since the row was last read."""
        known = self._match.moves
        if row.epoch != self.live.epoch or row.faults != self.live.faults or row.moves[: len(known)] != known:
            raise Outdated
        added = row.moves[len(known) :]
        if any(move["by"] == "bot" for move in added):  # Another worker has had it.
            raise Outdated
        self._match.follow(added)
        self.live, self._told_at = row, time.monotonic()

    def advance(self, seconds: float) -> bool:
        """Plays for about this long, storing each move as it is made. Returns whether there is more to do."""
        match, until = self._match, time.monotonic() + seconds
        while match.can_step:
            match.step()
            if len(match.moves) > self.live.turn or len(match.faults) > len(self.live.faults):
                self._store_moves()
            if match.can_step and time.monotonic() > until:
                break
        self.used_at, self.memory_kib = time.monotonic(), match.memory_kib()
        return match.can_step

    @property
    def is_over(self) -> bool:
        return self._match.is_over

    def finish(self) -> None:
        store(self.live, self._match.finish())

    def rest(self) -> bool:
        """Gives any hint that is wanted, and leaves the match to the person who must decide.

        Returns False if the row has changed meanwhile, and must be read again.
        """
        live, seat = self.live, self._match.waiting_for
        idle: Json = {"due": False, "failures": 0}
        if live.hint_wanted:
            bot = adviser(live.game)
            hint = bot and self._match.hint(_entrant(bot))
            return live.change(hint=hint or "", hint_wanted=False, **idle)
        as_expected = live.unchanged().filter(waiting_for=seat, hint_wanted=False)
        return bool(as_expected.update(**idle)) or live.change(~Q(waiting_for=seat), waiting_for=seat, **idle)

    def _store_moves(self) -> None:
        live, match = self.live, self._match
        known = live.faults_by_seat
        faults = live.faults + [
            {"seat": seat, "fault": fault, "log": match.log_of(seat)}
            for seat, fault in match.faults.items()
            if seat not in known
        ]
        now = time.monotonic()
        quietly = match.waiting_for is None and now < self._told_at + NEWS_EVERY_SECONDS
        fields = {"faults": faults} if faults != live.faults else {}
        if added := match.moves[live.turn :]:
            fields |= live.adding(added) | {"waiting_for": match.waiting_for, "failures": 0}
        if not live.change(quietly=quietly, **fields):
            raise Outdated
        live.turn, live.faults = len(match.moves), faults
        self._told_at = self._told_at if quietly else now

    def close(self) -> None:
        self._match.close()


def _entrant(submission: Submission) -> Entrant:
    return entrant_for(submission.bot.name, submission.source_id, submission.status, submission.build)
