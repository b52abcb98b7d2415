from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse

from arena.ladders import configuration, moderation
from arena.ladders.models import Entry, Ladder, LadderMatch
from arena.submissions.admin import ReadOnly


class ForStaff(admin.ModelAdmin[Any]):
    """Running competitions is what staff are for, so it takes no further permission."""

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_staff

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    has_module_permission = has_change_permission = has_view_permission


class LadderAdminForm(forms.ModelForm[Ladder]):
    def clean(self) -> None:
        super().clean()
        self.instance.lock()  # The admin's transaction keeps the lock until the ladder is saved.
        configuration.check_changeable(self.instance, self.changed_data)


@admin.register(Ladder)
class LadderAdmin(ForStaff):
    """Only what a ladder's own Settings page leaves out."""

    actions = ["rebuild"]
    form = LadderAdminForm
    fieldsets = [
        (
            None,
            {"description": "For other settings, press View on site, then Settings.", "fields": ["rules"]},
        ),
        ("When it rests", {"fields": ["rest_sigma", "rest_matches", "house_matches"]}),
        ("The rating model", {"fields": [*configuration.MODEL]}),
    ]
    list_display = ["title", "slug", "game", "seats", "stage", "closes_at", "rated", "resting"]
    search_fields = ["title", "slug"]

    @admin.display(description="phase")
    def stage(self, ladder: Ladder) -> str:
        return ladder.phase.label

    def get_readonly_fields(self, request: HttpRequest, obj: Ladder | None = None) -> list[str]:
        fixed = configuration.fixed_fields(obj) if obj else []
        # A field that was fixed after the page was opened stays in the form, which refuses a change to it.
        return [
            name for name in ("rules", *configuration.MODEL) if name in fixed and name not in request.POST
        ]

    def save_model(self, request: HttpRequest, obj: Ladder, form: forms.BaseForm, change: bool) -> None:
        configuration.change_ladder(obj, **form.cleaned_data)

    def has_delete_permission(self, request: HttpRequest, obj: Ladder | None = None) -> bool:
        kept = obj is not None and (obj.is_default or obj.matches.exists())
        return not kept and request.user.is_staff

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        # Entries cannot be deleted one by one, but they go with a ladder that never played.
        deleted, counts, lacking, protected = super().get_deleted_objects(objs, request)
        return deleted, counts, lacking - {str(Entry._meta.verbose_name)}, protected

    @admin.action(description="Rebuild the ratings from the matches")
    def rebuild(self, request: HttpRequest, ladders: QuerySet[Ladder]) -> None:
        for ladder in ladders:
            moderation.rebuild(ladder)
            self.message_user(request, f"{ladder} is {'being ' if ladder.rebuilding else ''}rebuilt.")


@admin.register(Entry)
class EntryAdmin(ReadOnly, ForStaff):
    """A list only. Each entry links to its bot's page, where staff moderate it."""

    list_filter = ["ladder"]
    list_display = ["bot", "bot__owner", "ladder", "rating", "rating__benched", "disqualified"]
    list_select_related = ["bot__owner", "ladder", "rating"]
    search_fields = ["bot__name", "bot__owner__username"]

    def view_on_site(self, entry: Entry) -> str:
        return reverse("bot", args=[entry.bot_id])


@admin.register(LadderMatch)
class LadderMatchAdmin(ReadOnly, ForStaff):
    """A list only. Each match links to its own page, where staff void it."""

    list_filter = ["ladder"]
    show_full_result_count = False
    exclude = ["changes"]
    list_display = ["match", "ladder", "order", "finals", "match__status", "voided"]
    list_select_related = ["match", "ladder"]
    search_fields = ["match__id__exact", "match__seats__submission__bot__name__iexact"]
    search_help_text = "A match's number, or a bot's whole name."

    def view_on_site(self, link: LadderMatch) -> str:
        return reverse("match", args=[link.pk])
