from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from arena.live.limits import abandon
from arena.live.models import LiveMatch, LiveWorker
from arena.submissions.admin import ReadOnly
from engines.english import counted


@admin.register(LiveMatch)
class LiveMatchAdmin(ReadOnly, admin.ModelAdmin[LiveMatch]):
    actions = ["abandon"]
    list_display = ["id", "game", "status", "turn", "failures", "moved_at"]
    # Staff play too, so the seed and the moves are left out.
    fields = ["game", "status", "turn", "worker", "failures", "error", "ending", "moved_at"]
    list_filter = ["status"]

    def has_steer_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("live.change_livematch")

    @admin.action(description="Abandon those that are being played", permissions=["steer"])
    def abandon(self, request: HttpRequest, matches: QuerySet[LiveMatch]) -> None:
        ended = abandon(matches, "The site's staff ended it.")
        self.message_user(request, f"Abandoned {counted(ended, 'live match', 'live matches')}.")


@admin.register(LiveWorker)
class LiveWorkerAdmin(ReadOnly, admin.ModelAdmin[LiveWorker]):
    list_display = ["name", "warm", "memory_mib", "languages", "seen_at"]
