"""Carry a submission out once, however often it is sent. A repeat gets the first one's answer.

A repeat has the same page, address, fields and files as its browser's latest submission. The claim
is a row, so that it holds across web processes.
"""

import base64
import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial

from cryptography.fernet import Fernet
from django.conf import settings
from django.db import IntegrityError, OperationalError, transaction
from django.db.models import Q
from django.http import (
    HttpRequest,
    HttpResponse,
    HttpResponseBase,
    HttpResponseRedirect,
    JsonResponse,
)
from django.shortcuts import render
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin

from bnsite.accounts.models import Submission
from bnsite.core.storage import checksum_of, is_full_disk
from bnsite.web.submissions.kinds import is_from_script, page_token, referring_page

ANSWER_KEPT = timedelta(minutes=1)
# A claim with no answer after this long belongs to a process that was killed.
CLAIM_KEPT = timedelta(hours=1)
LONGEST_WAIT_SECONDS, POLL_SECONDS = 45, 0.05
UNFINISHED = "This was sent already, and has not finished. It is not being done a second time."


class OnceMiddleware(MiddlewareMixin):
    """It stands outside the session, CSRF and login checks.

    The first click may have changed the cookies that they look at, and a repeat needs the new ones.
    """

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if not page_token(request):
            return None
        content, deadline = _content_of(request), time.monotonic() + LONGEST_WAIT_SECONDS
        fingerprint = _digest("fingerprint", content)
        browser = _digest("browser", request.COOKIES.get(settings.CSRF_COOKIE_NAME, ""))
        with _unless_disk_is_full():
            _forget_earlier(browser, fingerprint)
            while time.monotonic() < deadline:
                if first := Submission.objects.filter(pk=fingerprint).first():
                    if first.answer:
                        return _unseal(bytes(first.answer), content)
                    time.sleep(POLL_SECONDS)
                elif _claim(browser, fingerprint):
                    request.META["bnsite.claim"] = fingerprint, content
                    return None
            return _unfinished(request)
        return None

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if claim := request.META.pop("bnsite.claim", None):
            fingerprint, content = claim
            own = Submission.objects.filter(pk=fingerprint)
            expires = timezone.now() + ANSWER_KEPT
            with _unless_disk_is_full():
                if isinstance(response, HttpResponse) and _was_accepted(request, response):
                    own.update(answer=_seal(response, content), expires=expires)
                else:
                    own.delete()
        return response


@contextmanager
def _unless_disk_is_full() -> Iterator[None]:
    """Go on without the row. The form may be the very one that frees some space."""
    try:
        yield
    except OperationalError as error:
        if not is_full_disk(error):
            raise


def _unfinished(request: HttpRequest) -> HttpResponse:
    if is_from_script(request):
        return JsonResponse({"error": UNFINISHED}, status=409)
    context = {"cause": UNFINISHED, "back": referring_page(request)}
    return render(request, "submissions/unfinished.html", context, status=409)


def _content_of(request: HttpRequest) -> str:
    files = []
    for field, uploads in request.FILES.lists():
        for upload in uploads:
            files.append((field, upload.name, checksum_of(upload)))
            upload.seek(0)
    # A script sends many forms from one page, and changes this key after each answer.
    page = page_token(request), request.headers.get("Idempotency-Key")
    return json.dumps([page, request.get_full_path(), list(request.POST.lists()), files])


def _digest(purpose: str, text: str) -> str:
    return salted_hmac(f"submission {purpose}", text, algorithm="sha256").hexdigest()


def _forget_earlier(browser: str, fingerprint: str) -> None:
    """Someone who does one thing, another, and the first again means all three."""
    earlier = Q(browser=browser, answer__isnull=False) & ~Q(pk=fingerprint)
    Submission.objects.filter(earlier | Q(expires__lt=timezone.now())).delete()


def _claim(browser: str, fingerprint: str) -> bool:
    try:
        with transaction.atomic():
            expires = timezone.now() + CLAIM_KEPT
            Submission.objects.create(fingerprint=fingerprint, browser=browser, expires=expires)
    except IntegrityError:
        return False
    return True


def _was_accepted(request: HttpRequest, response: HttpResponse) -> bool:
    """What was refused changed nothing and may be tried again. Each wrong password must count."""
    is_wrong_password = response.status_code == 200 and not request.user.is_authenticated
    return response.status_code < 400 and not is_wrong_password


def _seal(response: HttpResponse, content: str) -> bytes:
    """Encrypt an answer, which may hold a password, so that only the same request can read it."""
    cookies = [cookie.OutputString() for cookie in response.cookies.values()]
    head = json.dumps([response.status_code, dict(response.headers), cookies])
    return _cipher(content).encrypt(head.encode() + b"\n" + response.content)


def _unseal(sealed: bytes, content: str) -> HttpResponse:
    head, _, body = _cipher(content).decrypt(sealed).partition(b"\n")
    status, headers, cookies = json.loads(head)
    onward = headers.get("Location")
    answer = partial(HttpResponseRedirect, onward) if onward else HttpResponse
    response = answer(content=body, status=status, headers=headers)
    for cookie in cookies:
        response.cookies.load(cookie)
    return response


def _cipher(content: str) -> Fernet:
    """The key needs the page's token, which is stored nowhere."""
    return Fernet(base64.urlsafe_b64encode(bytes.fromhex(_digest("key", content))))
