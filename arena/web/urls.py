from django.urls import URLPattern, URLResolver, path
from django.views.generic import TemplateView

import arena.web.converters  # noqa: F401  Registers <id:>, <game:> and <username:>.
from arena.web.views import accounts

urlpatterns: list[URLPattern | URLResolver] = [
    path("", TemplateView.as_view(template_name="base.html"), name="home"),
    # Accounts
    path("signup/", accounts.sign_up, name="signup"),
    path("login/", accounts.LogIn.as_view(), name="login"),
    path("logout/", accounts.LogOut.as_view(), name="logout"),
    path("account/", accounts.account, name="account"),
    path("account/password/", accounts.ChangePassword.as_view(), name="password_change"),
    path("account/tokens/<id:token_id>/revoke/", accounts.revoke_token, name="revoke_token"),
]
