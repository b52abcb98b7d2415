"""Takes a deleted account's names out of stored text. All other names are read from its rows."""

import re
from collections.abc import Collection, Iterable
from typing import Any

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import Q, QuerySet

from arena.accounts.models import Token, User
from arena.ladders.models import Entry, Ladder, Moderation
from arena.privacy import neutral_names
from arena.privacy.namesakes import Namesakes
from arena.submissions.models import Bot, Submission

REMOVED = "[removed]"
REASON_REMOVED = "The reason was removed with the owner's account."


def remove(owners: Collection[User], ladders: Iterable[Ladder], namesakes: Namesakes) -> None:
    """Call it while the owners still have their names, holding the locks of the ladders that they were on."""
    names = [name for owner in owners for name in (owner.username, owner.email, owner.get_full_name())]
    bots = Bot.objects.filter(owner__in=owners)
    for ladder in ladders:
        _from_reasons(ladder, [*names, *namesakes.names, *_names_only_of(bots, ladder)])
    # A ruling on their own bot is about them, whatever words it uses.
    Entry.objects.filter(bot__in=bots).exclude(disqualified="").update(disqualified=REASON_REMOVED)
    Moderation.objects.filter(bot__in=bots).exclude(reason="").update(reason=REASON_REMOVED)
    _from_earlier_standings(owners, namesakes)
    _from_admin_log(owners, namesakes)


def _names_only_of(bots: QuerySet[Bot], ladder: Ladder) -> list[str]:
    """A name that another bot on the ladder has too may mean that one."""
    others = ladder.entries.exclude(bot__in=bots).values_list("bot__name", flat=True)
    shared = set(map(str.casefold, others))
    return [bot.name for bot in bots.filter(game=ladder.game) if bot.name.casefold() not in shared]


def _from_reasons(ladder: Ladder, names: Collection[str]) -> None:
    _redact(ladder.moderation.all(), "reason", names)
    _redact(ladder.matches.all(), "voided", names)
    _redact(ladder.entries.all(), "disqualified", names)


def _redact(rows: QuerySet[Any], field: str, names: Collection[str]) -> None:
    for text in rows.exclude(**{field: ""}).order_by().values_list(field, flat=True).distinct():
        if (changed := redacted(text, names)) != text:
            rows.filter(**{field: text}).update(**{field: changed})


def redacted(text: str, names: Collection[str]) -> str:
    """Replaces each name where it stands whole, in any letter case.

    >>> redacted("Ann's bot, as ann-2 and Joanna told ann.", ["ann", ""])
    "[removed]'s bot, as ann-2 and Joanna told [removed]."
    """
    any_name = "|".join(map(re.escape, sorted(filter(None, names), key=len, reverse=True)))
    return re.sub(rf"(?i)(?<!\w)(?<!\w[.@+-])(?:{any_name})(?![.@+-]?\w)", REMOVED, text)


def _from_earlier_standings(owners: Collection[User], namesakes: Namesakes) -> None:
    submissions = Submission.objects.filter(owner__in=owners).select_related("owner").defer("log")
    neutral = {
        each.pk: {
            "bot": neutral_names.of_deleted_bot(each.bot_id),
            "owner": neutral_names.of_deleted_owner(each.owner),
        }
        for each in submissions
    }
    for team, name in namesakes.teams.items():
        neutral |= {pk: {"owner": name} for pk in team.submissions.values_list("pk", flat=True)}
    for bot, name in namesakes.bots.items():
        for pk in bot.submissions.values_list("pk", flat=True):
            neutral.setdefault(pk, {})["bot"] = name
    for action in Moderation.objects.filter(earlier__isnull=False):
        if any(row["submission"] in neutral for row in (action.earlier or {})["standings"]):
            # It is read again under a lock, since another account may be leaving the same standings.
            same = Moderation.objects.filter(pk=action.pk)
            earlier = same.select_for_update(no_key=True).get().earlier or {}
            rows = [row | neutral.get(row["submission"], {}) for row in earlier["standings"]]
            same.update(earlier=earlier | {"standings": rows})


def _from_admin_log(owners: Collection[User], namesakes: Namesakes) -> None:
    """The log names each row as it was called at the time."""
    bots = Bot.objects.filter(Q(owner__in=owners) | Q(pk__in=[bot.pk for bot in namesakes.bots]))
    theirs: list[QuerySet[Any]] = [
        User.objects.filter(pk__in=[owner.pk for owner in owners]),
        Token.objects.filter(user__in=owners),
        bots,
        Submission.objects.filter(bot__in=bots),
        Entry.objects.filter(bot__in=bots),
    ]
    for rows in theirs:
        ids = [str(pk) for pk in rows.values_list("pk", flat=True)]
        kind = ContentType.objects.get_for_model(rows.model)
        LogEntry.objects.filter(content_type=kind, object_id__in=ids).update(object_repr=REMOVED)
