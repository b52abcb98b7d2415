"""Words for a bot's fault that do not repeat themselves."""


def cause_of(fault_message: str) -> str:
    """The message of a fault, for a place that has already said whether the bot started."""
    return fault_message.replace("The bot did not start. ", "")
