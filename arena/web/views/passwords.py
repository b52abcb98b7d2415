"""Changing a password, and getting back in without one."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import PasswordChangeView, PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.debug import sensitive_post_parameters

from arena.accounts import resets, users
from arena.web.access.clients import address_of, remember_browser
from arena.web.access.permissions import user_of
from arena.web.forms.passwords import EmailForm, ForgotForm, NewPasswordForm, ResetForm, status_of


def _changed(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    user = user_of(request)
    advice = " If someone else knew the old one, revoke your tokens too." if user.tokens.exists() else ""
    messages.success(request, f"Your password is changed.{advice}")
    return remember_browser(request, response, user)


class ChangePassword(PasswordChangeView):
    template_name = "accounts/password.html"
    form_class = NewPasswordForm
    success_url = reverse_lazy("account")

    def form_valid(self, form: Any) -> HttpResponse:
        return _changed(self.request, super().form_valid(form))

    def form_invalid(self, form: Any) -> HttpResponse:
        return self.render_to_response(self.get_context_data(form=form), status=status_of(form))


class Reset(PasswordResetConfirmView):
    template_name = "accounts/reset.html"
    form_class = ResetForm
    token_generator = resets.TOKENS
    post_reset_login = True
    success_url = reverse_lazy("account")

    def form_valid(self, form: Any) -> HttpResponse:
        return _changed(self.request, super().form_valid(form))

    def render_to_response(self, context: dict[str, Any], **options: Any) -> HttpResponse:
        return super().render_to_response(context, status=200 if context["validlink"] else 404)


def forgot(request: HttpRequest) -> HttpResponse:
    if not settings.EMAIL_HOST:
        return render(request, "accounts/forgot.html")
    form = ForgotForm(request.POST if request.method == "POST" else None)
    if form.is_valid() and form.send(address_of(request)):
        messages.success(request, "If an account has that address, a link is on its way.")
        return redirect("forgot")
    return render(request, "accounts/forgot.html", {"form": form}, status=status_of(form))


@sensitive_post_parameters()
@login_required
def change_email(request: HttpRequest) -> HttpResponse:
    form = EmailForm(user_of(request), request.POST if request.method == "POST" else None)
    if form.is_valid():
        users.set_email(form.user, form.cleaned_data["email"])
        messages.success(request, f"Your address is {'saved' if form.cleaned_data['email'] else 'removed'}.")
        return redirect("account")
    return render(request, "accounts/email.html", {"form": form}, status=status_of(form))
