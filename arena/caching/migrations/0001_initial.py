from django.db import migrations


class Migration(migrations.Migration):
    operations = [
        # `last_value` is the same before and after a sequence's first `nextval`, so that is called here.
        migrations.RunSQL(
            "CREATE SEQUENCE caching_edits; SELECT nextval('caching_edits')", "DROP SEQUENCE caching_edits"
        ),
    ]
