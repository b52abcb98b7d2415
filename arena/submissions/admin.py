from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest

from arena.submissions.models import Bot, Submission


class ReadOnly:
    """Makes an admin page read-only, for rows that only the site's own code may write."""

    def has_add_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission


@admin.register(Bot)
class BotAdmin(admin.ModelAdmin[Bot]):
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
