"""Small real PDF files, with each word where a test wants it."""

from dataclasses import dataclass

WIDTH, HEIGHT = 595, 842


@dataclass(frozen=True)
class Text:
    """Lines of text from a point, measured from the top left corner of an A4 page."""

    x: float
    y: float
    text: str
    size: float = 10
    font: str = "Helvetica"
    link: str | None = None


def pdf_of(*pages, title=None, encrypted=False, rotated=False):
    """Each page is a string, a list of `Text`, or None for a picture without text.

    `encrypted` makes the file ask for a password. `rotated` draws sideways on pages that are shown turned.
    """
    objects = [b"<< /Type /Catalog /Pages 2 0 R >>", b"", b"<< /Title %s >>" % _string(title or "")]

    def add(content):
        objects.append(content)
        return b"%d 0 R" % len(objects)

    fonts = b" ".join(
        b"/%s %s"
        % (name, add(b"<< /Type /Font /Subtype /Type1 /BaseFont /%s /Encoding /WinAnsiEncoding >>" % name))
        for name in (b"Helvetica", b"Courier")
    )
    kids = []
    for page in pages:
        texts = [Text(72, 120, page)] if isinstance(page, str) else page or []
        stream = b"\n".join(map(_drawing, texts)) if page is not None else _PICTURE
        stream = b"0 1 -1 0 %d 0 cm %s" % (HEIGHT, stream) if rotated else stream
        contents = add(b"<< /Length %d >>\nstream\n%s\nendstream" % (len(stream), stream))
        links = b" ".join(add(_link(text)) for text in texts if text.link)
        box = b"[0 0 %d %d] /Rotate 90" % (HEIGHT, WIDTH) if rotated else b"[0 0 %d %d]" % (WIDTH, HEIGHT)
        entries = b"/MediaBox %s /Resources << /Font << %s >> >> /Contents %s" % (box, fonts, contents)
        kids.append(add(b"<< /Type /Page /Parent 2 0 R %s /Annots [%s] >>" % (entries, links)))
    objects[1] = b"<< /Type /Pages /Count %d /Kids [%s] >>" % (len(kids), b" ".join(kids))
    lock = b"/Encrypt %s /ID [<00> <00>]" % add(_LOCK) if encrypted else b""

    file, table = bytearray(b"%PDF-1.4\n"), [b"0000000000 65535 f \n"]
    for number, content in enumerate(objects, 1):
        table.append(b"%010d 00000 n \n" % len(file))
        file += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    trailer = b"trailer\n<< /Size %d /Root 1 0 R /Info 3 0 R %s >>\n" % (len(table), lock)
    return b"%sxref\n0 %d\n%s%sstartxref\n%d\n%%%%EOF\n" % (
        file,
        len(table),
        b"".join(table),
        trailer,
        len(file),
    )


_PICTURE = b"q 500 0 0 700 50 70 cm BI /W 2 /H 2 /CS /G /BPC 8 ID \x20\xf0\xf0\x20 EI Q"
_LOCK = b"<< /Filter /Standard /V 1 /R 2 /P -4 /O <%s> /U <%s> >>" % (b"11" * 32, b"22" * 32)


def _string(text):
    return b"<%s>" % text.encode("cp1252").hex().encode()


def _drawing(text):
    lines = b" T* ".join(_string(line) + b" Tj" for line in text.text.split("\n"))
    start = (text.font.encode(), text.size, text.size * 1.2, text.x, HEIGHT - text.y)
    return b"BT /%s %.1f Tf %.1f TL %.1f %.1f Td " % start + lines + b" ET"


def _link(text):
    bottom = HEIGHT - text.y - 2
    box = (text.x, bottom, text.x + text.size * len(text.text) * 0.6, bottom + text.size)
    action = b"/A << /S /URI /URI %s >>" % _string(text.link)
    return b"<< /Type /Annot /Subtype /Link /Rect [%.1f %.1f %.1f %.1f] " % box + action + b" >>"
