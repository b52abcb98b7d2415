"""What a live match's page asks for and sends. Each answer is the match's state, or an `error` to show."""

from collections.abc import Callable

from django.forms import Form
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from arena import long_polls
from arena.live import playing, showing
from arena.live.models import LiveMatch
from arena.refusals import Forbidden, Refused, Stale
from arena.submissions.games import GameUnavailable
from arena.web.access.players import player_of
from arena.web.forms.live import HeldForm, MoveForm, SeatForm, TurnForm
from arena.web.rendering.rulebook import anchor_of
from arena.web.views.live import live_or_404
from engines import Json


@never_cache
@require_GET
def state(request: HttpRequest, live_id: int) -> HttpResponse:
    live, held = live_or_404(live_id), HeldForm(request.GET)
    if not held.is_valid():
        return _invalid(held)
    if live.version == held.cleaned_data["after"]:
        return long_polls.hold(HttpResponse(status=204), live.topic)
    return _state(request, live, held)


def move(request: HttpRequest, live_id: int) -> HttpResponse:
    return _act(request, live_id, playing.move, MoveForm)


def take_back(request: HttpRequest, live_id: int) -> HttpResponse:
    return _act(request, live_id, playing.take_back, TurnForm)


def hint(request: HttpRequest, live_id: int) -> HttpResponse:
    return _act(request, live_id, playing.ask_hint, TurnForm)


def replace(request: HttpRequest, live_id: int) -> HttpResponse:
    return _act(request, live_id, playing.replace, SeatForm)


@require_POST
def _act(
    request: HttpRequest, live_id: int, action: Callable[..., object], fields: type[Form]
) -> HttpResponse:
    """The form's fields are the action's last arguments, in order."""
    form, held = fields(request.POST), HeldForm(request.GET)
    if invalid := next((each for each in (form, held) if not each.is_valid()), None):
        return _invalid(invalid)
    try:
        action(player_of(request), live_id, *form.cleaned_data.values())
    except Refused as refusal:
        return _error(str(refusal), {Stale: 409, Forbidden: 403}.get(type(refusal), 400))
    return _state(request, live_or_404(live_id), held)


def _state(request: HttpRequest, live: LiveMatch, held: HeldForm) -> HttpResponse:
    since, epoch = held.cleaned_data["since"] or 0, held.cleaned_data["epoch"]
    try:
        state = showing.state_for(live, player_of(request), frames=True, since=since, epoch=epoch)
        return JsonResponse(_with_links(request, state))
    except GameUnavailable as failure:
        return _error(str(failure), 503)


def _with_links(request: HttpRequest, state: Json) -> Json:
    del state["view"], state["events"]  # The frames hold both.
    for seat in state["seats"]:
        if invitation := seat.get("invitation"):
            seat["link"] = request.build_absolute_uri(reverse("join_live", args=[state["id"], invitation]))
    if question := state["question"]:
        question["anchor"] = anchor_of(state["game"], question["rules"])
    return {**state, "replay_url": state["match"] and reverse("match", args=[state["match"]])}


def _invalid(form: Form) -> HttpResponse:
    return _error(" ".join(f"{name}: {errors[0]}" for name, errors in form.errors.items()), 400)


def _error(message: str, status: int) -> HttpResponse:
    return JsonResponse({"error": message}, status=status)
