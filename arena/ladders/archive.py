"""A ladder's standings with the source of every ranked submission, as one zip. For staff only."""

import csv
import io
import json
from tempfile import TemporaryFile
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from django.utils.text import slugify

from arena.ladders.models import Ladder
from arena.ladders.standings import Standing, standings
from arena.submissions.models import Source
from engines import Json


def archive(ladder: Ladder) -> BinaryIO:
    """An open temporary file, at its start: give it to a FileResponse, which closes it."""
    rows = standings(ladder, limit=None).rows
    table = [
        row.as_json() | {"source_hash": row.rating.submission.source_id, "folder": _folder(row)}
        for row in rows
    ]
    file = TemporaryFile()  # noqa: SIM115
    with ZipFile(file, "w", ZIP_DEFLATED) as zipped:
        zipped.writestr("standings.csv", _spreadsheet(table).encode("utf-8-sig"))
        zipped.writestr(
            "ladder.json", json.dumps(_about(ladder) | {"standings": table}, indent=2, default=str)
        )
        for row in rows:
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
    disqualified = ladder.entries.exclude(disqualified="")
    return {name: getattr(ladder, name) for name in fields} | {
        "clock": ladder.clock.as_json(),
        "components": ladder.component_set.data,
        "disqualified": [
            {"bot": bot, "owner": owner, "reason": reason}
            for bot, owner, reason in disqualified.values_list(
                "bot__name", "bot__owner__username", "disqualified"
            )
        ],
    }


def _spreadsheet(table: list[Json]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(table[0] if table else ["rank", "bot", "owner"])
    writer.writerows(map(spreadsheet_cell, row.values()) for row in table)
    return text.getvalue()


def spreadsheet_cell(value: object) -> object:
    """Marks as text what a spreadsheet would run as a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@")) else value
