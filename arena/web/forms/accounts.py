from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, UserCreationForm
from django.core.validators import RegexValidator

from arena.accounts.models import User

PASSWORD_HELP = "At least 8 characters. Not a common password, all digits, or like your username."


class SignUpForm(UserCreationForm[User]):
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

    class Meta:
        model = User
        fields = ["username"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = PASSWORD_HELP
        self.fields["password2"].label = "Password again"
        self.fields["password2"].help_text = ""

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        if User.objects.filter(username__iexact=username).exists():
            raise forms.ValidationError("That username is taken.")
        return username


class LogInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That username and password do not match. Check both and try again.",
    }

    def clean_username(self) -> str:
        """Names are unique in any letter case, so any case will do."""
        typed: str = self.cleaned_data["username"]
        stored = User.objects.filter(username__iexact=typed).values_list("username", flat=True).first()
        return stored or typed


class NewPasswordForm(PasswordChangeForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].help_text = PASSWORD_HELP
        self.fields["new_password2"].label = "New password again"
        self.fields["new_password2"].help_text = ""


class TokenForm(forms.Form):
    name = forms.CharField(label="What is it for?", max_length=60, required=False)
