"""The training rows and SQL in docs/api.md agree with the data."""

import re
from collections import Counter

from django.db import connection

from arena.export.lines import training_rows
from tests.api.calls import get
from tests.stack import ROOT

MANUAL = (ROOT / "docs/api.md").read_text()


def answer(query):
    with connection.cursor() as cursor:
        cursor.execute(query)
        return cursor.fetchall()


def test_its_queries_agree_with_the_records(stored):
    kyoto, newest = (get(f"matches/{pk}") for pk in stored[:2])
    moves, openings, verbs = map(answer, re.findall(r"```sql\n(.*?)```", MANUAL, re.DOTALL))
    assert moves == [(turn, it["seat"], it["move"], it["cpu_us"]) for turn, it in enumerate(newest["moves"])]

    first = kyoto["moves"][0]
    assert openings == [(first["move"], 1, kyoto["seats"][first["seat"]]["rank"] == 1)]

    chosen = [move for move in kyoto["moves"] if move["by"] == "bot"]
    counts = Counter((kyoto["seats"][move["seat"]]["bot"], move["move"].split()[0]) for move in chosen)
    assert {(bot, verb): count for bot, verb, count, _ in verbs} == counts


def test_it_lists_every_column_of_a_row(stored):
    table = MANUAL.partition("## Training rows")[2].partition("## SQL")[0]
    listed = re.findall(r"\w+", " ".join(re.findall(r"^\| (`.*?) \|", table, re.MULTILINE)))
    assert listed == list(next(training_rows(get(f"matches/{stored[0]}"), with_state=True)))
