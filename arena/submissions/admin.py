from django import forms
from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest

from arena.refusals import Refused
from arena.submissions.models import Bot, Submission
from arena.submissions.uploads import free_name


class ReadOnly:
    """Makes an admin page read-only, for rows that only the site's own code may write."""

    def has_add_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission


class BotAdminForm(forms.ModelForm[Bot]):
    def clean_name(self) -> str:
        try:  # The admin's transaction keeps the owner locked until the bot is saved.
            return free_name(self.instance, self.cleaned_data["name"])
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from refusal


@admin.register(Bot)
class BotAdmin(admin.ModelAdmin[Bot]):
    form = BotAdminForm
    list_display = ["name", "owner", "game", "retired", "created_at"]
    list_filter = ["game", "retired"]
    search_fields = ["name", "owner__username"]

    def get_readonly_fields(self, request: HttpRequest, obj: Bot | None = None) -> list[str]:
        # A house bot cannot be renamed, since validation finds its opponent by name.
        return ["owner", "game", "current", *(["name"] if obj and obj.owner.is_house else [])]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False


@admin.register(Submission)
class SubmissionAdmin(ReadOnly, admin.ModelAdmin[Submission]):
    list_display = ["id", "bot", "version", "owner", "game", "language", "status", "received_at"]
    list_filter = ["game", "status", "language"]
    search_fields = ["bot__name", "owner__username"]
