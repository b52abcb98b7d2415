"""docs/tutorial.md, followed from top to bottom against a real site."""

import json
import re
import shlex
import subprocess
from contextlib import ExitStack

from arena.export.lines import training_rows
from tests.cast import GAME
from tests.stack import MANAGE, ROOT, Stack, wait_for

BLOCKS = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL)
SPARE_THE_CORES = f"""
from arena.submissions.models import Bot
from botyard.hosting.scheduler import prepare_site
prepare_site()
Bot.objects.exclude(game="{GAME}", name__in=["greedy", "random"]).update(retired=True)
"""


def api(site, route):
    return json.loads(site.get(f"/api/v1/{route}")[1])


def telling_loss(site):
    """The id of a match that the bot lost, and in which it made the mistake that the tutorial finds."""
    (bot,) = api(site, "bots?owner=me")["items"]
    for match in api(site, f"matches?bot={bot['id']}&outcome=lost&ladder={GAME}")["items"]:
        for row in training_rows(api(site, f"matches/{match['id']}")):
            view = row["view"]
            could_play = view["turns_left"] and view["players"][row["seat"]]["hand_size"]
            if row["bot"] == "me/my-bot" and could_play and row["move"].startswith("take"):
                return match["id"]
    return None


def in_outline(text):
    """Without what differs from run to run: numbers, moves and the widths of columns."""
    return re.sub(" +", " ", re.sub(r"'.*?'|[-+]?[\d.]*\d", "#", text))


class Reader:
    """Does what each kind of block tells a reader to do."""

    def __init__(self, folder, cleanup):
        self.folder, self.cleanup, self.main = folder, cleanup, folder / "my-bot/main.py"
        self.site = Stack(folder / "data", "--workers=1")
        self.loss, self.printed = None, ""

    def python(self, block):
        self.main.write_text(block)

    def diff(self, block):
        old, new = (line[1:] for line in block.splitlines())
        self.main.write_text(self.main.read_text().replace(old, new))

    def text(self, block):
        for line in block.splitlines():
            assert in_outline(line) in in_outline(self.printed)
            assert line in self.printed or not line.startswith("NEW"), "a seeded comparison repeats exactly"

    def sh(self, block):
        if "BOTYARD_SITE" in block:
            self.site.python(SPARE_THE_CORES)  # Once the site runs, slow matches are queued at once.
            self.cleanup.enter_context(self.site)
        if "/matches/42/" in block and not self.loss:
            self.loss = wait_for(lambda: telling_loss(self.site), "a lost match", timeout=300)
            assert "my-bot" in self.site.get(f"/ladders/{GAME}/")[1]
        script = block.replace("python manage.py", shlex.join(MANAGE)).replace("/42/", f"/{self.loss}/")
        script = script.replace("http://127.0.0.1:8000", str(self.site.url))
        # Each block has a new shell, which takes the exports of the last.
        shell = ["bash", "-ec", f"touch exports; . ./exports\n{script}export -p > exports"]
        done = subprocess.run(shell, cwd=self.folder, env=self.site.env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        self.printed = done.stdout


def test_the_tutorial_works_as_written(tmp_path):
    with ExitStack() as cleanup:
        reader = Reader(tmp_path, cleanup)
        for kind, block in BLOCKS:
            getattr(reader, kind)(block)
        assert api(reader.site, "submissions?owner=me")["items"][0]["current"]
    assert (tmp_path / "first.html").exists()
