"""Takes the raw codes and the repetition out of the verdicts that release 0.1.0 stored."""

import re
from typing import Any

from django.db import migrations

CODE = re.compile(r"^([^(]+ validation match[^(]*) \(\w+\)(?=[.,] )")
REPETITION = re.compile(r"(?<=at start-up\.) The bot did not start\.")


def reword_verdicts(apps: Any, schema_editor: Any) -> None:
    submissions = apps.get_model("submissions", "Submission").objects
    for pk, verdict in submissions.filter(message__contains="(").values_list("pk", "message"):
        submissions.filter(pk=pk).update(message=REPETITION.sub("", CODE.sub(r"\1", verdict)))


class Migration(migrations.Migration):
    dependencies = [("submissions", "0004_brings_back")]

    operations = [migrations.RunPython(reword_verdicts, migrations.RunPython.noop)]
