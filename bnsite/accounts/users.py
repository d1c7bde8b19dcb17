import secrets

from django.contrib.auth.models import User


def add_user(name: str, is_admin: bool) -> str:
    """Return the generated password, which is stored only as a hash."""
    password = secrets.token_urlsafe(12)
    user = User(username=name, is_staff=is_admin, is_superuser=is_admin)
    user.set_password(password)
    user.full_clean()
    user.save()
    return password
