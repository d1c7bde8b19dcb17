"""References, comparisons of systems against them, and the reports."""
