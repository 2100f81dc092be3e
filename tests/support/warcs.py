from io import BytesIO

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter


def record(url, body, *, status="200 OK", headers=(), kind="response", warc=None, gzip=True):
    """One WARC record, written by warcio."""
    written = BytesIO()
    writer = WARCWriter(written, gzip=gzip)
    http = StatusAndHeaders(status, [("Content-Type", "text/html"), *headers], protocol="HTTP/1.1")
    options = {"warc_content_type": "text/plain"} if kind == "conversion" else {"http_headers": http}
    writer.write_record(
        writer.create_warc_record(
            url, kind, BytesIO(body), len(body), warc_headers_dict=warc or {}, **options
        )
    )
    return written.getvalue()
