from typing import Any

from django import forms

from arena.accounts import class_lists
from arena.accounts.class_lists import MOST_BYTES, MOST_NAMES, Reading
from arena.accounts.models import LONGEST_CLASS_NAME
from arena.refusals import Refused
from arena.web.rendering.feedback import refusals_on

MOST_PROBLEMS_SHOWN = 30


class ClassNameForm(forms.Form):
    name = forms.CharField(max_length=LONGEST_CLASS_NAME)


def _list_field(**options: Any) -> forms.CharField:
    box = forms.Textarea({"rows": 6, "spellcheck": "false", "autocapitalize": "none"})
    return forms.CharField(required=False, strip=False, widget=box, **options)


class ClassListForm(forms.Form):
    """A browser forgets a chosen file, so when a list is refused the file's text comes back in a box."""

    names = _list_field(label="Paste names", help_text="Usernames, or cells copied from a spreadsheet.")
    from_file = _list_field(label="Your file", help_text="Correct it here, or choose a file to replace it.")
    file = forms.FileField(
        label="Or choose a CSV file",
        required=False,
        help_text=f"Up to {MOST_NAMES:,} names and {MOST_BYTES // 1000} kB. "
        "Among several columns, the one headed Username counts.",
    )

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.found = 0
        """How many people were found in a list that was refused for its other names."""

    def read(self, *, skipping: bool) -> Reading | None:
        """None if it was refused. The form then says why. `skipping` leaves out the names that are wrong."""
        if not self.is_valid():
            return None
        texts = {name: self.cleaned_data[name] for name in ("names", "from_file")}
        if file := self.cleaned_data["file"]:
            with refusals_on(self):
                texts["from_file"] = class_lists.text_of(file.read(MOST_BYTES + 1))
                self.data = texts
        whole, readings = Reading([], [], []), {}
        for name, text in texts.items():
            try:
                if text.strip():
                    readings[name] = class_lists.read(text)
            except Refused as refusal:
                self.add_error(name, str(refusal))
        if not (readings or self.errors):
            self.add_error("names", "Paste some names, or choose a file that has some.")
        may_skip = not self.errors
        for name, reading in readings.items():
            whole.people.extend(reading.people)
            whole.problems.extend(reading.problems)
            whole.remarks.extend(reading.remarks)
            if not (skipping and may_skip):
                self._show(name, reading.problems)
        self.found = len(set(whole.people)) if may_skip else 0
        return None if self.errors else whole

    def _show(self, field: str, problems: list[str]) -> None:
        for problem in problems[:MOST_PROBLEMS_SHOWN]:
            self.add_error(field, problem)
        if more := problems[MOST_PROBLEMS_SHOWN:]:
            self.add_error(field, f"There are {len(more):,} more.")
