import os

from channels.auth import AuthMiddlewareStack
from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bnsite.settings")
_pages = get_asgi_application()

# These import models, which needs Django to be set up.
from bnsite.accounts import guards  # noqa: E402
from bnsite.web.sockets import socket_patterns  # noqa: E402

application = ProtocolTypeRouter(
    {
        "http": guards.LastForwarded(guards.BodyLimit(guards.FinishPosts(_pages))),
        "websocket": guards.SameOrigin(AuthMiddlewareStack(URLRouter(socket_patterns))),
    }
)
