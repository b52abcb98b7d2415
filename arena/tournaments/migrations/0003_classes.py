import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_classes"),
        ("tournaments", "0002_absentee"),
    ]

    operations = [
        migrations.AddField(
            model_name="tournament",
            name="kept_to",
            field=models.ForeignKey(
                blank=True,
                help_text="The class whose students may enter.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="%(class)ss",
                to="accounts.schoolclass",
            ),
        ),
    ]
