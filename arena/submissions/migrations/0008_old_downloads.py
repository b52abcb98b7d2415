import django.db.models.deletion
from django.db import migrations, models

NOTE_EVERY_DOWNLOAD = """
INSERT INTO submissions_olddownload (source_id, digest, size)
SELECT hash, sha256(archive), octet_length(archive) FROM submissions_source WHERE octet_length(archive) > 0
"""


class Migration(migrations.Migration):
    dependencies = [("submissions", "0007_withdrawals")]

    operations = [
        migrations.CreateModel(
            name="OldDownload",
            fields=[
                (
                    "source",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="submissions.source",
                    ),
                ),
                ("digest", models.BinaryField()),
                ("size", models.PositiveIntegerField()),
            ],
        ),
        migrations.RunSQL(NOTE_EVERY_DOWNLOAD, migrations.RunSQL.noop),
    ]
