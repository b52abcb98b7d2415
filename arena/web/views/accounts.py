"""Signing up, logging in and out, and tokens."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import LoginView, LogoutView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from arena.accounts import admission, tokens
from arena.accounts.models import Admission
from arena.web.access.clients import address_of, remember_browser
from arena.web.access.permissions import user_of
from arena.web.forms.accounts import LogInForm, SignUpForm, TokenForm
from arena.web.forms.passwords import status_of
from arena.web.middleware.once import shows_outcome

LONGEST_ONWARD = 1000


def onward_path(request: HttpRequest) -> str:
    """The page of this site that the visitor was on the way to, if any."""
    path = request.POST.get("next") or request.GET.get("next", "")
    plain = path.startswith("/") and path.isprintable() and len(path.encode()) <= LONGEST_ONWARD
    return path if plain and url_has_allowed_host_and_scheme(path, allowed_hosts=None) else ""


@sensitive_post_parameters()
@never_cache
def sign_up(request: HttpRequest) -> HttpResponse:
    onward = redirect(onward_path(request) or "submit")
    code = request.GET.get("code", "")
    if request.user.is_authenticated:
        if code and request.user.is_staff:
            messages.info(request, "That link is for making an account. To try it, use a private window.")
            return redirect("people")
        if school_class := admission.class_missed(user_of(request), code):
            advice = f"To join {school_class}, give its teacher your username, {request.user}."
            messages.warning(request, f"That code is only for making a new account. {advice}")
        return onward
    mode, posted = admission.current_mode(), request.method == "POST"
    if mode == Admission.Mode.CLOSED:
        return render(request, "accounts/signup.html", status=403 if posted else 200)
    needs_code = mode == Admission.Mode.INVITATION
    form = SignUpForm(request.POST if posted else None, initial={"code": code}, needs_code=needs_code)
    if form.is_valid() and (user := form.admit(address_of(request))):
        login(request, user)
        messages.success(request, f"Welcome, {user.username}.")
        return remember_browser(request, onward, user)
    return render(request, "accounts/signup.html", {"form": form}, status=status_of(form))


class LogIn(LoginView):
    template_name = "accounts/login.html"
    authentication_form = LogInForm
    next_page = "home"

    def get_redirect_url(self) -> str:
        return onward_path(self.request)

    def form_valid(self, form: Any) -> HttpResponse:
        return remember_browser(self.request, super().form_valid(form), form.get_user())

    def form_invalid(self, form: Any) -> HttpResponse:
        return self.render_to_response(self.get_context_data(form=form), status=status_of(form))


class LogOut(LogoutView):
    next_page = "home"

    def get_redirect_url(self) -> str:
        return onward_path(self.request)


@login_required
@never_cache
def account(request: HttpRequest) -> HttpResponse:
    """A new token is shown in the answer to its request, and is never stored in the clear."""
    user, secret = user_of(request), None
    form = TokenForm(user, request.POST if request.method == "POST" else None)
    if form.is_valid():
        secret, form = tokens.issue(user, form.cleaned_data["name"]), TokenForm(user)
    context = {"form": form, "secret": secret, "tokens": user.tokens.order_by("-pk")}
    page = render(request, "accounts/account.html", {**context, "mails": bool(settings.EMAIL_HOST)})
    return shows_outcome(page) if secret else page


@login_required
@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(user_of(request).tokens, pk=token_id)
    token.delete()
    messages.success(request, f"{token} is revoked.")
    return redirect("account")
