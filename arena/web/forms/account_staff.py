from django import forms

from arena.accounts.models import LONGEST_INVITATION_NAME, Admission


class AdmissionForm(forms.Form):
    mode = forms.ChoiceField(label="Who may sign up", choices=Admission.Mode, widget=forms.RadioSelect)


class PrivacyForm(forms.Form):
    site = forms.ChoiceField(
        label="Who may see names, results and replays",
        choices=[
            ("public", "Anyone: the site is public"),
            ("private", "Only those with an account: it is private"),
        ],
        widget=forms.RadioSelect,
    )


class PlacesForm(forms.Form):
    places = forms.IntegerField(min_value=1, max_value=10_000, initial=150)


class InvitationForm(PlacesForm):
    name = forms.CharField(label="Who is it for?", max_length=LONGEST_INVITATION_NAME)
    field_order = ["name"]


class PeopleSearch(forms.Form):
    q = forms.CharField(label="Username or invitation", max_length=150, required=False)
