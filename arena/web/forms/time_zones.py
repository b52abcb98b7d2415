"""Times typed in the organiser's own zone. site.js picks that zone, where it can."""

from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.utils import timezone


@cache
def _zones() -> dict[str, str]:
    return {zone: zone.replace("_", " ") for zone in sorted(available_timezones() | {"UTC"})}


class MomentField(forms.DateTimeField):
    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")

    def validate(self, value: Any) -> None:
        super().validate(value)
        if value and not 2000 <= value.year < 3000:
            raise forms.ValidationError("Check the year.")


class ZonedForm(forms.Form):
    time_zone = forms.ChoiceField(choices=_zones, initial="UTC", required=False)

    def full_clean(self) -> None:
        zone = self.data.get("time_zone")
        with timezone.override(zone if zone in _zones() else "UTC"):
            super().full_clean()
