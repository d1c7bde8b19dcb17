import getpass
from typing import Any

from django.contrib.auth.management.commands import changepassword
from django.contrib.auth.models import User

from bnsite.management.base import SiteCommand
from bnsite.workflows.people import follow_new_password


class Command(SiteCommand, changepassword.Command):
    help = "Set a person's password. It ends their lockout, logins, tokens and feed addresses."
    requires_migrations_checks = False

    def handle(self, *args: Any, **options: Any) -> str:
        options["username"] = options["username"] or getpass.getuser()
        done = super().handle(*args, **options)
        follow_new_password(User.objects.get(username=options["username"]))
        return f"{done}. Their logins, tokens and feed addresses no longer work."
