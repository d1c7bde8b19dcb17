from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth import views as auth
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.models import User
from django.contrib.messages.views import SuccessMessageMixin
from django.core.exceptions import ValidationError
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from bnsite.accounts.forms import OwnPasswordForm, PersonForm, TokenForm
from bnsite.accounts.models import Token, issue_token
from bnsite.accounts.roles import Role, admin_only, role_of
from bnsite.accounts.users import add_user
from bnsite.core.forms import cleaned
from bnsite.web.shown_once import redirect_with_secret, render_with_secret
from bnsite.workflows.people import change_user, follow_new_password, reset_password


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
            return _show_password(request, user, password)
    except ValidationError as error:
        form.add_error("username", error.messages)
    users = User.objects.prefetch_related("groups").order_by("-is_active", Lower("username"))
    context = {
        "form": form,
        "roles": Role.choices,
        "people": [(user, role_of(user)) for user in users],
    }
    return render_with_secret(request, "accounts/people.html", context)


@admin_only
@never_cache
@require_POST
def change_person(request: HttpRequest, pk: int) -> HttpResponse:
    user, asked = get_object_or_404(User, pk=pk), cleaned(ChangeForm(request.POST))
    if asked["action"] == "password":
        password = reset_password(user)
        if user == request.user:
            update_session_auth_hash(request, user)
        return _show_password(request, user, password)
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
    form = TokenForm(request.POST or None)
    if form.is_valid():
        _, secret = issue_token(request.user.pk, form.cleaned_data["name"])
        label = "Copy it now, since it is not shown again:"
        return redirect_with_secret(request, "account", label, secret)
    context = {
        "form": form,
        "role": role_of(request.user),
        "tokens": Token.objects.filter(owner=request.user.pk),
    }
    return render_with_secret(request, "accounts/account.html", context)


@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(Token, pk=pk, owner=request.user.pk).delete()
    return redirect("account")


def _show_password(request: HttpRequest, user: User, password: str) -> HttpResponse:
    label = f"Give {user} this password, which is not shown again:"
    return redirect_with_secret(request, "people", label, password)


class PasswordView(SuccessMessageMixin, auth.PasswordChangeView):
    template_name = "accounts/password.html"
    form_class = OwnPasswordForm
    success_url = reverse_lazy("search")
    success_message = "Your password is changed."

    def form_valid(self, form: PasswordChangeForm) -> HttpResponse:
        follow_new_password(form.user, form.cleaned_data["keeps_tokens"])
        return super().form_valid(form)
