"""A site with one small game from a folder, which a test can edit, remove and put back."""

import pytest
from django.core.cache import cache as server_cache

from arena.ladders.scheduling import advance_ladders
from arena.matches.models import Match
from arena.matches.workers import WorkerProcess
from arena.runner import Runner
from arena.sandbox import choose_confinement
from arena.web.views import games, replays
from botyard.hosting.scheduler import prepare_site
from engines import GAMES

SOURCE = """\
import time

from engines import Game, State


class Pile(State):
    def __init__(self, players, rules):
        self.players, self.rules, self.left, self.seat, self.last = players, rules, 12, 0, None

    def legal(self):
        return ["1", "2", "3"] if self.left > 0 else []

    def _play(self, move):
        self.left, self.last = self.left - int(move), self.seat
        self.seat = (self.seat + 1) % self.players if self.left > 0 else None

    def view(self, seat):
        return {"you": seat, "to_move": self.seat, "left": self.left}

    def tally(self):
        prize = 1
        return [{"last": prize * (self.seat is None and seat == self.last)} for seat in range(self.players)]


class Stones(Game):
    title = "Last Stone"
    players = range(2, 3)
    rules = 1

    def _new(self, players, seed, rules, tables):
        return Pile(players, rules)


GAME = Stones()
"""


class Site:
    def __init__(self, folder, runner):
        self.folder, self._runner = folder, runner
        self.file = folder / "stones" / "game.py"
        self.file.parent.mkdir(parents=True)
        (folder / "spare").mkdir()  # BOTYARD_GAMES must hold some game, even when stones is removed.
        (folder / "spare" / "game.py").write_text(SOURCE.replace("Last Stone", "Spare"))
        self.edit()

    def edit(self, changes=None):
        """Writes the game with these replacements. Running processes are not told."""
        source = SOURCE
        for old, new in (changes or {}).items():
            assert old in source
            source = source.replace(old, new)
        self.file.write_text(source)

    def restart(self):
        self._runner.close()
        GAMES.refresh()
        games._example.cache_clear()
        replays._read_assets.cache_clear()
        server_cache.clear()
        prepare_site(["stones"] if "stones" in GAMES else [])
        self.worker = WorkerProcess(self._runner, choose_confinement(), ["python"])

    def play(self, count=1):
        """Whether the worker played that many of the matches that the ladders ask for."""
        for _ in range(count):
            advance_ladders()
            played = self.worker.play_next()
            self.worker.beat()
            if not played:
                return False
        advance_ladders()
        return True

    def last(self, status="finished"):
        return Match.objects.filter(game="stones", status=status).latest("pk")


@pytest.fixture
def site(db, tmp_path, monkeypatch):
    """It has not been started: call `restart`."""
    monkeypatch.setattr("sys.dont_write_bytecode", True)  # Edits come faster than a .pyc can tell apart.
    monkeypatch.setenv("BOTYARD_GAMES", str(tmp_path / "games"))
    with Runner(tmp_path / "bots", choose_confinement()) as runner:
        yield Site(tmp_path / "games", runner)
    monkeypatch.undo()
    GAMES.refresh()


@pytest.fixture
def played(site):
    """A site that has played two matches of the game."""
    site.restart()
    assert site.play(2)
    return site


@pytest.fixture
def status_page(staff, client):
    def read():
        client.force_login(staff)
        return client.get("/status/").text

    return read
