"""Add people, and give them passwords."""

import secrets

from axes.utils import reset as forget_failures
from django.contrib.auth.models import Group, User
from django.core.exceptions import ValidationError
from django.db import transaction

from bnsite.accounts.roles import EVALUATORS, set_role


@transaction.atomic
def add_user(name: str, role: str) -> tuple[User, str]:
    """Add a user, and return them with their generated password. Raises ValidationError.

    The password is stored only as a hash.
    """
    user = User(username=name)
    user.full_clean(exclude=["password"], validate_unique=False)
    _refuse_namesake(user.username)
    set_role(user, role)
    forget_failures(username=user.username)
    return user, generate_password(user)


def generate_password(user: User) -> str:
    user.set_password(password := secrets.token_urlsafe(12))
    user.save(update_fields=["password"])
    return password


def _refuse_namesake(name: str) -> None:
    """Refuse a name that is taken in any letter case.

    No constraint can: an older archive may have such a pair, and both must still log in.
    """
    # Any one row will do as the lock that keeps two additions apart.
    Group.objects.select_for_update().get_or_create(name=EVALUATORS)
    # SQLite folds only ASCII.
    for taken in User.objects.values_list("username", flat=True):
        if taken.casefold() == name.casefold():
            raise ValidationError(f"A user called {taken} already exists.")
