from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0004_live_matches"),
    ]

    operations = [
        migrations.AddField(
            model_name="seat",
            name="build",
            field=models.CharField(
                blank=True, db_default="", help_text="Which one played, if any.", max_length=10
            ),
        ),
    ]
