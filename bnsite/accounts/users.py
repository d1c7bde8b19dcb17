"""Add people, and give them passwords."""

import secrets

from axes.utils import reset as forget_failures
from django.contrib.auth.models import User
from django.db import transaction

from bnsite.accounts.roles import set_role


@transaction.atomic
def add_user(name: str, role: str) -> tuple[User, str]:
    """Add a user, and return them with their generated password. Raises ValidationError.

    The password is stored only as a hash.
    """
    user = User(username=name)
    user.full_clean(exclude=["password"])
    set_role(user, role)
    return user, new_password(user)


def new_password(user: User) -> str:
    user.set_password(password := secrets.token_urlsafe(12))
    user.save()
    forget_failures(username=user.username)
    return password
