from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from bnsite.core.storage import FULL_DISK, is_full_disk
from bnsite.search.scope import IndexBeingBuiltError
from bnsite.web.submissions.kinds import is_for_api


class FullDiskMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return HttpResponse(FULL_DISK, "text/plain", status=507) if is_full_disk(error) else None


class IndexBeingBuiltMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, IndexBeingBuiltError):
            return None
        return render(request, "search/being_built.html", {"cause": error}, status=503)


class NotAPageMiddleware(MiddlewareMixin):
    """Django's 405 is blank, and a form's address gets into the address bar and the history."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if response.status_code == 405 and request.method == "GET" and not is_for_api(request):
            response.content = render(request, "405.html").content
        return response
