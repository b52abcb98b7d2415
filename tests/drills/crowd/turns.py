"""One owner floods a site's only worker with a sleeping bot: first six uploads, and then a challenge.

The figures count matches, so they hold on a machine of any speed.
"""

import json

from tests.drills.crowd.frame import Figure

SCRIPT = """
import io, json, time
from arena.accounts.models import User
from arena.matches.models import Match
from arena.submissions.house import house_submission
from arena.submissions.uploads import set_retired, submit
from arena.trials.challenges import challenge
from bots.house import house_bots

GAME, RANDOM = "kyoto-protocol", house_bots("")["random"].read_text()
eager, newcomer = (User.objects.create(username=name) for name in ("eager", "newcomer"))

def upload(owner, first_line):
    return submit(owner, GAME, "bot", "main.py", io.BytesIO((first_line + RANDOM).encode())).submission

def wait_until(condition):
    deadline = time.monotonic() + 100
    while not condition():
        assert time.monotonic() < deadline, "The site stopped playing."
        time.sleep(0.05)

def is_ready(submission):
    submission.refresh_from_db()
    return submission.status == "ready"

slow = [upload(eager, f"import time; time.sleep({SLEEP})  # {n}\\n") for n in range(6)]
validations = Match.objects.filter(purpose="validation")
wait_until(lambda: validations.count() == 6 and validations.exclude(status="queued").exists())
fresh = upload(newcomer, "")
wait_until(lambda: fresh.validations.exists())
own = fresh.validations.get().match
wait_until(lambda: validations.filter(pk=own.pk, status="finished").exists())
own.refresh_from_db()
waited_for = validations.filter(finished_at__range=(own.queued_at, own.finished_at)).count() - 1
wait_until(lambda: is_ready(slow[-1]))
newest = slow[-1].validations.get().match
before_newest = validations.filter(share=newest.share, finished_at__lt=newest.finished_at).count()

challenge(eager, slow[-1].pk, [house_submission(GAME, "random").pk] * 6, deals=5)
asked = Match.objects.filter(purpose="challenge")
on_ladder = Match.objects.filter(purpose="ladder", status="finished")
already = on_ladder.count()
wait_until(lambda: on_ladder.count() >= already + 3 or not asked.filter(status="queued").exists())
ahead_of_ladder = asked.filter(status="finished").count()
set_retired(slow[-1].bot, True)
already = asked.filter(status="finished").count()
wait_until(lambda: not asked.filter(status__in=Match.OPEN).exists())
after_retiring = asked.filter(status="finished").count() - already
print(json.dumps([waited_for, before_newest, ahead_of_ladder, after_retiring]))
"""


def run(drill):
    site = drill.site("--workers=1")
    figures = json.loads(site.python(f"SLEEP = {1.5 if drill.short else 4}\n{SCRIPT}"))
    yield Figure("slow validations that a newcomer waited for", figures[0], most=1)
    # One may start before the newest has been uploaded.
    yield Figure("older uploads validated before the newest", figures[1], most=1)
    yield Figure("of a challenge's 35 matches, played before the ladder had 3", figures[2], most=3)
    yield Figure("of them, finished after the bot was retired", figures[3], most=1)
