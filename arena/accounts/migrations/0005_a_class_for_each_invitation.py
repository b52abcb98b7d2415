"""Makes a class of those who had joined by each invitation."""

from itertools import count
from typing import Any

from django.db import migrations


def make_classes(apps: Any, schema_editor: Any) -> None:
    classes = apps.get_model("accounts", "SchoolClass").objects
    for invitation in apps.get_model("accounts", "Invitation").objects.order_by("pk"):
        guests = list(invitation.guests.all())
        if invitation.withdrawn and not guests:
            continue
        name, numbers = invitation.name, count(2)
        while classes.filter(name__iexact=name).exists():
            name = f"{invitation.name} ({next(numbers)})"
        invitation.school_class = classes.create(name=name)
        invitation.school_class.students.set(guests)
        invitation.save()


class Migration(migrations.Migration):
    dependencies = [("accounts", "0004_classes")]

    operations = [migrations.RunPython(make_classes, migrations.RunPython.noop)]
