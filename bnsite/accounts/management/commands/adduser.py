from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, call_command

from bnsite.accounts.users import add_user


class Command(BaseCommand):
    help = "Add a person who can log in, and print a generated password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--admin", action="store_true", help="may upload and change settings")

    def handle(self, *, name: str, admin: bool, **options: Any) -> None:
        call_command("migrate", verbosity=0)
        try:
            self.stdout.write(f"Password: {add_user(name, admin)}")
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
