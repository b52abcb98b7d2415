"""A match's time and memory allowance."""

from dataclasses import asdict, dataclass


@dataclass(frozen=True)
class Clock:
    """Times are the bot's CPU time. Each decision that it is asked adds the increment to its bank first."""

    start_ms: int = 10_000
    bank_ms: int = 2_000
    increment_ms: int = 50
    memory_mib: int = 512

    def as_json(self) -> dict[str, int]:
        return asdict(self)
