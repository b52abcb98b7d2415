import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ladders", "0003_first_rater"),
        ("submissions", "0002_current_is_not_unique"),
    ]

    operations = [
        migrations.AddField(
            model_name="laddermatch",
            name="superseded",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="It is from finals that were set aside, so it stays voided.",
            ),
        ),
        migrations.CreateModel(
            name="Moderation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="Release 0.1.0 kept no time.", null=True
                    ),
                ),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("void", "Voided"),
                            ("restore", "Restored"),
                            ("disqualify", "Disqualified"),
                            ("reinstate", "Reinstated"),
                            ("unbench", "Taken off the bench"),
                            ("close", "Closed early"),
                            ("reopen", "Ladder reopened"),
                            ("replay", "Finals played again"),
                        ],
                        max_length=10,
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                ("match_count", models.PositiveIntegerField(default=0)),
                ("matches", models.TextField(blank=True, help_text="Their numbers, such as 12, 40-75.")),
                (
                    "earlier",
                    models.JSONField(
                        help_text="The `phase`, `closes_at` and `standings` that the action replaced.",
                        null=True,
                    ),
                ),
                (
                    "bot",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="submissions.bot",
                    ),
                ),
                (
                    "ladder",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="moderation",
                        to="ladders.ladder",
                    ),
                ),
            ],
        ),
    ]
