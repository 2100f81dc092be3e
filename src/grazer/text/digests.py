"""Short, stable names for things."""

from hashlib import sha256


def digest(*parts: str | bytes) -> str:
    """Twenty hex digits: at 80 bits, a billion things are most unlikely to share a name."""
    hashed = sha256()
    for part in parts:
        hashed.update(part.encode("utf-8", "surrogatepass") if isinstance(part, str) else part)
        hashed.update(b"\0")
    return hashed.hexdigest()[:20]
