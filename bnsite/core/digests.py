from hashlib import sha256


def digest_of(inputs: object) -> str:
    """Return a key that changes when plain values, or lists and tuples of them, do."""
    return sha256(repr(inputs).encode()).hexdigest()
