from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("submissions", "0003_storage"),
    ]

    operations = [
        migrations.AddField(
            model_name="submission",
            name="brings_back",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="It was sent to a retired bot, which returns if it passes.",
            ),
        ),
    ]
