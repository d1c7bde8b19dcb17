"""A self-hosted archive for broadcast news."""
