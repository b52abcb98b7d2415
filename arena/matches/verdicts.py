"""Shortens a fault's message where the text around it already says part of it."""


def cause_of(fault_message: str) -> str:
    """The message of a fault, for a place that has already said whether the bot started."""
    return fault_message.replace("The bot did not start. ", "")
