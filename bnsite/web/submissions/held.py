"""A form that was sent but not carried out yet. It travels in the page, and is stored nowhere."""

from dataclasses import asdict, dataclass
from typing import Any, Self

from django.core import signing
from django.http import HttpRequest
from django.utils.deprecation import MiddlewareMixin

from bnsite.web.submissions.kinds import SENT_FROM_FIELD, TOKEN_FIELD, page_token, referring_page

SALT = "held form"


@dataclass(frozen=True)
class HeldForm:
    action: str
    # The page that the form was on.
    back: str
    fields: list[tuple[str, str]]
    # The field and name of each file. A page cannot hold files, so they are chosen again.
    files: list[tuple[str, str]]

    @classmethod
    def of(cls, request: HttpRequest, without: str = "") -> Self:
        fields = [
            (name, value)
            for name, values in request.POST.lists()
            for value in values
            if name not in (TOKEN_FIELD, SENT_FROM_FIELD, without)
        ]
        files = [(name, str(file)) for name, own in request.FILES.lists() for file in own]
        return cls(request.get_full_path(), referring_page(request), fields, files)

    @classmethod
    def from_signed(cls, signed: str) -> Self | None:
        try:
            return cls(**signing.loads(signed, salt=SALT))
        except signing.BadSignature:
            return None

    def signed(self) -> str:
        return signing.dumps(asdict(self), salt=SALT, compress=True)

    @property
    def has_password(self) -> bool:
        return any("password" in name for name, _ in self.fields)


class SentFromMiddleware(MiddlewareMixin):
    """Have a view that leads back go to the form's own page, not to the one that held the form."""

    def process_view(self, request: HttpRequest, *view: Any) -> None:
        if page_token(request) and SENT_FROM_FIELD in request.POST:
            request.META["HTTP_REFERER"] = referring_page(request)
            vars(request).pop("headers", None)
