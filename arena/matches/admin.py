from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from arena.matches import queue
from arena.matches.models import FailedAttempt, Match, Seat, Worker
from arena.submissions.admin import ReadOnly
from engines.english import counted


class SeatInline(ReadOnly, admin.TabularInline[Seat, Match]):
    model = Seat


class FailedAttemptInline(ReadOnly, admin.TabularInline[FailedAttempt, Match]):
    model = FailedAttempt


@admin.register(Match)
class MatchAdmin(ReadOnly, admin.ModelAdmin[Match]):
    actions = ["cancel"]
    inlines = [SeatInline, FailedAttemptInline]
    list_display = ["id", "game", "purpose", "status", "attempts", "has_fault", "finished_at"]
    list_filter = ["status", "has_fault"]
    show_full_result_count = False

    def has_steer_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("matches.change_match")

    @admin.action(description="Cancel those that have not ended", permissions=["steer"])
    def cancel(self, request: HttpRequest, matches: QuerySet[Match]) -> None:
        self.message_user(request, f"Cancelled {counted(queue.cancel(matches), 'match', 'matches')}.")


@admin.register(Worker)
class WorkerAdmin(ReadOnly, admin.ModelAdmin[Worker]):
    list_display = ["name", "confinement", "languages", "seen_at"]
