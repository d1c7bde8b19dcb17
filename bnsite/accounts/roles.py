"""Journalists search, listen and correct. Evaluators also compare systems. Admins do everything."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.models import AnonymousUser, Group, User
from django.core.exceptions import PermissionDenied
from django.db import models
from django.http import HttpRequest, HttpResponseBase
from django.utils.functional import SimpleLazyObject

Person = User | AnonymousUser
View = Callable[..., HttpResponseBase]
EVALUATORS = "evaluators"


class Role(models.TextChoices):
    JOURNALIST = "journalist"
    EVALUATOR = "evaluator"
    ADMIN = "admin"


def role_of(user: Person) -> Role:
    if user.is_staff:
        return Role.ADMIN
    is_evaluator = any(group.name == EVALUATORS for group in user.groups.all())
    return Role.EVALUATOR if is_evaluator else Role.JOURNALIST


def set_role(user: User, role: str) -> None:
    user.is_staff = user.is_superuser = role == Role.ADMIN
    user.save()
    evaluators, _ = Group.objects.get_or_create(name=EVALUATORS)
    user.groups.set([evaluators] if role == Role.EVALUATOR else [])


def may_evaluate(user: Person) -> bool:
    return role_of(user) != Role.JOURNALIST


def template_rights(request: HttpRequest) -> dict[str, object]:
    return {"may_evaluate": SimpleLazyObject(lambda: may_evaluate(request.user))}


def _only(allows: Callable[[Person], bool]) -> Callable[[View], View]:
    def guard(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not allows(request.user):
                raise PermissionDenied
            return view(request, *args, **kwargs)

        return guarded

    return guard


admin_only = _only(lambda user: user.is_staff)
evaluator_only = _only(may_evaluate)
