"""All that the pages do, under /api/v1/. It calls the same forms and functions."""
