from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import ActionForm
from django.db.models import QuerySet
from django.http import FileResponse, HttpRequest

from arena.ladders import configuration, entries, moderation
from arena.ladders.archive import archive
from arena.ladders.models import Entry, Ladder, LadderMatch
from arena.matches.models import Match
from arena.refusals import Refused
from arena.submissions.admin import ReadOnly
from engines.english import counted


class ForStaff(admin.ModelAdmin[Any]):
    """Running competitions is what staff are for, so it takes no further permission."""

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_staff

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_staff


@admin.register(Ladder)
class LadderAdmin(ForStaff):
    """Only what a ladder's own Settings page leaves out."""

    actions = ["download", "rebuild"]
    fieldsets = [
        (
            None,
            {
                "description": "Its other settings are on the site: press View on site, then Settings.",
                "fields": ["rules"],
            },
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
        return [name for name in ("rules", *configuration.MODEL) if name in fixed]

    def save_model(self, request: HttpRequest, obj: Ladder, form: forms.BaseForm, change: bool) -> None:
        configuration.change_ladder(obj, **form.cleaned_data)

    def has_delete_permission(self, request: HttpRequest, obj: Ladder | None = None) -> bool:
        kept = obj is not None and (obj.is_default or obj.matches.exists())
        return not kept and request.user.is_staff

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        # Entries cannot be deleted one by one, but they go with a ladder that never played.
        deleted, counts, lacking, protected = super().get_deleted_objects(objs, request)
        return deleted, counts, lacking - {str(Entry._meta.verbose_name)}, protected

    @admin.action(description="Download the standings and sources")
    def download(self, request: HttpRequest, ladders: QuerySet[Ladder]) -> FileResponse | None:
        if len(ladders) != 1:
            self.message_user(request, "Choose one ladder to download.", messages.ERROR)
            return None
        return FileResponse(archive(ladders[0]), as_attachment=True, filename=f"{ladders[0].slug}.zip")

    @admin.action(description="Rebuild the ratings from the matches")
    def rebuild(self, request: HttpRequest, ladders: QuerySet[Ladder]) -> None:
        for ladder in ladders:
            moderation.rebuild(ladder)
            self.message_user(request, f"{ladder} is {'being ' if ladder.rebuilding else ''}rebuilt.")


class ReasonForm(ActionForm):
    reason = forms.CharField(required=False, label="Public reason:", widget=forms.TextInput({"size": 40}))


class RulingAdmin(ReadOnly, ForStaff):
    """Rows that staff change only through actions."""

    action_form = ReasonForm
    list_filter = ["ladder"]
    show_full_result_count = False

    def response_action(self, request: HttpRequest, queryset: QuerySet[Any]) -> Any:
        try:
            return super().response_action(request, queryset)
        except Refused as refusal:
            self.message_user(request, str(refusal), messages.ERROR)
            return None


@admin.register(Entry)
class EntryAdmin(RulingAdmin):
    actions = ["disqualify", "reinstate", "unbench", "withdraw"]
    list_display = [
        "bot",
        "bot__owner",
        "ladder",
        "rating",
        "rating__matches",
        "rating__benched",
        "disqualified",
    ]
    list_select_related = ["bot__owner", "ladder", "rating"]
    search_fields = ["bot__name", "bot__owner__username"]

    def _each(
        self, request: HttpRequest, chosen: QuerySet[Entry], act: Callable[[Entry], object], done: str
    ) -> None:
        for entry in chosen:
            act(entry)
            self.message_user(request, f"{done} {entry}.")

    @admin.action(description="Disqualify, for the reason given")
    def disqualify(self, request: HttpRequest, chosen: QuerySet[Entry]) -> None:
        reason = request.POST.get("reason", "")
        self._each(request, chosen, lambda entry: moderation.disqualify(entry, reason), "Disqualified")

    @admin.action(description="Lift the disqualification")
    def reinstate(self, request: HttpRequest, chosen: QuerySet[Entry]) -> None:
        self._each(request, chosen, moderation.reinstate, "Reinstated")

    @admin.action(description="Take off the bench")
    def unbench(self, request: HttpRequest, chosen: QuerySet[Entry]) -> None:
        self._each(
            request, chosen, lambda entry: entry.rating and moderation.unbench(entry.rating), "Unbenched"
        )

    @admin.action(description="Withdraw from the ladder")
    def withdraw(self, request: HttpRequest, chosen: QuerySet[Entry]) -> None:
        self._each(request, chosen, lambda entry: entries.withdraw(entry.ladder, entry.bot), "Withdrew")


@admin.register(LadderMatch)
class LadderMatchAdmin(RulingAdmin):
    actions = ["void", "restore"]
    exclude = ["changes"]
    list_display = ["match", "ladder", "order", "finals", "match__status", "voided"]
    list_select_related = ["match", "ladder"]
    search_fields = ["match__id__exact", "match__seats__submission__bot__name__iexact"]
    search_help_text = "A match's number, or a bot's whole name."

    @admin.action(description="Void, for the reason given")
    def void(self, request: HttpRequest, links: QuerySet[LadderMatch]) -> None:
        count = moderation.void(Match.objects.filter(on_ladder__in=links), request.POST.get("reason", ""))
        self.message_user(request, f"Voided {counted(count, 'match', 'matches')}.")

    @admin.action(description="Make voided matches count again")
    def restore(self, request: HttpRequest, links: QuerySet[LadderMatch]) -> None:
        count = moderation.restore(Match.objects.filter(on_ladder__in=links))
        self.message_user(request, f"Restored {counted(count, 'match', 'matches')}.")
