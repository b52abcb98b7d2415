"""Changing a password, and getting back in without one."""

from typing import Any

from django import forms
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.core.exceptions import NON_FIELD_ERRORS

from arena.accounts import resets, throttles
from arena.accounts.models import User
from arena.web.rendering.feedback import refusals_on


def explain_new_password(form: forms.BaseForm, prefix: str) -> None:
    first, second = form.fields[f"{prefix}1"], form.fields[f"{prefix}2"]
    first.help_text = "At least 8 characters. Not a common password, all digits, or like your username."
    second.label, second.help_text = f"{first.label} again", ""


def status_of(form: forms.BaseForm) -> int:
    return 429 if form.has_error(NON_FIELD_ERRORS, "throttled") else 200


def confirm_password(form: forms.BaseForm, user: User, field: str) -> str:
    """Checks the user's password. It is throttled, since they may have left a shared computer logged in."""
    password: str = form.cleaned_data[field]
    with refusals_on(form), throttles.guess(user.username, address=None):
        if not user.check_password(password):
            raise forms.ValidationError("That is not your password.")
    return password


class MailboxField(forms.EmailField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=254, widget=forms.EmailInput({"autocomplete": "email"}), **options)

    def clean(self, value: Any) -> str:
        return str(super().clean(value)).lower()


class SavesOnlyThePassword:
    """Django would write the whole row back, and so undo a suspension or a deletion made meanwhile."""

    user: User
    cleaned_data: dict[str, Any]

    def save(self, commit: bool = True) -> User:
        self.user.set_password(self.cleaned_data["new_password1"])
        self.user.save(update_fields=["password"])
        return self.user


class NewPasswordForm(SavesOnlyThePassword, PasswordChangeForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        explain_new_password(self, "new_password")

    def clean_old_password(self) -> str:
        return confirm_password(self, self.user, "old_password")


class ResetForm(SavesOnlyThePassword, SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        explain_new_password(self, "new_password")


class EmailForm(forms.Form):
    email = MailboxField(label="E-mail", required=False, help_text="Leave it empty to remove your address.")
    password = forms.CharField(strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"}))

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data, initial={"email": user.email})
        self.user = user

    def clean_password(self) -> str:
        return confirm_password(self, self.user, "password")


class ForgotForm(forms.Form):
    email = MailboxField(label="E-mail", help_text="The address that you gave for your account.")

    def send(self, address: str) -> bool:
        with refusals_on(self):
            throttles.count_reset_mail(self.cleaned_data["email"], address)
            resets.mail_links(self.cleaned_data["email"])
        return not self.errors
