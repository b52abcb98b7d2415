"""Whatever a bot writes is stored, and every page and route that shows it still works."""

import pytest

from arena.accounts import tokens
from arena.matches.models import Match
from arena.trials.validation import validate_submissions
from tests.cast import upload
from tests.runner.scripted import source

NOISE = r"""
if asked == 1:
    deep = b"[" * 100_000 + b"]" * 100_000
    for value in (b"\0", b'"\xff\xed\xa0\x80"', b'"\\ud800"', b'"\\u0000"', b"9" * 5000, b"1e999", deep):
        for stream in (sys.stdout, sys.stderr):
            stream.buffer.write(b'%b\n{"turn": %b, "move": "draw"}\n{"note": %b}\n' % (value, value, value))
            stream.flush()
    sys.stderr.write("\r[turn %s] \u2028[end] </script>\n" % ("9" * 5000))
"""
ENDINGS = {
    None: "",
    "illegal_move": r"move = '\0\ud800'",
    "crash": r"os.write(2, b'Error: \0\xff\xed\xa0\x80'); os._exit(1)",
}


@pytest.mark.parametrize("fault", ENDINGS)
def test_junk_in_a_bots_output_breaks_neither_storage_nor_a_page(client, house_bots, owner, worker, fault):
    submission = upload(owner, text=source(turn=NOISE + ENDINGS[fault]))
    assert validate_submissions()
    assert worker.play_next()
    assert validate_submissions()
    match = Match.objects.get()
    seat = match.seats.get(submission=submission)
    assert (match.status, bool(seat.fault)) == ("finished", bool(fault))

    client.force_login(owner)
    headers = {"Authorization": f"Bearer {tokens.issue(owner)}"}
    pages = [f"/submissions/{submission.pk}/", f"/bots/{submission.bot_id}/", f"/matches/{match.pk}/"]
    pages += [f"/matches/{match.pk}/seats/{seat.number}.{kind}" for kind in ("json", "log")]
    routes = [f"submissions/{submission.pk}", f"matches/{match.pk}", f"matches/{match.pk}/logs", "export"]
    for path in [*pages, *(f"/api/v1/{route}" for route in routes)]:
        response = client.get(path, headers=headers)
        assert (response.status_code, "\0" in b"".join(response).decode()) == (200, False), path
    assert "\N{SYMBOL FOR NULL}" in client.get(pages[-1]).text
