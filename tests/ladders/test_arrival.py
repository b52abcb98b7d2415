"""A deadline goes by when an upload arrived, however long the web server then took to get to it.

tests/wiring/test_web_server.py checks the time that the server notes.
"""

from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from arena.accounts import tokens
from arena.submissions.arrival import ARRIVAL
from arena.submissions.models import Submission
from tests.cast import GAME

MOMENT = timedelta(milliseconds=100)


@pytest.mark.parametrize("path", ["/submit/", "/api/v1/submissions"])
@pytest.mark.parametrize("ends_late", [False, True])
def test_an_upload_counts_if_its_last_byte_came_before_the_deadline(client, cup, owner, path, ends_late):
    client.force_login(owner)
    cup.update(closes_at=timezone.now() - 2 * MOMENT)
    client.post(
        path,
        {"game": GAME, "name": "bot", "ladder": cup.slug, "file": SimpleUploadedFile("main.py", b"pass")},
        headers={"Authorization": f"Bearer {tokens.issue(owner)}"},
        **{ARRIVAL: cup.closes_at + (MOMENT if ends_late else -MOMENT)},
    )
    in_time = Submission.objects.filter(owner=owner, bot__entries__ladder=cup, chosen_at__lte=cup.closes_at)
    assert in_time.filter(received_at__lte=cup.closes_at).count() == owner.bots.count() == (not ends_late)
