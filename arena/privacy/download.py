"""All that the site holds about some people and their teams, as a zip that is made while it is sent."""

import io
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import orjson
from django.db.models import F, Q, QuerySet
from django.utils.text import slugify

from arena.accounts.models import Membership, User
from arena.export.stored import in_batches
from arena.ladders.models import Entry, Moderation, Rating
from arena.live.models import LiveSeat
from arena.matches.models import Match, Seat, SeatLog
from arena.refusals import Gone
from arena.submissions import sources
from arena.submissions.models import Submission
from arena.tournaments.models import Entrant
from arena.trials.models import Challenge
from engines import Json

File = tuple[str, Iterable[bytes]]

LOGS_A_BATCH = 50


def zip_of(people: Collection[User]) -> Iterator[bytes]:
    """It has a folder for each person, and one for each team that any of them is in."""
    present = Membership.objects.filter(person__in=people, left_at=None)
    owners = [*people, *User.objects.filter(pk__in=present.values("team")).order_by("pk")]
    return _zipped(file for owner in owners for file in _files_of(owner))


def _files_of(owner: User) -> Iterator[File]:
    folder = f"{'teams' if owner.is_team else 'people'}/{_file_name(owner.pk, owner.username)}"
    if not owner.is_team:
        yield f"{folder}/account.json", [_json(_account(owner))]
    yield f"{folder}/bots.json", [_json(_bots(owner))]
    for submission in owner.submissions.select_related("bot").defer("log").order_by("pk"):
        with suppress(Gone):
            name = _file_name(submission.pk, str(submission))
            yield f"{folder}/uploads/{name}.zip", [sources.download(submission)]
    yield f"{folder}/logs.jsonl", map(_line, _logs(owner))
    yield f"{folder}/matches.jsonl", map(_line, in_batches(_matches(owner), after=0))


def _file_name(pk: int, name: str) -> str:
    return slugify(f"{pk} {name}", allow_unicode=True)


def _account(person: User) -> Json:
    fields = [
        "username",
        "first_name",
        "last_name",
        "email",
        "is_staff",
        "is_active",
        "date_joined",
        "last_login",
    ]
    seats = LiveSeat.objects.filter(user=person).order_by("live")
    return {name: getattr(person, name) for name in fields} | {
        "invitation": person.invitation and person.invitation.name,
        "classes": [each.name for each in person.classes.all()],
        "teams": list(person.memberships.values("joined_at", "left_at", name=F("team__username"))),
        "tokens": list(person.tokens.values("name", "ending", "created_at")),
        "uploads_sent": list(Submission.objects.filter(sent_by=person).values_list("pk", flat=True)),
        "challenges": list(Challenge.objects.filter(asker=person).values("id", "submission", "created_at")),
        # The moves of a match that has not finished are left out, since some are other players' secrets.
        "live_matches": list(
            seats.values("live", seat=F("number"), status=F("live__status"), match=F("live__match"))
        ),
    }


def _bots(owner: User) -> Json:
    uploads = ["id", "bot", "version", "language", "status", "message", "log", "received_at"]
    figures = ["submission", "finals", "mu", "sigma", "matches", "wins", "faults", "benched"]
    ladder = {"on": F("ladder__slug")}
    return {
        "owner": owner.username,
        "bots": list(
            owner.bots.order_by("pk").values("id", "game", "name", "current", "retired", "created_at")
        ),
        "submissions": list(owner.submissions.order_by("pk").values(*uploads, sender=F("sent_by__username"))),
        "entries": list(
            Entry.objects.filter(bot__owner=owner).values("bot", "entered_at", "disqualified", **ladder)
        ),
        "ratings": list(Rating.objects.filter(submission__owner=owner).values(*figures, **ladder)),
        "moderation": list(
            Moderation.objects.filter(bot__owner=owner).values("bot", "at", "action", "reason", **ladder)
        ),
        "tournaments": list(
            Entrant.objects.filter(bot__owner=owner).values(
                "tournament", "bot", "submission", "seed", "withdrawn"
            )
        ),
    }


def _logs(owner: User) -> Iterator[Json]:
    logs = SeatLog.objects.filter(seat__submission__owner=owner).exclude(text="").order_by("pk")
    ids = list(logs.values_list("pk", flat=True))
    for start in range(0, len(ids), LOGS_A_BATCH):
        batch = logs.filter(pk__in=ids[start : start + LOGS_A_BATCH])
        for row in batch.values_list("seat__match", "seat__number", "seat__submission", "text"):
            yield dict(zip(("match", "seat", "submission", "log"), row, strict=True))


def _matches(owner: User) -> QuerySet[Match]:
    seats = Seat.objects.filter(
        Q(submission__in=list(owner.submissions.values_list("pk", flat=True))) | Q(person=owner)
    )
    return Match.objects.filter(pk__in=seats.values("match"), status=Match.Status.FINISHED)


def _json(document: Json) -> bytes:
    return orjson.dumps(document, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def _line(document: Json) -> bytes:
    return orjson.dumps(document, option=orjson.OPT_APPEND_NEWLINE)


class _Outbox(io.BytesIO):
    """Holds what has been written and not yet sent. It cannot seek, so ZipFile never goes back in it."""

    def tell(self) -> int:
        raise io.UnsupportedOperation

    def take(self) -> bytes:
        written = self.getvalue()
        self.seek(0)
        self.truncate()
        return written


def _zipped(files: Iterable[File]) -> Iterator[bytes]:
    outbox = _Outbox()
    with ZipFile(outbox, "w") as archive:
        for name, parts in files:
            about = ZipInfo(name, time.gmtime()[:6])
            about.compress_type = ZIP_DEFLATED
            with archive.open(about, "w", force_zip64=True) as file:
                for part in parts:
                    file.write(part)
                    yield outbox.take()
    yield outbox.take()
