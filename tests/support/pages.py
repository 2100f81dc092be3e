from grazer.jobs.pages import load_page
from grazer.pages.reading import read_page
from grazer.records import Response
from grazer.store.captures import captures_by_site
from grazer.store.folder import reading


def page_of(content, url="http://site.example/page.html", content_type="text/html"):
    """A page from markup or bytes, by the real reader."""
    body = content if isinstance(content, bytes) else content.encode()
    return read_page(Response(url, "2026-01-01T00:00:00Z", content_type, body))


def stored_pages(kb):
    """The latest page of every URL in the archive, by URL."""
    with reading(kb.path) as folder:
        return {capture.url: load_page(capture) for capture, _, latest in captures_by_site(folder) if latest}
