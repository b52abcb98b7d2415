from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("ladders", "0001_initial")]

    operations = [
        migrations.RemoveConstraint("ladder", "a_default_ladder_is_for_all"),
        migrations.AddField(
            "ladder",
            "is_default",
            models.BooleanField(
                default=False,
                editable=False,
                help_text="Every bot of the game plays on it, without being entered.",
            ),
        ),
        migrations.RunSQL(
            "SET CONSTRAINTS ALL IMMEDIATE; UPDATE ladders_ladder SET is_default = (slug = game)",
            migrations.RunSQL.noop,
        ),
        migrations.AddConstraint(
            "ladder",
            models.CheckConstraint(
                condition=models.Q(is_default=False) | models.Q(closes_at=None, one_bot_each=False),
                name="a_default_ladder_is_for_all",
                violation_error_message="A game's default ladder takes every bot and never closes. "
                "Add another ladder for a competition.",
            ),
        ),
        migrations.AddConstraint(
            "ladder",
            models.UniqueConstraint(
                fields=["game"], condition=models.Q(is_default=True), name="one_default_ladder_a_game"
            ),
        ),
    ]
