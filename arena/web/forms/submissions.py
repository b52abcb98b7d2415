from datetime import datetime
from typing import Any

from django import forms

from arena.accounts.models import User
from arena.accounts.teams import acting_as, teams_of
from arena.intake.limits import MAX_UPLOAD_BYTES, MIB
from arena.ladders.entries import open_to, upload
from arena.ladders.models import Ladder
from arena.submissions.models import LONGEST_NAME, Bot
from arena.submissions.old_downloads import largest_file
from arena.submissions.uploads import Receipt, rename
from arena.web.forms.fields import game_choices
from arena.web.rendering.feedback import refusals_on


class LadderChoice(forms.ModelChoiceField[Ladder]):
    def label_from_instance(self, obj: Ladder) -> str:
        return f"{obj.title} ({obj.engine.title})"


class SubmitForm(forms.Form):
    # `acting_as` checks the choice, so that a team that the user has since left is refused with the reason.
    team = forms.CharField(label="Whose bot is it?", max_length=200, required=False)
    game = forms.ChoiceField(choices=lambda: [("", "Choose a game"), *game_choices()])
    name = forms.CharField(
        label="Bot's name",
        max_length=LONGEST_NAME,
        help_text="Use the name of one of your bots to upload its next version.",
        widget=forms.TextInput({"list": "own-bots", "autocomplete": "off"}),
    )
    file = forms.FileField(
        help_text=f"One source file, or a zip or tar.gz of a folder, up to {MAX_UPLOAD_BYTES // MIB} MiB.",
        widget=forms.FileInput({"data-limit-mib": MAX_UPLOAD_BYTES // MIB}),
    )
    ladder = LadderChoice(
        Ladder.objects.none(),
        label="Also enter it in",
        to_field_name="slug",
        empty_label="Nothing else",
        required=False,
        help_text="Every bot plays on its game's own ladder.",
        error_messages={"invalid_choice": "That ladder has closed, or is not open to you."},
    )

    def __init__(self, sender: User, arrived: datetime, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["file"].widget.attrs["data-most-bytes"] = largest_file()
        self.sender, self.arrived, self.owners = sender, arrived, [sender, *teams_of(sender)]
        choices = [("", "Mine alone"), *((team.username, f"{team} (team)") for team in self.owners[1:])]
        self.fields["team"].widget = forms.RadioSelect(choices=choices)
        self.initial.setdefault("team", "")
        if not self.data.get("team") and not self.owners[1:]:
            del self.fields["team"]
        ladders, field = open_to(sender, arrived), self.fields["ladder"]
        assert isinstance(field, LadderChoice)
        field.queryset = ladders
        # Keep the field if a ladder was chosen, so that one which has since closed is refused, not ignored.
        if not self.data.get("ladder") and not ladders.exists():
            del self.fields["ladder"]

    def save(self) -> Receipt | None:
        """None if the upload was refused. The form then says why."""
        game, name, file = (self.cleaned_data[key] for key in ("game", "name", "file"))
        with refusals_on(self):
            owner, ladder = (
                acting_as(self.sender, self.cleaned_data.get("team")),
                self.cleaned_data.get("ladder"),
            )
            return upload(owner, game, name, file.name, file.file, self.arrived, ladder, self.sender)
        return None


class RenameForm(forms.Form):
    name = forms.CharField(label="New name", max_length=LONGEST_NAME)

    def save(self, bot: Bot) -> bool:
        """False if the name was refused. The form then says why."""
        with refusals_on(self):
            rename(bot, self.cleaned_data["name"])
        return not self.errors
