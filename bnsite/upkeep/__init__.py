"""Keep an installation healthy: checks, backups and restores."""
