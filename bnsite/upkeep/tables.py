"""The database as files of JSON Lines, which either kind of database can read back."""

import base64
import gzip
import json
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Model

# Logins, locks, caches, and what Django makes again by itself.
LEFT_OUT = {
    "axes",
    "contenttypes",
    "core",
    "sessions",
    "accounts.submission",
    "auth.permission",
    "auth.group_permissions",
    "auth.user_user_permissions",
    "pipeline.worker",
    "recognition.keptpass",
    "recognition.timing",
    # As format 1 calls it.
    "pipeline.keptpass",
}
ROWS_AT_ONCE = 500


def models_in(apps: Apps) -> list[type[Model]]:
    every = apps.get_models(include_auto_created=True)
    return [m for m in every if not {m._meta.app_label, m._meta.label_lower} & LEFT_OUT]


@contextmanager
def snapshot() -> Iterator[None]:
    """Have every query see one moment. Unlike `atomic`, this takes no write lock on SQLite."""
    is_postgres = connection.vendor == "postgresql"
    with connection.cursor() as cursor:
        cursor.execute(
            "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" if is_postgres else "BEGIN"
        )
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def dump(model: type[Model], path: Path) -> None:
    """Write a table as JSON Lines, of which the first names the columns."""
    names = [field.attname for field in model._meta.concrete_fields]
    rows, key = (
        model._base_manager.order_by("pk").values_list(*names),
        names.index(model._meta.pk.attname),
    )
    with gzip.open(path, "wt", 1, "ascii") as file:
        file.write(f"{json.dumps(names)}\n")
        batch = list(rows[:ROWS_AT_ONCE])
        while batch:
            file.writelines(f"{json.dumps(row, default=_plain)}\n" for row in batch)
            batch = list(rows.filter(pk__gt=batch[-1][key])[:ROWS_AT_ONCE])


@transaction.atomic
def load(models: list[type[Model]], folder: Path) -> None:
    """Insert the dumped rows by SQL, since the models would stamp them with the present time."""
    quote = connection.ops.quote_name
    with connection.cursor() as cursor:
        for model in models:
            with gzip.open(file_of(model, folder), "rt", encoding="ascii") as file:
                by_name = {field.attname: field for field in model._meta.concrete_fields}
                fields = [by_name[name] for name in json.loads(next(file))]
                columns = ", ".join(quote(field.column or "") for field in fields)
                insert = (
                    f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES "
                    f"({', '.join(['%s'] * len(fields))})"
                )
                while lines := list(islice(file, ROWS_AT_ONCE)):
                    rows = (zip(fields, json.loads(line), strict=True) for line in lines)
                    cursor.executemany(
                        insert,
                        [
                            [f.get_db_prep_save(f.to_python(v), connection) for f, v in row]
                            for row in rows
                        ],
                    )
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def file_of(model: type[Model], folder: Path) -> Path:
    return folder / f"{model._meta.label_lower}.jsonl.gz"


def _plain(value: Any) -> str:
    return (
        base64.b64encode(value).decode()
        if isinstance(value, bytes | memoryview)
        else str(value.isoformat())
    )
