"""Confirming that accounts are to be deleted."""

from typing import Any

from django import forms

from arena.accounts.models import User
from arena.web.forms.passwords import confirm_password


class OwnDeletionForm(forms.Form):
    password = forms.CharField(
        label="Your password",
        strip=False,
        # A browser that filled it in would leave the account one stray click from deletion.
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data)
        self.user = user

    def clean_password(self) -> str:
        return confirm_password(self, self.user, "password")


class TypedNameForm(forms.Form):
    """Staff type the name of the person or the class."""

    name = forms.CharField(widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none"}))

    def __init__(self, expected: str, data: Any, **options: Any) -> None:
        super().__init__(data, **options)
        self.expected = expected
        self.fields["name"].label = f"To confirm, type {expected}"

    def clean_name(self) -> str:
        if self.cleaned_data["name"].casefold().split() != self.expected.casefold().split():
            raise forms.ValidationError(f"That is not {self.expected}, so nothing was deleted.")
        return self.expected


class ClassDeletionForm(TypedNameForm):
    shown = forms.CharField(widget=forms.HiddenInput, required=False)
    """The ids of the students that the page listed."""

    def __init__(self, expected: str, leavers: list[User], data: Any) -> None:
        self.ids = " ".join(str(person.pk) for person in leavers)
        self.was_shown = set(data.get("shown", "").split()) if data else set()
        if data:  # If the form is refused, the page lists the students as they are now.
            data = data.copy()
            data["shown"] = self.ids
        super().__init__(expected, data, initial={"shown": self.ids})

    def clean(self) -> None:
        if not self.was_shown.issuperset(self.ids.split()):
            raise forms.ValidationError(
                "The class has changed since you opened this page. Nothing was deleted: check the list again."
            )
