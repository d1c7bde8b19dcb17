"""Who is asking, what they may do, and how a refusal reads."""

from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import BadRequest, RequestDataTooBig, ValidationError
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import authentication, exceptions, negotiation, pagination, permissions, views
from rest_framework.request import Request
from rest_framework.response import Response

from bnsite.accounts.models import bearer_of
from bnsite.accounts.roles import may_evaluate
from bnsite.core.storage import FULL_DISK, is_full_disk
from bnsite.search.scope import IndexBeingBuiltError
from transcription.errors import TranscriptionError


class TokenAuthentication(authentication.BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, None] | None:
        if (
            not (header := request.headers.get("Authorization", ""))
            .lower()
            .startswith(("bearer ", "token "))
        ):
            return None
        if not (user := bearer_of(header)):
            raise exceptions.AuthenticationFailed("That token is not valid.")
        return user, None

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class TokenScheme(OpenApiAuthenticationExtension):
    target_class, name = TokenAuthentication, "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class Evaluators(permissions.BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        return request.user.is_authenticated and may_evaluate(request.user)


class AdminsChange(permissions.BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        is_reading = request.method in permissions.SAFE_METHODS
        return request.user.is_authenticated and (is_reading or request.user.is_staff)


class AlwaysAcceptable(negotiation.DefaultContentNegotiation):
    """A route has one kind of answer, and a player that asks for audio must not be refused."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class Pages(pagination.PageNumberPagination):
    page_size, page_size_query_param, max_page_size = 50, "page_size", 500


def explain(error: Exception, context: Any) -> Response | None:
    if isinstance(error, BadRequest | TranscriptionError | RequestDataTooBig):
        error = exceptions.ParseError(str(error))
    elif isinstance(error, ValidationError):
        error = exceptions.ParseError(" ".join(error.messages))
    elif isinstance(error, RecursionError):
        error = exceptions.ParseError("The request is nested too deeply.")
    elif isinstance(error, IndexBeingBuiltError):
        return Response({"detail": str(error)}, 503)
    elif is_full_disk(error):
        return Response({"detail": FULL_DISK}, 507)
    return views.exception_handler(error, context)
