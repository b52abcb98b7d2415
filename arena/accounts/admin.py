from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.admin import GroupAdmin, UserAdmin
from django.contrib.auth.forms import AdminUserCreationForm, UserChangeForm
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest

from arena.accounts import users
from arena.accounts.models import Token, User


class ForSuperusers(admin.ModelAdmin[Any]):
    """Only superusers may edit users and groups, since an editor could grant themselves any right."""

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser

    has_module_permission = has_add_permission = has_view_permission
    has_change_permission = has_delete_permission = has_view_permission


admin.site.unregister(Group)


@admin.register(Group)
class GuardedGroupAdmin(ForSuperusers, GroupAdmin):
    pass


class FreeUsername(forms.ModelForm[User]):
    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        if users.named(username) not in (None, self.instance):
            raise forms.ValidationError("That username is taken.")
        return username


class AddUserForm(FreeUsername, AdminUserCreationForm):
    pass


class ChangeUserForm(FreeUsername, UserChangeForm[User]):
    pass


@admin.register(User)
class GuardedUserAdmin(ForSuperusers, UserAdmin[User]):
    form, add_form = ChangeUserForm, AddUserForm

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).filter(is_team=False, deleted_at=None)

    def save_model(self, request: HttpRequest, obj: User, form: forms.BaseForm, change: bool) -> None:
        if change and "is_active" in form.changed_data:
            users.set_suspended(obj, not obj.is_active)
            obj.refresh_from_db(fields=["suspension_changes"])
        super().save_model(request, obj, form, change)


@admin.register(Token)
class TokenAdmin(ForSuperusers):
    """Tokens can be revoked here. Their owners make them, or the `token` command does."""

    list_display = ["__str__", "user", "created_at"]
    readonly_fields = ["user"]
    search_fields = ["user__username"]

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
