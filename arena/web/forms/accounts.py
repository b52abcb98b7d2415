from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.forms import AuthenticationForm, UserCreationForm
from django.core.validators import RegexValidator
from django.db import IntegrityError

from arena.accounts import admission, throttles, users
from arena.accounts.models import User
from arena.web.access.clients import address_of, is_known_to
from arena.web.forms.passwords import MailboxField, explain_new_password
from arena.web.rendering.feedback import refusals_on

MOST_TOKENS = 20


class SignUpForm(UserCreationForm[User]):
    code = forms.CharField(
        label="Invitation code",
        max_length=40,
        help_text="The site's staff hand these out.",
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "characters"}),
    )
    # Plain letters only, so that nobody can pass for another owner on a leaderboard.
    username = forms.CharField(
        max_length=30,
        help_text="Shown beside your bots. Letters, digits, and . _ or - after the first character.",
        validators=[
            RegexValidator(
                r"\A[A-Za-z0-9][A-Za-z0-9._-]*\Z",
                "Use only the letters a to z, digits, and . _ or - after the first character.",
            )
        ],
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"}),
    )
    email = MailboxField(
        label="E-mail (optional)", required=False, help_text="Only for a link if you forget your password."
    )
    field_order = ["code"]

    class Meta:
        model = User
        fields = ["username", "email"]

    def __init__(self, *args: Any, needs_code: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        explain_new_password(self, "password")
        if not needs_code:
            code = self.fields["code"]
            code.required, code.label = False, "Invitation code (optional)"
            code.help_text = "If you were given one, it puts you in your class."
            if not (self.data.get("code") or self.initial.get("code") or admission.invitations().exists()):
                del self.fields["code"]
        if not settings.EMAIL_HOST:
            del self.fields["email"]

    def full_clean(self) -> None:
        """Without a valid code, a stranger must not learn which usernames are taken on a private site."""
        super().full_clean()
        if self.has_error("code") and admission.current().private:
            for field in self.errors.keys() - {"code"}:
                del self.errors[field]

    def clean_code(self) -> str:
        if typed := self.cleaned_data["code"]:
            with refusals_on(self):
                return admission.invitation_for(typed).code
        return ""

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        if users.named(username):
            raise forms.ValidationError("That username is taken.")
        return username

    def admit(self, address: str) -> User | None:
        """None if the sign-up was refused. The form then says why."""
        code = self.cleaned_data.get("code", "")
        try:
            with refusals_on(self):
                if not code:  # An invitation has a limited number of places, so it needs no throttle.
                    throttles.count_sign_up(address)
                admission.admit(user := self.save(commit=False), code)
                return user
        except IntegrityError:  # Two people asked for the name at once.
            self.add_error("username", "That username is taken.")
        return None


class LogInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That username and password do not match. Check both and try again.",
        "inactive": "This account is suspended. Ask the site's staff to restore it.",
    }

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        assert self.request is not None
        # Names are unique in any letter case, so any case will do.
        if user := users.named(self.cleaned_data["username"]):
            self.cleaned_data["username"] = user.username
        address = None if user and is_known_to(self.request, user) else address_of(self.request)
        with refusals_on(self), throttles.guess(self.cleaned_data["username"], address):
            if not user or user.is_active:
                return super().clean()
            # Either way one password is hashed, so the time taken tells a stranger nothing.
            if not user.check_password(self.cleaned_data["password"]):
                raise self.get_invalid_login_error()
            self.add_error(None, self.error_messages["inactive"])
        return self.cleaned_data


class TokenForm(forms.Form):
    name = forms.CharField(label="What is it for?", max_length=60, required=False)

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(*args)
        self.user = user

    def clean(self) -> None:
        if self.user.tokens.count() >= MOST_TOKENS:
            raise forms.ValidationError(f"You may have {MOST_TOKENS} tokens. Revoke one first.")
