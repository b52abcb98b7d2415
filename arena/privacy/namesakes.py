"""Teams and their bots that outlast a member's account, but are named after that member."""

import re
from typing import NamedTuple

from django.db.models import QuerySet

from arena.accounts.class_lists import words_of
from arena.accounts.models import User
from arena.privacy import neutral_names
from arena.submissions.models import Bot

SHORTEST_PART = 3
"""A shorter part of a name, such as an initial, counts only if it is the whole username."""


class Namesakes(NamedTuple):
    teams: dict[User, str]
    bots: dict[Bot, str]
    """Each with the neutral name that it is to get. The team's members can then choose another."""

    @property
    def names(self) -> list[str]:
        return [str(each) for each in (*self.teams, *self.bots)]


def find(person: User, teams: QuerySet[User]) -> Namesakes:
    names = f"{person.username} {person.get_full_name()}"
    parts = {word for word in _words(names) if len(word) >= SHORTEST_PART and not word.isdigit()}
    parts.add("".join(words_of(person.username)))
    bots = Bot.objects.filter(owner__in=teams).order_by("pk")
    return Namesakes(
        {team: neutral_names.of_surviving_team(team) for team in teams if parts & _words(team.username)},
        {bot: neutral_names.of_surviving_bot(bot) for bot in bots if parts & _words(bot.name)},
    )


def _words(name: str) -> set[str]:
    """A capital or a number may start a word too.

    >>> sorted(_words("JoséAndBo2 & co"))
    ['2', 'and', 'bo', 'co', 'jose', 'joseandbo2']
    """
    return {*words_of(name), *words_of(re.sub(r"(?<![A-Z])[A-Z]|\d+", r" \g<0>", name))}


def rename(found: Namesakes) -> None:
    """The caller holds the teams' locks."""
    for bot, name in found.bots.items():
        Bot.objects.filter(pk=bot.pk).update(name=name)
    for team, name in found.teams.items():
        User.objects.filter(pk=team.pk).update(username=name)
