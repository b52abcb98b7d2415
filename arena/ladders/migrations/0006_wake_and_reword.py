"""Brings the ladders that release 0.1.0 stored under today's rules for resting and words for benching."""

import re
from typing import Any

from django.db import migrations


def wake_ladders(apps: Any, schema_editor: Any) -> None:
    """House bots that are too close to call then play on. Every other ladder goes back to rest at once."""
    apps.get_model("ladders", "Ladder").objects.filter(finished_at=None).update(resting=False)


def reword_benchings(apps: Any, schema_editor: Any) -> None:
    """Takes out the fault's raw code. `rerate` must arrive at exactly these words."""
    ratings = apps.get_model("ladders", "Rating").objects
    for pk, reason in ratings.exclude(benched="").values_list("pk", "benched"):
        ratings.filter(pk=pk).update(benched=re.sub(r"(lastly in match \d+) \(\w+\)", r"\1", reason, count=1))


class Migration(migrations.Migration):
    dependencies = [("ladders", "0005_stored_moderation")]

    operations = [
        migrations.RunPython(wake_ladders, migrations.RunPython.noop),
        migrations.RunPython(reword_benchings, migrations.RunPython.noop),
    ]
