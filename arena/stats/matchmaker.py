"""Who plays whom on a ladder.

Line-ups are drawn at random, since matching bots of similar skill does not rank them any sooner. The draw is
weighted so that every owner gets about the same machine time, with more for a newcomer or a top contender.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from heapq import nlargest
from itertools import accumulate, chain, permutations
from random import Random
from typing import NamedTuple

from arena.stats.ranking import too_close_to_call
from arena.stats.rater import Skill

NEWCOMER_MATCHES = 40
"""A bot is a newcomer for this many matches. Sigma is no guide, since a very weak bot's stays high."""
TOP = 3
"""A contender is a bot that might belong in this many top places."""

# Shares of machine time, where an ordinary bot has 1.
NEWCOMER_SHARE = 8
CONTENDER_SHARE = 1.5
SETTLED_SHARE = 0.25

SEAT_SECONDS = 0.05
"""About what a seat costs before its bot thinks at all."""


class Contestant(NamedTuple):
    id: int
    owner: int | None
    """None for a house bot."""
    skill: Skill
    matches: int
    """The number of its matches that are played or queued."""
    seconds: float = 0
    """Its mean CPU time in a match."""
    members: frozenset[int] = frozenset()
    """If its owner is a team, the people in it. A person's id is the `owner` of their own bots."""

    def shares_a_person_with(self, other: "Contestant") -> bool:
        if self.owner is None or other.owner is None:
            return False
        return not {self.owner, *self.members}.isdisjoint((other.owner, *other.members))


class Rest(NamedTuple):
    """When a bot is settled. A ladder rests once all of its bots are."""

    sigma: float
    matches: int
    house_matches: int
    """A house bot needs fewer, once it is told apart from the other house bots. At 0 it needs none."""

    def close_calls(self, field: Sequence[Contestant]) -> set[int]:
        """The ids of the house bots that play on, because they are too close to call with another."""
        house = [bot for bot in field if bot.owner is None and self.house_matches]
        return {one.id for one, other in permutations(house, 2) if too_close_to_call(one.skill, other.skill)}

    def settles(self, bot: Contestant, close_calls: Collection[int] = ()) -> bool:
        early = bot.owner is None and bot.id not in close_calls
        enough = min(self.matches, self.house_matches) if early else self.matches
        return bot.matches >= enough or bot.skill.sigma <= self.sigma


def ladder_lineups(field: Sequence[Contestant], seats: int, rest: Rest, rng: Random) -> Iterator[list[int]]:
    """The line-ups of the next deals, by id and in random seats, until every bot would be settled.

    A deal counts as `seats` matches, one for each rotation. Take only a few: skills move as they are played.
    """
    bots = {bot.id: bot for bot in field}
    top = min(nlargest(TOP, (bot.skill.low for bot in field)), default=0)
    close_calls = rest.close_calls(field)

    def share(bot: Contestant) -> float:
        if rest.settles(bot, close_calls):
            return SETTLED_SHARE
        if bot.matches < NEWCOMER_MATCHES:
            return NEWCOMER_SHARE
        return CONTENDER_SHARE if bot.skill.high >= top else 1

    def standing(bot: Contestant) -> tuple[float, bool]:
        return share(bot), not bot.matches

    unseated: set[int] = set()
    while unsettled := [
        bot for bot in bots.values() if not (bot.id in unseated or rest.settles(bot, close_calls))
    ]:
        # Each line-up starts with an unsettled bot, and a bot that has never played goes first.
        weights = _weights({bot: share(bot) for bot in bots.values()})
        needy = [bot for bot in unsettled if not bot.matches] or unsettled
        firsts, others = _Urn({bot: weights[bot] for bot in needy}), _Urn(weights)

        # The weights hold until a bot's standing changes.
        changed = False
        while not changed:
            (first,) = firsts.draw(1, rng)
            if not (lineup := _fill(chain([first], others.in_random_order(2 * seats, rng)), seats, rng)):
                # Too few bots have no person in common with it. Those of other owners may still find a table.
                unseated |= {bot.id for bot in field if bot.owner == first.owner}
                break
            for pk in {bot.id for bot in lineup}:
                before = bots[pk]
                bots[pk] = before._replace(matches=before.matches + seats)
                changed |= standing(bots[pk]) != standing(before)
            yield [bot.id for bot in lineup]


class _Urn:
    """Draws bots at random, in proportion to their weights."""

    def __init__(self, weights: dict[Contestant, float]) -> None:
        self._weights = weights
        self._bots, self._totals = list(weights), list(accumulate(weights.values()))

    def draw(self, count: int, rng: Random) -> list[Contestant]:
        return rng.choices(self._bots, cum_weights=self._totals, k=count)

    def in_random_order(self, likely_enough: int, rng: Random) -> Iterator[Contestant]:
        """Every bot, some more than once. A few draws usually fill a line-up, and save a full sort."""
        yield from self.draw(likely_enough, rng)
        yield from sorted(self._bots, key=lambda bot: rng.expovariate(self._weights[bot]))


def finals_lineups(field: Sequence[Contestant], seats: int, matches: int, rng: Random) -> Iterator[list[int]]:
    """Line-ups that give every bot at least `matches`, as evenly as can be, whatever its skill or speed."""
    played = {bot: bot.matches for bot in field}
    while min(played.values(), default=matches) < matches:
        lineup = _fill(sorted(field, key=lambda bot: (played[bot], rng.random())), seats, rng)
        if not lineup:
            return
        played.update({bot: played[bot] + seats for bot in lineup})
        yield [bot.id for bot in lineup]


def rated_seats(seated: Sequence[Hashable], entrants: Sequence[int]) -> list[int]:
    """The seats that count, when a house bot may sit more than once.

    `entrants` gives each seat's place in the deal's line-up. A bot's earliest place counts, so the choice is
    made before play, and visits every seat once as the deal is rotated.

    >>> rated_seats(["random", "mine", "random", "greedy"], entrants=[3, 0, 1, 2])
    [1, 2, 3]
    """
    chosen: dict[Hashable, int] = {}
    for seat in sorted(range(len(seated)), key=entrants.__getitem__):
        chosen.setdefault(seated[seat], seat)
    return sorted(chosen.values())


def _weights(shares: dict[Contestant, float]) -> dict[Contestant, float]:
    """Each bot's weight in a draw.

    An owner gets the largest share that any of their bots has, and their bots divide it. Dividing by a bot's
    cost turns a share of time into a share of seats.
    """
    greatest: defaultdict[int | None, float] = defaultdict(float)
    total: defaultdict[int | None, float] = defaultdict(float)
    for bot, share in shares.items():
        greatest[bot.owner] = max(greatest[bot.owner], share)
        total[bot.owner] += share
    return {
        bot: greatest[bot.owner] * share / total[bot.owner] / (SEAT_SECONDS + bot.seconds)
        for bot, share in shares.items()
    }


def _fill(queue: Iterable[Contestant], seats: int, rng: Random) -> list[Contestant]:
    """Seats bots from the head of the queue, one for each person. Gives [] if a seat cannot be filled."""
    lineup: list[Contestant] = []
    for bot in queue:
        if bot not in lineup and not any(map(bot.shares_a_person_with, lineup)):
            lineup.append(bot)
        if len(lineup) == seats:
            break

    # House bots sit again in the seats that are left, the quicker ones more often.
    if empty := seats - len(lineup):
        house = [bot for bot in lineup if bot.owner is None]
        if not house:
            return []
        lineup += rng.choices(house, [1 / (SEAT_SECONDS + bot.seconds) for bot in house], k=empty)
    rng.shuffle(lineup)
    return lineup
