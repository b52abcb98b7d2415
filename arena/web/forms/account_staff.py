from django import forms
from django.db.models import Count, Q, QuerySet

from arena.accounts.models import Admission, Invitation, User


class AdmissionForm(forms.Form):
    mode = forms.ChoiceField(label="Who may sign up", choices=Admission.Mode, widget=forms.RadioSelect)


class InvitationForm(forms.ModelForm[Invitation]):
    places = forms.IntegerField(min_value=1, max_value=10_000, initial=150)

    class Meta:
        model = Invitation
        fields = ["name", "places"]
        labels = {"name": "Who is it for?"}


class PeopleSearch(forms.Form):
    q = forms.CharField(label="Username or invitation", max_length=150, required=False)

    def found(self) -> QuerySet[User]:
        if not self.is_valid():
            return User.objects.none()
        words = self.cleaned_data["q"]
        users = User.objects.filter(Q(username__icontains=words) | Q(invitation__name__icontains=words))
        users = users.filter(is_house=False).select_related("invitation")
        return users.annotate(bot_count=Count("bots")).order_by("-pk")
