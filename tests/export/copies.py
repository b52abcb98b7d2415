"""Many stored matches, quickly: copies of one, made in SQL."""

from django.db import connection

from arena.matches.models import Match, MoveLog, Seat


def _columns(model, *without):
    return ", ".join(f'"{field.column}"' for field in model._meta.fields if field.column not in without)


def copy_match(match, times):
    columns, seat, log = (
        _columns(Match, "id"),
        _columns(Seat, "id", "match_id"),
        _columns(MoveLog, "match_id"),
    )
    statement = f"""
        WITH copies AS (
            INSERT INTO matches_match ({columns})
            SELECT {columns} FROM matches_match, generate_series(1, %(times)s) WHERE id = %(id)s RETURNING id
        ), seats AS (
            INSERT INTO matches_seat (match_id, {seat})
            SELECT copies.id, {seat} FROM copies, matches_seat WHERE match_id = %(id)s
        )
        INSERT INTO matches_movelog (match_id, {log})
        SELECT copies.id, {log} FROM copies, matches_movelog WHERE match_id = %(id)s
    """
    with connection.cursor() as cursor:
        cursor.execute(statement, {"id": match.pk, "times": times})
