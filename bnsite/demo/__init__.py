"""A small collection of invented news, in synthetic voices."""
