from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0005_a_class_for_each_invitation")]

    operations = [
        migrations.AddField("admission", "private", models.BooleanField(default=False, db_default=False)),
        migrations.AddField(
            "user",
            "deleted_at",
            models.DateTimeField(
                null=True,
                editable=False,
                help_text="The row then stays, under a neutral name, for its matches.",
            ),
        ),
        migrations.AddConstraint(
            "user",
            models.CheckConstraint(
                condition=models.Q(deleted_at=None)
                | models.Q(is_active=False, is_staff=False, is_superuser=False, email=""),
                name="a_deleted_account_stays_deleted",
            ),
        ),
    ]
