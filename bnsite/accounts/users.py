"""Add people, and change what they may do."""

import secrets

from axes.utils import reset as forget_failures
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.db import transaction
from django.dispatch import Signal

from bnsite.accounts.models import Token
from bnsite.accounts.roles import Role, role_of, set_role

# With the `user`, whose every secret must stop working for good.
deactivated = Signal()


@transaction.atomic
def add_user(name: str, role: str) -> tuple[User, str]:
    """With a generated password, which is stored only as a hash. Raises ValidationError."""
    user = User(username=name)
    user.full_clean(exclude=["password"])
    set_role(user, role)
    return user, new_password(user)


def new_password(user: User) -> str:
    user.set_password(password := secrets.token_urlsafe(12))
    user.save()
    forget_failures(username=user.username)
    return password


@transaction.atomic
def change_user(user: User, role: str | None = None, is_active: bool | None = None) -> None:
    """Raises ValidationError, rather than leave the site with no admin."""
    admins = list(User.objects.select_for_update().filter(is_staff=True, is_active=True))
    role = role or role_of(user)
    user.is_active = user.is_active if is_active is None else is_active
    if admins == [user] and not (user.is_active and role == Role.ADMIN):
        raise ValidationError("This is the only admin. Make another first.")
    set_role(user, role)
    if not user.is_active:
        Token.objects.filter(owner=user).delete()
        own = (
            s.pk
            for s in Session.objects.all()
            if s.get_decoded().get("_auth_user_id") == str(user.pk)
        )
        Session.objects.filter(pk__in=list(own)).delete()
        deactivated.send(User, user=user)
