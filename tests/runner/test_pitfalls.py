"""What bot authors trip over on other platforms, each followed from the upload to the record."""

import io
import zipfile

import pytest

from arena.intake import Bundle, from_upload
from arena.matches.records import record_of
from arena.runner import Deal, Entrant
from arena.runner.log import BUDGET
from arena.submissions import uploads
from arena.trials.validation import validate_submissions
from tests.cast import GAME
from tests.runner.scripted import KYOTO, deal, house, scripted, source


def zipped_on_windows():
    """A wrapper folder, backslashes, a byte-order mark, CRLF after the #! line, and no execute bit."""
    script = "#!/usr/bin/env python3" + source(
        start="model = open('data/model.bin', 'rb').read(); print(model)",
        turn="move = message['legal'][model[asked % 3] % len(message['legal'])]",
    )
    files = {"main.py": script.replace("\n", "\r\n").encode("utf-8-sig"), "data\\model.bin": b"\r\n\xff"}
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(f"My bot\\{name}")
            entry.create_system = 0
            archive.writestr(entry, content)
    return io.BytesIO(packed.getvalue())


def test_a_bot_with_a_model_file_plays_the_same_on_the_site_as_at_home(runner, worker, house_bots, owner):
    submission = uploads.submit(owner, GAME, "bot", "bot.zip", zipped_on_windows()).submission
    validate_submissions()
    assert worker.play_next()
    validate_submissions()
    submission.refresh_from_db()
    assert (submission.status, r"b'\r\n\xff'" in submission.log) == ("ready", True)

    match = submission.validations.get().match
    mine = Entrant.of("bot", from_upload("bot.zip", zipped_on_windows()))
    seated = [mine if seat.submission == submission else house() for seat in match.seats.all()]
    terms = Deal(KYOTO, KYOTO.rules, KYOTO.components, match.deal.clock, int(match.deal.seed, 16))
    at_home, on_the_site = runner.play(terms, seated), record_of(match)
    assert [move["move"] for move in at_home["moves"]] == [move["move"] for move in on_the_site["moves"]]


def seat_of(runner, turn):
    return runner.play(deal(bank_ms=500), [scripted(turn=turn), house()])["seats"][0]


def test_a_crash_after_a_flood_on_standard_error_still_leaves_its_traceback(runner):
    seat = seat_of(runner, "sys.stderr.write(('x' * 99 + '\\n') * 5000); raise KeyError('last words')")
    assert (seat["fault"]["kind"], "KeyError: 'last words'" in seat["log"][-300:]) == ("crash", True)


@pytest.mark.parametrize(("pipe", "kind"), [(1, "output"), (2, "timeout")])
def test_a_line_that_never_ends_costs_only_its_bot(runner, pipe, kind):
    seat = seat_of(runner, f"while True: os.write({pipe}, b'x' * 65536)")
    assert (seat["fault"]["kind"], len(seat["log"]) < 1.1 * BUDGET) == (kind, True)


def test_a_reply_left_in_a_buffer_is_met_with_the_question_whether_it_was_flushed(runner):
    reply = "reply = {'turn': message['turn'], 'move': move}"
    buffered = "out = open(1, 'w', closefd=False); print(json.dumps(reply), file=out)"
    assert "Did you flush" in seat_of(runner, f"{reply}; {buffered}; continue")["fault"]["message"]


def test_a_bot_may_have_a_module_of_its_own_called_logging(runner):
    files = {
        "main.py": source(start="import logging; print(logging.MINE)").encode(),
        "logging.py": b"MINE = 77",
    }
    bot = Entrant.of("bot", Bundle(files, "main.py", "python"))
    assert "[start] 77" in runner.play(deal(), [bot, house()])["seats"][0]["log"]
