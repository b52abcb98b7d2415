import django.contrib.postgres.fields
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ladders", "0008_classes"),
    ]

    operations = [
        migrations.AddField(
            model_name="moderation",
            name="played_by",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.BigIntegerField(),
                db_default=[],
                default=list,
                help_text="The ids of those matches' bots.",
                size=None,
            ),
        ),
    ]
