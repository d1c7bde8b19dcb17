"""The migrations make the tables that the last release made, and lead on to one schema."""

import json

import pytest

from tests.support import released
from tests.support.services import is_newsroom, new_archive
from tests.support.site import bnsite

pytestmark = pytest.mark.slow

MIGRATE = """
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
executor = MigrationExecutor(connection)
executor.migrate({} or executor.loader.graph.leaf_nodes())
"""
# Django names an index or a key after its table as it was first called, so names are left out.
DESCRIBE = """
import json
from django.db import connection
look, tables = connection.introspection, {}
with connection.cursor() as cursor:
    for table in look.table_names():
        columns = look.get_table_description(cursor, table)
        rules = look.get_constraints(cursor, table).values()
        tables[table] = {
            "columns": sorted(str(column._asdict()) for column in columns),
            "constraints": sorted(json.dumps(rule, sort_keys=True) for rule in rules),
        }
print(json.dumps(tables))
"""


@pytest.fixture
def old(tmp_path):
    released.unpack(tmp_path)
    return tmp_path / "data", released.load_into_postgres(tmp_path) if is_newsroom() else {}


@pytest.fixture
def new(tmp_path):
    return tmp_path / "new", new_archive() if is_newsroom() else {}


def schema_of(archive, first=""):
    folder, settings = archive
    return json.loads(bnsite(folder, "shell", "-v0", "-c", first + DESCRIBE, **settings).stdout)


def test_the_first_migrations_make_the_released_schema(old, new, tmp_path):
    leaves = json.loads((tmp_path / "backup/manifest.json").read_text())["migrations"]

    assert schema_of(new, MIGRATE.format(list(map(tuple, leaves)))) == schema_of(old)


def test_an_upgraded_database_has_the_schema_of_a_new_one(old, new):
    assert schema_of(old, MIGRATE.format(None)) == schema_of(new, MIGRATE.format(None))
