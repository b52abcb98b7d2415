"""Quick copies of the house bots' rows. Hundreds of tests need them, and installing them is slow."""

from copy import copy

from django.utils import timezone

from arena.accounts.models import house
from arena.submissions.house import install_house_bots
from arena.submissions.models import Bot, Source, Submission
from engines import GAMES

_installed = {}
"""For each shipped game, the submissions that its first real installation made."""


def add_house_bots(games=GAMES):
    """Leaves the rows that `install_house_bots` would."""
    owner = house()
    present, to_copy = set(owner.bots.values_list("game", flat=True)), []
    for game in games:
        if game in _installed and game not in present:
            to_copy += _installed[game]
            continue
        _insert(to_copy, owner)  # The ids keep the order of the games.
        to_copy = []
        install_house_bots([game])
        if game not in present and GAMES.source(game).shipped:
            made = owner.submissions.filter(game=game).select_related("bot", "source")
            _installed[game] = list(made.order_by("pk"))
    _insert(to_copy, owner)


def _insert(originals, owner):
    Source.objects.bulk_create([each.source for each in originals], ignore_conflicts=True)
    bots = Bot.objects.bulk_create(_copied(each.bot, owner=owner, current=None) for each in originals)
    for bot, original in zip(bots, originals, strict=True):
        now = timezone.now()
        bot.current = _copied(original, bot=bot, owner=owner, sent_by=owner, received_at=now, chosen_at=now)
    Submission.objects.bulk_create(bot.current for bot in bots)
    Bot.objects.bulk_update(bots, ["current"])


def _copied(row, **changes):
    row = copy(row)
    for name, value in {"pk": None, **changes}.items():
        setattr(row, name, value)
    return row
