"""A form that is sent after its login has ended is held, and offered again after the next."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import middleware
from django.contrib.auth import views as auth
from django.contrib.auth.forms import AuthenticationForm
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.cache import add_never_cache_headers
from django.views import csrf

from bnsite.web.submissions.held import HeldForm
from bnsite.web.submissions.kinds import is_from_script, page_token, referring_page


class LoginRequiredMiddleware(middleware.LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> Any:
        if page_token(request):
            return _hold(request)
        # After a login the browser fetches this address, and a form's may take only posts.
        is_fetchable = request.method in ("GET", "HEAD")
        return auth.redirect_to_login(
            request.get_full_path() if is_fetchable else referring_page(request)
        )


class LoginView(auth.LoginView):
    template_name = "accounts/login.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(held=_carried_by(self.request), **context)

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        onward, held = super().form_valid(form), _carried_by(self.request)
        return _offer(self.request, held) if held else onward


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Each login changes the CSRF token, so the pages that were open before it have a stale one."""
    ours = (f"{request.scheme}://{request.get_host()}", *settings.CSRF_TRUSTED_ORIGINS)
    # Another site's form must never be offered.
    if request.headers.get("Origin") not in ours or not page_token(request):
        return csrf.csrf_failure(request, reason)
    if request.path != reverse("login"):
        return _hold(request)
    if held := _carried_by(request):
        return _offer(request, held)
    if request.user.is_authenticated:
        return redirect("search")
    messages.error(request, "That page had expired. Log in again; this site needs cookies.")
    return redirect(request.get_full_path())


def _hold(request: HttpRequest) -> HttpResponse:
    if is_from_script(request):
        return JsonResponse({"error": "Your login has ended."}, status=401)
    if request.path == reverse("logout") and not request.user.is_authenticated:
        return redirect("login")
    held = HeldForm.of(request)
    if held.has_password:
        messages.error(request, "Your login had ended, so nothing was changed. Type it again.")
        return redirect(held.back)
    return _offer(request, held)


def _offer(request: HttpRequest, held: HeldForm) -> HttpResponse:
    """Offer to send the form again, or first to log in."""
    if request.user.is_authenticated:
        response = render(request, "submissions/send_again.html", {"held": held})
    else:
        context = {"held": held, "form": AuthenticationForm(request)}
        response = render(request, "accounts/login.html", context, status=401)
    add_never_cache_headers(response)
    return response


def _carried_by(request: HttpRequest) -> HeldForm | None:
    return HeldForm.from_signed(request.POST.get("held", ""))
