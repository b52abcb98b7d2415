from django.db import migrations, models

# A site's earlier games had no stored titles. Each gets its own when it is next installed.
EARLIER_GAMES = """
INSERT INTO matches_knowngame (slug, title, error, failures)
SELECT DISTINCT game, initcap(replace(game, '-', ' ')), '', 0 FROM matches_components
"""


class Migration(migrations.Migration):
    dependencies = [("matches", "0001_initial")]

    operations = [
        migrations.CreateModel(
            "KnownGame",
            [
                ("slug", models.SlugField(primary_key=True, serialize=False)),
                ("title", models.TextField()),
                ("error", models.TextField(blank=True, help_text="The last failure of its code, for staff.")),
                ("failed_at", models.DateTimeField(null=True)),
                (
                    "failures",
                    models.PositiveIntegerField(default=0, help_text="Pauses since a match last finished."),
                ),
                (
                    "paused_until",
                    models.DateTimeField(help_text="No worker takes its matches until then.", null=True),
                ),
            ],
        ),
        migrations.RunSQL(EARLIER_GAMES, migrations.RunSQL.noop),
        migrations.AddField(
            "worker",
            "games",
            models.JSONField(help_text="The newest rules version of each game that it takes.", null=True),
        ),
        migrations.AddField(
            "worker",
            "game_problems",
            models.JSONField(db_default={}, help_text="Why it leaves out each of the other games."),
        ),
        migrations.AddIndex("deal", models.Index(fields=["game", "rules", "id"], name="deal_by_rules")),
    ]
