"""Puts the voided matches and disqualifications that release 0.1.0 stored on each ladder's record."""

from typing import Any

from django.contrib.postgres.aggregates import ArrayAgg
from django.db import migrations


def record_stored_moderation(apps: Any, schema_editor: Any) -> None:
    record = apps.get_model("ladders", "Moderation").objects
    voided = (
        apps.get_model("ladders", "LadderMatch").objects.exclude(voided="").values_list("ladder", "voided")
    )
    for ladder, reason, ids in voided.annotate(ids=ArrayAgg("pk", order_by="pk")).order_by("ids"):
        matches = ", ".join(map(str, ids))
        record.create(
            ladder_id=ladder, at=None, action="void", reason=reason, match_count=len(ids), matches=matches
        )
    disqualified = apps.get_model("ladders", "Entry").objects.exclude(disqualified="").order_by("pk")
    for ladder, bot, reason in disqualified.values_list("ladder", "bot", "disqualified"):
        record.create(ladder_id=ladder, at=None, action="disqualify", reason=reason, bot_id=bot)


class Migration(migrations.Migration):
    dependencies = [("ladders", "0004_moderation")]

    operations = [migrations.RunPython(record_stored_moderation, migrations.RunPython.noop)]
