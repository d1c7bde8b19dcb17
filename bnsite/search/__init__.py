"""The search index, which follows the database, and the queries that it answers."""
