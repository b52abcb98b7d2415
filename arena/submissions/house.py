"""Stores the house bots as ordinary submissions."""

from collections.abc import Iterable

from arena.accounts.models import house
from arena.intake import from_path
from arena.submissions.models import Submission
from arena.submissions.uploads import conclude, register
from bots.house import house_bots
from engines import GAMES


def install_house_bots(games: Iterable[str] = GAMES) -> None:
    """Safe to repeat. A house bot whose source has changed gets a new submission, but stays retired."""
    owner = house()
    playing = set(owner.bots.values_list("game", "current__source"))
    for game in games:
        for name, path in house_bots(game).items():
            bundle = from_path(path)
            if (game, bundle.hash) not in playing:
                submission = register(owner, game, name, bundle).submission
                conclude(submission, Submission.Status.READY, "It ships with Botyard.")


def house_submission(game: str, name: str) -> Submission:
    return Submission.objects.filter(owner__is_house=True, game=game, bot__name=name).latest("chosen_at")
