import sqlite3
from contextlib import closing, contextmanager

from django.db import connections


@contextmanager
def database_for_threads(folder):
    """Move SQLite's test database to a file, since in memory a thread cannot wait for a lock."""
    original = connections["default"]
    if original.vendor != "sqlite":
        yield
        return
    original.ensure_connection()
    name, path = original.settings_dict["NAME"], folder / "threads.sqlite3"
    with closing(sqlite3.connect(path)) as copy:
        original.connection.backup(copy)
        copy.execute("PRAGMA journal_mode=WAL")
    # Every thread's connection is made from this one dictionary.
    original.settings_dict["NAME"] = path
    connections["default"] = connections.create_connection("default")
    try:
        yield
    finally:
        connections["default"].close()
        connections["default"], original.settings_dict["NAME"] = original, name
