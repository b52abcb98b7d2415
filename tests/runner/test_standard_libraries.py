"""Harmless parts of standard libraries work in the sandbox, and an unconfined bot leaves no trace."""

import sqlite3
from contextlib import closing

import pytest

from arena.intake import Bundle
from arena.runner import Entrant, Runner
from arena.sandbox import Confinement, choose_confinement
from arena.sandbox.choice import BEST_FIRST
from tests.runner.installed import NEEDS
from tests.runner.scripted import deal, house, scripted, source
from tests.sandbox.running import require

PYTHON = """
import asyncio, datetime, getpass, mimetypes, sqlite3, zoneinfo
print(
    asyncio.run(asyncio.wait_for(asyncio.to_thread(int, "7"), 30)),
    datetime.datetime(2020, 1, 1, tzinfo=zoneinfo.ZoneInfo("Asia/Tokyo")).utcoffset(),
    sqlite3.connect("book.db").execute("select move from openings").fetchone()[0],
    getpass.getuser(),
    mimetypes.guess_type("a.json")[0],
    len(open("/dev/random", "rb").read(3)),
    os.getpgrp() == os.getpid(),
)
"""
JAVASCRIPT = """
const before = process.memoryUsage();
const held = [new Array(4e6).fill(0.5), Buffer.alloc(32e6, 1)];
const after = process.memoryUsage();
console.log(["rss", "heapUsed"].map((part) => after[part] - before[part] > 16e6).join(), held.length);
console.log("cores", require("os").cpus().length > 0);
"""


def log_of(tmp_path, confinement, bundle):
    with Runner(tmp_path, require(confinement)) as runner:
        return runner.play(deal(), [Entrant.of("bot", bundle), house()])["seats"][0]["log"]


@pytest.mark.parametrize("confinement", BEST_FIRST)
def test_python_has_asyncio_time_zones_and_its_own_database(tmp_path, confinement):
    with closing(sqlite3.connect(":memory:")) as book:
        book.executescript("create table openings (move); insert into openings values ('draw')")
        files = {"main.py": source(start=PYTHON).encode(), "book.db": book.serialize()}
    log = log_of(tmp_path, confinement, Bundle(files, "main.py", "python"))
    assert log == "[start] 7 9:00:00 draw bot application/json 3 True\n"


@NEEDS["javascript"]
@pytest.mark.parametrize("confinement", BEST_FIRST)
def test_node_reports_its_memory_and_its_cores(tmp_path, confinement):
    log = log_of(tmp_path, confinement, Bundle({"main.js": JAVASCRIPT.encode()}, "main.js", "javascript"))
    assert log.startswith("[start] true,true 2\n[start] cores true\n")


def test_what_an_unconfined_bot_writes_reaches_neither_the_cache_nor_its_next_match(tmp_path):
    bot = scripted(start="if not os.path.exists('table'): open('table', 'w').close(); print('computed')")
    with Runner(tmp_path, Confinement.NONE) as runner:
        seats = [seat for _ in range(2) for seat in runner.play(deal(), [bot, bot])["seats"]]
    assert [(seat["fault"], seat["log"]) for seat in seats] == [(None, "[start] computed\n")] * 4
    assert [path.name for path in tmp_path.iterdir()] == [bot.hash]
    with Runner(tmp_path, choose_confinement()) as runner:
        assert runner.play(deal(), [bot, house()])["seats"][0]["fault"]["kind"] == "start"
