from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandError

from bnsite.accounts.models import issue_token
from bnsite.accounts.roles import Role
from bnsite.accounts.users import add_user
from bnsite.management.base import SiteCommand


class Command(SiteCommand):
    help = "Add a person who can log in, and print a generated password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("name")
        add("--role", choices=Role.values, default=Role.JOURNALIST, help="default: journalist")
        add("--token", action="store_true", help="print a token for the API too")

    def handle(self, *, name: str, role: str, token: bool, **options: Any) -> None:
        try:
            user, password = add_user(name, role)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        self.stdout.write(f"Password: {password}")
        if token:
            self.stdout.write(f"Token: {issue_token(user.pk, 'From the command line')[1]}")
