"""Change what a person may do."""

from axes.utils import reset as forget_failures
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.db import transaction

from bnsite.accounts.models import Token
from bnsite.accounts.roles import Role, role_of, set_role
from bnsite.accounts.users import generate_password
from bnsite.desk.models import SavedSearch, new_secret


@transaction.atomic
def change_user(user: User, role: str | None = None, is_active: bool | None = None) -> None:
    """Set a role, or deactivate. Raises ValidationError rather than leave the site no admin."""
    admins = list(User.objects.select_for_update().filter(is_staff=True, is_active=True))
    role = role or role_of(user)
    user.is_active = user.is_active if is_active is None else is_active
    if admins == [user] and not (user.is_active and role == Role.ADMIN):
        raise ValidationError("This is the only admin. Make another first.")
    set_role(user, role)
    if not user.is_active:
        _revoke_tokens_and_feeds(user)
        own = (
            s.pk
            for s in Session.objects.all()
            if s.get_decoded().get("_auth_user_id") == str(user.pk)
        )
        Session.objects.filter(pk__in=list(own)).delete()


@transaction.atomic
def reset_password(user: User) -> str:
    """Generate a new password, and return it."""
    follow_new_password(user)
    return generate_password(user)


@transaction.atomic
def follow_new_password(user: User, keeps_tokens: bool = False) -> None:
    """End a lockout, and whatever the old password could have been used to get.

    Django itself ends the logins.
    """
    forget_failures(username=user.username)
    if not keeps_tokens:
        _revoke_tokens_and_feeds(user)


def _revoke_tokens_and_feeds(user: User) -> None:
    Token.objects.filter(owner=user).delete()
    for saved in SavedSearch.objects.filter(owner=user):
        SavedSearch.objects.filter(pk=saved.pk).update(secret=new_secret())
