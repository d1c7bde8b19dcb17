"""The operations that cross apps. Pages, the API and commands call these."""
