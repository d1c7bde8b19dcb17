from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth import views as auth
from django.contrib.auth.models import User
from django.contrib.messages.views import SuccessMessageMixin
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from bnsite.accounts.forms import PersonForm, TokenForm
from bnsite.accounts.models import Token, issue_token
from bnsite.accounts.roles import Role, admin_only, role_of
from bnsite.accounts.users import add_user, new_password
from bnsite.core.forms import cleaned
from bnsite.workflows.people import change_user


class ChangeForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices, required=False)
    action = forms.ChoiceField(
        choices=[(a, a) for a in ("role", "deactivate", "activate", "password")]
    )


@admin_only
@never_cache
def people(request: HttpRequest) -> HttpResponse:
    form = PersonForm(request.POST or None)
    try:
        if form.is_valid():
            user, password = add_user(form.cleaned_data["username"], form.cleaned_data["role"])
            return _people_page(request, PersonForm(), named=user, password=password)
    except ValidationError as error:
        form.add_error("username", error.messages)
    return _people_page(request, form)


@admin_only
@never_cache
@require_POST
def change_person(request: HttpRequest, pk: int) -> HttpResponse:
    user, asked = get_object_or_404(User, pk=pk), cleaned(ChangeForm(request.POST))
    if asked["action"] == "password":
        password = new_password(user)
        if user == request.user:
            update_session_auth_hash(request, user)
        return _people_page(request, PersonForm(), named=user, password=password)
    try:
        if asked["action"] == "role":
            change_user(user, role=asked["role"])
        else:
            change_user(user, is_active=asked["action"] == "activate")
        messages.success(
            request,
            f"{user} is {f'an active {role_of(user)}' if user.is_active else 'deactivated'}.",
        )
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
    return redirect("people")


@never_cache
def account(request: HttpRequest) -> HttpResponse:
    form, secret = TokenForm(request.POST or None), None
    if form.is_valid():
        form, (_, secret) = TokenForm(), issue_token(request.user.pk, form.cleaned_data["name"])
    context = {
        "form": form,
        "secret": secret,
        "role": role_of(request.user),
        "tokens": Token.objects.filter(owner=request.user.pk),
    }
    return render(request, "accounts/account.html", context)


@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(Token, pk=pk, owner=request.user.pk).delete()
    return redirect("account")


def _people_page(request: HttpRequest, form: PersonForm, **shown_once: Any) -> HttpResponse:
    users = User.objects.prefetch_related("groups").order_by("-is_active", "username")
    context = {
        "form": form,
        "roles": Role.choices,
        "people": [(user, role_of(user)) for user in users],
    }
    return render(request, "accounts/people.html", context | shown_once)


class PasswordView(SuccessMessageMixin, auth.PasswordChangeView):
    template_name = "accounts/password.html"
    success_url = reverse_lazy("search")
    success_message = "Your password is changed."
