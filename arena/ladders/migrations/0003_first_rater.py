from typing import Any

from django.db import migrations, models


def keep_stored_ratings(apps: Any, schema_editor: Any) -> None:
    apps.get_model("ladders", "Ladder").objects.update(first_rater_until=models.F("numbered"))


class Migration(migrations.Migration):
    dependencies = [("ladders", "0002_default_ladder")]

    operations = [
        migrations.AddField(
            model_name="ladder",
            name="first_rater_until",
            field=models.PositiveIntegerField(
                default=0,
                db_default=0,
                editable=False,
                help_text="The last `order` that release 0.1.0 gave out.",
            ),
        ),
        migrations.RunPython(keep_stored_ratings, migrations.RunPython.noop),
    ]
