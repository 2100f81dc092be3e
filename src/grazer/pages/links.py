"""Links as absolute URLs."""

from ada_url import join_url


def resolve(base: str, href: str) -> str | None:
    """The absolute URL without its fragment, or None if `href` is no URL."""
    try:
        return str(join_url(base, href)).partition("#")[0]
    except ValueError:
        return None
