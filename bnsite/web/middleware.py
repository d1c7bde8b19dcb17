from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from bnsite.core.storage import FULL_DISK, is_full_disk


class FullDiskMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return HttpResponse(FULL_DISK, "text/plain", status=507) if is_full_disk(error) else None
