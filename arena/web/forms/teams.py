from django import forms

from arena.accounts.teams import LONGEST_NAME


class TeamNameForm(forms.Form):
    name = forms.CharField(
        label="Team's name",
        max_length=LONGEST_NAME,
        help_text="Shown beside its bots.",
        widget=forms.TextInput({"autocomplete": "off"}),
    )


class JoinForm(forms.Form):
    invitation = forms.CharField(
        max_length=500,
        help_text="The code or the link that a member gave you.",
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "characters"}),
    )


class TeamSearch(forms.Form):
    q = forms.CharField(label="Team or member", max_length=150, required=False)
