"""The search index, which follows the database, and the search page."""
