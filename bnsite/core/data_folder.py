import secrets
from pathlib import Path

from filelock import FileLock


def prepare_data_folder(data: Path) -> str:
    """Make the folder, readable by its owner alone, and return its secret key."""
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name in ("tmp", "queue"):
        (data / name).mkdir(exist_ok=True)
    secret = data / "secret-key"
    with FileLock(data / "secret-key.lock"):
        if not secret.exists() or not secret.stat().st_size:
            secret.touch(0o600)
            secret.write_text(secrets.token_urlsafe(50))
        return secret.read_text()
