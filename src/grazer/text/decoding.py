"""Bytes to text."""

from w3lib.encoding import html_to_unicode


def decode(body: bytes, content_type: str = "") -> str:
    """Decode as a browser would: by byte order mark, then header, then meta tag, then a guess."""
    return html_to_unicode(content_type, body)[1]
