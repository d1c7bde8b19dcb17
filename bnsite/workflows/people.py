"""Change what a person may do."""

from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.db import transaction

from bnsite.accounts.models import Token
from bnsite.accounts.roles import Role, role_of, set_role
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
        Token.objects.filter(owner=user).delete()
        own = (
            s.pk
            for s in Session.objects.all()
            if s.get_decoded().get("_auth_user_id") == str(user.pk)
        )
        Session.objects.filter(pk__in=list(own)).delete()
        for saved in SavedSearch.objects.filter(owner=user):
            SavedSearch.objects.filter(pk=saved.pk).update(secret=new_secret())
