import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ladders", "0006_wake_and_reword"),
    ]

    operations = [
        migrations.AddField(
            model_name="ladder",
            name="largest_team",
            field=models.PositiveSmallIntegerField(
                blank=True,
                help_text="In members. Empty for any size.",
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(1000),
                ],
            ),
        ),
    ]
