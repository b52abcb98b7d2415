"""The names that take the place of a deleted account's."""

from arena.accounts.models import User
from arena.submissions.models import Bot


def of_deleted_owner(owner: User) -> str:
    """Nobody can choose a name that starts with a bracket."""
    return f"(deleted {'team' if owner.is_team else 'user'} {owner.pk})"


def of_deleted_bot(bot_id: int) -> str:
    return f"(deleted bot {bot_id})"


def of_surviving_team(team: User) -> str:
    return f"(team {team.pk})"


def of_surviving_bot(bot: Bot) -> str:
    """Unlike a team's name, a bot's may start with a bracket, so another bot may have this one."""
    name = f"(bot {bot.pk})"
    while Bot.objects.filter(Bot.called(name), owner=bot.owner_id).exists():
        name += "+"
    return name
