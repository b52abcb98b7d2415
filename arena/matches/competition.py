"""What ladders and tournaments share: one writer at a time, and the scheduler's turn with each."""

from collections.abc import Callable
from typing import Any, Self, TypeVar

from django.db import models, transaction
from django.db.models import QuerySet

from arena.accounts.models import SchoolClass, User
from arena.matches.terms import Terms
from arena.outages import carrying_on
from arena.submissions.models import Bot


class Competition(Terms):
    """A ladder or a tournament. Lock it before changing it or any row that belongs to it.

    To prevent deadlocks, all locks are taken in one order, which docs/architecture.md gives.
    """

    kept_to = models.ForeignKey(
        SchoolClass,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="%(class)ss",
        help_text="The class whose students may enter.",
    )

    class Meta:
        abstract = True

    def get_absolute_url(self) -> str:
        raise NotImplementedError

    @property
    def share(self) -> str:
        """The share that its matches' worker time is charged to."""
        return f"{self._meta.model_name} {self.pk}"

    def lock(self) -> None:
        """Locks the row until the transaction ends, and reloads its fields."""
        self.refresh_from_db(from_queryset=type(self)._default_manager.select_for_update(no_key=True))

    @classmethod
    def lock_if_free(cls, pk: int) -> Self | None:
        """Locks and returns the row, or returns None if another transaction has locked it."""
        return cls._default_manager.select_for_update(skip_locked=True, no_key=True).filter(pk=pk).first()

    def update(self, **fields: Any) -> None:
        """Sets and saves just these fields."""
        for name, value in fields.items():
            setattr(self, name, value)
        self.save(update_fields=list(fields))

    def note_withdrawal(self, bot: Bot, by: User | None) -> None:
        """Gives the bot's owner a notice, unless they withdrew it themselves."""
        if by and not by.is_or_is_in(bot.owner_id):
            bot.withdrawals.create(competition=str(self), address=self.get_absolute_url())

    def forget_withdrawal(self, bot: Bot) -> None:
        """Ends that notice, for a bot that has been entered again."""
        bot.withdrawals.filter(address=self.get_absolute_url()).delete()


Kind = TypeVar("Kind", bound=Competition)


def advance_each(awake: QuerySet[Kind], advance: Callable[[Kind], bool]) -> bool:
    """Advances each in its own transaction, under its lock. Returns whether any changed.

    One that is already locked is left for a later pass.
    """
    moved = False
    for pk in awake.order_by("pk").values_list("pk", flat=True):
        with carrying_on(f"{awake.model.__name__} {pk}"), transaction.atomic():
            if competition := awake.model.lock_if_free(pk):
                moved |= advance(competition)
    return moved
