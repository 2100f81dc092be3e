from grazer.pages.reading import read_page
from grazer.records import Response


def page_of(content, url="http://site.example/page.html", content_type="text/html"):
    """A page from markup or bytes, by the real reader."""
    body = content if isinstance(content, bytes) else content.encode()
    return read_page(Response(url, "2026-01-01T00:00:00Z", content_type, body))
