"""Signing up, logging in and out, passwords and tokens."""

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import LoginView, LogoutView, PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from arena.accounts import tokens
from arena.web.forms.accounts import LogInForm, NewPasswordForm, SignUpForm, TokenForm
from arena.web.visitors import user_of


@sensitive_post_parameters()
@never_cache
def sign_up(request: HttpRequest) -> HttpResponse:
    onward = request.GET.get("next", "")
    if not (onward.startswith("/") and url_has_allowed_host_and_scheme(onward, allowed_hosts=None)):
        onward = "/submit/"
    if request.user.is_authenticated:
        return redirect(onward)
    form = SignUpForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            with transaction.atomic():
                user = form.save()
        except IntegrityError:  # Two people asked for the name at once.
            form.add_error("username", "That username is taken.")
        else:
            login(request, user)
            messages.success(request, f"Welcome, {user.username}.")
            return redirect(onward)
    return render(request, "accounts/signup.html", {"form": form})


class LogIn(LoginView):
    template_name = "accounts/login.html"
    authentication_form = LogInForm
    next_page = "home"


class LogOut(LogoutView):
    next_page = "home"


class ChangePassword(SuccessMessageMixin[NewPasswordForm], PasswordChangeView):
    template_name = "accounts/password.html"
    form_class = NewPasswordForm
    success_url = reverse_lazy("account")
    success_message = "Your password is changed."


@login_required
@never_cache
def account(request: HttpRequest) -> HttpResponse:
    """A new token is shown in the answer to its request, and is stored nowhere."""
    user, secret = user_of(request), None
    form = TokenForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        secret, form = tokens.issue(user, form.cleaned_data["name"]), TokenForm()
    context = {"form": form, "secret": secret, "tokens": user.tokens.order_by("-pk")}
    return render(request, "accounts/account.html", context)


@login_required
@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(user_of(request).tokens, pk=token_id)
    token.delete()
    messages.success(request, f"{token} is revoked.")
    return redirect("account")
