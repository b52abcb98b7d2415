from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("submissions", "0008_old_downloads")]

    operations = [
        migrations.AddField(
            model_name="submission",
            name="build",
            field=models.CharField(
                choices=[("first", "first"), ("plain", "plain"), ("project", "project")],
                db_default="first",
                default="first",
                help_text="The build that played its validation match, or else the first that succeeds.",
                max_length=10,
            ),
        ),
        # Version 0.1.0 had only the plain build.
        migrations.RunSQL(
            "UPDATE submissions_submission SET build = 'plain' WHERE status = 'ready'", migrations.RunSQL.noop
        ),
    ]
