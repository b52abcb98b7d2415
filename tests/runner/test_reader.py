"""The protocol reader and the log, on seeded random streams."""

from random import Random

import pytest

from arena.runner.failures import Fault
from arena.runner.log import BUDGET, Log, by_turn
from arena.runner.reader import LONGEST_LINE, Reader, is_move_for

NOT_REPLIES = [
    b"",
    b"debug",
    b"{",
    b"[7]",
    b'{"turn": 7}',
    b'{"turn": 6, "move": "draw"}',
    b'{"turn": "7", "move": "draw"}',
    b'{"turn": 7.0, "move": "draw"}',
    b'said {"turn": 7, "move": "draw"}',
    b'{"turn": ' + b"9" * 5000 + b', "move": "draw"}',
    b'{"a":' * 3000 + b"1" + b"}" * 3000,
    b'{"turn": 7, "move": "\xff"}',
    b'{"turn": 7, "move": "\\ud800"}',
    b"\x00\xc3",
]
REPLIES = [
    b'{"turn":7,"move":"take coal"}',
    b'  {"move": "take coal", "extra": [1], "turn": 7}\r',
    b'\xef\xbb\xbf{"turn": 7, "\\u006dove": "take coal"}',
]


def pieces(data, rng):
    while data:
        size = rng.choice([1, 3, 40, 65536])
        yield data[:size]
        data = data[size:]


@pytest.mark.parametrize("seed", range(40))
def test_the_reply_is_found_among_any_noise_however_the_stream_is_split(seed):
    rng, log = Random(seed), Log()
    noise = rng.choices(NOT_REPLIES, k=rng.randrange(6))
    lines = list(noise)
    lines.insert(rng.randint(0, len(noise)), rng.choice(REPLIES))
    reader = Reader(log)
    replies = [reader.feed(piece, is_move_for(7)) for piece in pieces(b"\n".join(lines) + b"\n", rng)]
    assert [reply["move"] for reply in replies if reply] == ["take coal"]
    assert log.text() == "".join(
        f"[start] {line.decode(errors='replace').replace(chr(0), '␀')}\n" for line in noise
    )


def test_a_line_may_be_one_mebibyte_and_no_more():
    reader = Reader(Log())
    for piece in pieces(b"x" * LONGEST_LINE + b"\n" + b"x" * LONGEST_LINE, Random(0)):
        assert reader.feed(piece, is_move_for(7)) is None
    with pytest.raises(Fault, match="1 MiB"):
        reader.feed(b"x\n", is_move_for(7))


@pytest.mark.parametrize("seed", range(20))
def test_a_log_keeps_both_ends_within_its_budget_with_every_line_labelled(seed):
    rng, log = Random(seed), Log()
    log.write("stderr", b"first\n")
    for turn in range(rng.randrange(1, 30)):
        log.begin(f"turn {turn}")
        line = rng.choice([b"\n", b"short\n", b"x" * 999, b"] [end] \x00\n"])
        log.write(rng.choice(["stdout", "stderr"]), line * rng.choice([1, 500, 9000]))
    log.begin("end")
    log.write("stderr", b"last")
    text = log.text()
    assert len(text) < BUDGET + 200
    assert (by_turn(text)["start"].split("\n")[0], by_turn(text)["end"].split("\n")[-1]) == ("first", "last")
    assert sum(len(part.split("\n")) for part in by_turn(text).values()) == text.count("\n")
    assert ("cut here" in text) == log.overflowed
