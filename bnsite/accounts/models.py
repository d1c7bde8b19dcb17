import secrets
from hashlib import sha256
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models


class Token(models.Model):
    """Lets a program act as its owner. Only a hash is kept."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class Submission(models.Model):
    """A form that is being carried out, or just was. Its repeats get the same answer."""

    fingerprint = models.CharField(max_length=64, primary_key=True)
    browser = models.CharField(max_length=64)
    # Encrypted, and null until there is one.
    answer = models.BinaryField(null=True)
    expires = models.DateTimeField()

    def __str__(self) -> str:
        return self.fingerprint


def issue_token(owner: Any, name: str) -> tuple[Token, str]:
    secret = secrets.token_urlsafe(32)
    return Token.objects.create(owner_id=owner, name=name, digest=_digest(secret)), secret


def bearer_of(authorization: str) -> User | None:
    """Return the active user whose token is in this Authorization header."""
    scheme, _, secret = authorization.partition(" ")
    if scheme.lower() not in ("bearer", "token"):
        return None
    return User.objects.filter(tokens__digest=_digest(secret.strip()), is_active=True).first()


def _digest(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()
