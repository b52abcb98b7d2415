"""A ladder's standings with the source of every ranked submission, as one zip. For staff only."""

import json
from tempfile import TemporaryFile
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from django.db import transaction
from django.utils.text import slugify

from arena.accounts.teams import member_names
from arena.ladders.models import Ladder
from arena.ladders.queries import disqualified_from, moderation_of
from arena.ladders.spreadsheet import spreadsheet
from arena.ladders.standings import Standing, whole_standings
from arena.submissions.models import Source, Submission
from engines import Json

EARLIER_COLUMNS = ["rank", "best_rank", "worst_rank", "bot", "owner", "submission", "rating", "mu", "sigma"]
EARLIER_COLUMNS += ["matches", "wins", "faults"]


def archive(ladder: Ladder) -> BinaryIO:
    """An open temporary file, at its start: give it to a FileResponse, which closes it.

    Refuses while the ratings are being rebuilt.
    """
    with transaction.atomic():
        ladder.lock()
        rows, about = whole_standings(ladder), _about(ladder)
        record = list(moderation_of(ladder).defer(None).reverse())
    about["moderation"] = [action.as_json() for action in record]
    members = member_names([row.rating.submission.owner for row in rows], ladder.closes_at)
    senders = dict(
        Submission.objects.filter(pk__in=[row.rating.submission_id for row in rows]).values_list(
            "pk", "sent_by__username"
        )
    )
    ranked = [
        row.as_json()
        | {"source_hash": row.rating.submission.source_id, "folder": _folder(row)}
        | {"members": members[row.rating.submission.owner], "sent_by": senders[row.rating.submission_id]}
        for row in rows
    ]
    file = TemporaryFile()  # noqa: SIM115
    with ZipFile(file, "w", ZIP_DEFLATED) as zipped:
        zipped.writestr("standings.csv", spreadsheet(ranked))
        zipped.writestr("ladder.json", json.dumps(about | {"standings": ranked}, indent=2, default=str))
        if record:
            zipped.writestr("moderation.csv", spreadsheet(about["moderation"]))
        for action in record:
            if action.earlier:
                earlier = spreadsheet(action.earlier["standings"], EARLIER_COLUMNS)
                zipped.writestr(f"earlier-standings-{action.pk}.csv", earlier)
        for row in rows:
            if row.rating.submission.status == Submission.Status.DELETED:
                continue
            bundle = Source.objects.get(hash=row.rating.submission.source_id).bundle()
            for path, content in bundle.files.items():
                zipped.writestr(f"{_folder(row)}/{path}", content)
    file.seek(0)
    return file


def _folder(row: Standing) -> str:
    submission = row.rating.submission
    return "sources/" + slugify(f"{row.rank:03} {submission.owner} {submission}", allow_unicode=True)


def _about(ladder: Ladder) -> Json:
    fields = ["slug", "title", "game", "rules", "seats", "phase", "opens_at", "closes_at", "finished_at"]
    fields += ["finals_matches", "beta", "draw_probability", "match_weight"]
    disqualified = disqualified_from(ladder)
    members = member_names([entry.bot.owner for entry in disqualified], ladder.closes_at)
    return {name: getattr(ladder, name) for name in fields} | {
        "clock": ladder.clock.as_json(),
        "components": ladder.components.data,
        "disqualified": [
            {"bot": entry.bot.name, "owner": entry.bot.owner.username, "reason": entry.disqualified}
            | ({"members": members[entry.bot.owner]} if entry.bot.owner.is_team else {})
            for entry in disqualified
        ],
    }
