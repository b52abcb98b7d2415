"""The pages for a user's own account, and those on which staff look after everyone's."""

from django.urls import path

import arena.web.urls.converters  # noqa: F401  Registers <id:>.
from arena.web.views import account_staff, accounts, notices, passwords, privacy, storage

urlpatterns = [
    path("signup/", accounts.sign_up, name="signup"),
    path("login/", accounts.LogIn.as_view(), name="login"),
    path("logout/", accounts.LogOut.as_view(), name="logout"),
    path("account/", accounts.account, name="account"),
    path("account/tokens/<id:token_id>/revoke/", accounts.revoke_token, name="revoke_token"),
    path("account/password/", passwords.ChangePassword.as_view(), name="password_change"),
    path("account/email/", passwords.change_email, name="email_change"),
    path("account/data.zip", privacy.own_data, name="own_data"),
    path("account/delete/", privacy.delete_own_account, name="delete_own_account"),
    path("account/storage/", storage.storage, name="storage"),
    path("account/storage/delete-logs/", storage.delete_logs, name="delete_logs"),
    path("account/storage/delete-unused/", storage.delete_unused, name="delete_unused"),
    path("account/storage/<id:submission_id>/delete/", storage.delete_upload, name="delete_upload"),
    path("account/notices/dismiss/", notices.dismiss, name="dismiss_notices"),
    path("reset/", passwords.forgot, name="forgot"),
    path("reset/<slug:uidb64>/<slug:token>/", passwords.Reset.as_view(), name="reset"),
    # For staff
    path("people/", account_staff.people, name="people"),
    path("people/privacy/", account_staff.choose_privacy, name="choose_privacy"),
    path("people/sign-up/", account_staff.choose_admission, name="choose_admission"),
    path("people/invitations/", account_staff.invite, name="invite"),
    path(
        "people/invitations/<id:invitation_id>/withdraw/", account_staff.withdraw, name="withdraw_invitation"
    ),
    path("people/<id:user_id>/data.zip", privacy.person_data, name="person_data"),
    path("people/<id:user_id>/delete/", privacy.delete_person, name="delete_person"),
    path("classes/<id:class_id>/data.zip", privacy.class_data, name="class_data"),
    path("classes/<id:class_id>/delete-accounts/", privacy.delete_students, name="delete_students"),
    path("people/<id:user_id>/reset/", account_staff.reset_link, name="reset_link"),
    path("people/<id:user_id>/suspend/", account_staff.suspend, {"suspended": True}, name="suspend"),
    path("people/<id:user_id>/restore/", account_staff.suspend, {"suspended": False}, name="restore"),
]
