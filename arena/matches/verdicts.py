"""Words for a bot's fault, without raw codes or repetition."""

import re

from arena.runner.failures import FaultKind

_CODE = re.compile(rf" \(({'|'.join(FaultKind)})\)\.")


def cause_of(fault_message: str) -> str:
    """The message of a fault, for a place that has already said whether the bot started."""
    return fault_message.replace("The bot did not start. ", "")


def in_plain_words(verdict: str) -> str:
    """A stored verdict, or a reason for benching, as people should read it.

    >>> in_plain_words("It failed at start-up (start). The bot did not start. The bot exited.")
    'It failed at start-up. The bot exited.'
    >>> in_plain_words("It faulted in match 7 (start). The bot did not start. The bot exited.")
    'It faulted in match 7. The bot did not start. The bot exited.'
    """
    return _CODE.sub(".", verdict).replace("at start-up. The bot did not start. The ", "at start-up. The ")
