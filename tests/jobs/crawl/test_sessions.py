import gzip
from base64 import b64encode

import pytest
from support.scripted_web import Answer, page, redirect, skips, stored

from grazer.errors import GrazerError, UsageError

A, B = "http://a.example", "http://b.example"
SECRET = "s3cr3t-0123456789abcdef"


@pytest.fixture
def site(web):
    web.pages[f"{A}/"] = page("home", "/own", "/away", "http://www.a.example/")
    web.pages[f"{A}/away"] = redirect(f"{B}/")
    web.otherwise = lambda request: page(request.path.partition("?")[0])
    return web


def hosts_that_saw(web, text):
    return {request.headers["Host"] for request in web.requests if text in f"{request.url} {request.headers}"}


def is_in_folder(kb, text):
    files = (path for path in kb.path.rglob("*") if path.is_file())
    contents = (gzip.decompress(f.read_bytes()) if f.suffix == ".gz" else f.read_bytes() for f in files)
    return any(text.encode() in content for content in contents)


@pytest.mark.parametrize("by_way_of", ["/", "/cookie"])
def test_a_redirect_back_with_a_cookie_is_followed(kb, web, crawl, by_way_of):
    sets = Answer(status=302, headers={"Location": "/", "Set-Cookie": f"id={SECRET}"})
    first = sets if by_way_of == "/" else redirect(by_way_of)
    web.pages[f"{A}/cookie"] = sets
    web.pages[f"{A}/"] = lambda request: (
        page("home") if request.headers["Cookie"] == f"id={SECRET}" else first
    )
    crawl(A)
    assert (stored(kb), skips(kb)) == ([f"{A}/"], {})
    assert not is_in_folder(kb, SECRET)


def test_a_redirect_that_sets_cookies_for_ever_ends(web, crawl):
    web.pages[f"{A}/"] = Answer(status=302, headers={"Location": "/", "Set-Cookie": "id=1"})
    with pytest.raises(GrazerError, match="redirect loop"):
        crawl(A)


def test_a_site_cannot_set_a_cookie_for_others(kb, site, crawl):
    site.pages[f"{A}/own"] = Answer(page("own"), headers={"Set-Cookie": f"id={SECRET}; Domain=example"})
    crawl(A)
    assert "b.example" not in hosts_that_saw(site, SECRET)
    assert not is_in_folder(kb, SECRET)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_cookies_from_a_file_go_to_their_own_host_only(kb, site, crawl, write_files, encoding):
    lines = [
        f"#HttpOnly_a.example\tFALSE\t/\tFALSE\t0\tid\t{SECRET}",
        ".a.example\tTRUE\t/\tFALSE\t99999999999\twide\teverywhere",
        "a.example\tFALSE\t/\tFALSE\t1\told\texpired",
        "a.example\tFALSE\t/\tTRUE\t0\tsafe\tencrypted",
    ]
    crawl(A, cookies=write_files({"cookies.txt": "\r\n".join(lines).encode(encoding)}) / "cookies.txt")
    assert hosts_that_saw(site, SECRET) == {"a.example"}
    assert hosts_that_saw(site, "everywhere") == {"a.example", "www.a.example"}
    assert not hosts_that_saw(site, "expired") | hosts_that_saw(site, "encrypted")
    assert not is_in_folder(kb, SECRET)


def test_a_wrong_cookie_file_is_named_without_its_content(crawl, write_files):
    with pytest.raises(GrazerError, match="line 1: this is no cookie") as raised:
        crawl(A, cookies=write_files({"c.json": f'[{{"value": "{SECRET}"}}]'}) / "c.json")
    assert SECRET not in str(raised.value)


@pytest.mark.parametrize(
    ("starts", "headers"),
    [
        ([A], [f"Authorization: Bearer {SECRET}"]),
        ([A], {"X-Key": SECRET}),
        ([A, B], [f"a.example X-Key: {SECRET}"]),
    ],
)
def test_headers_go_to_their_own_host_only(kb, site, crawl, starts, headers):
    crawl(*starts, headers=headers)
    assert hosts_that_saw(site, SECRET) == {"a.example"}
    assert not is_in_folder(kb, SECRET)


@pytest.mark.parametrize("header", [f"X-Key: {SECRET}", SECRET])
def test_a_header_without_a_clear_host_or_name_is_refused_unprinted(site, crawl, header):
    with pytest.raises(UsageError, match="--header") as raised:
        crawl(A, B, headers=[header])
    assert SECRET not in str(raised.value)
    assert site.requests == []


def test_a_password_in_a_start_url_logs_in_and_is_kept_nowhere(kb, site, crawl):
    crawl(f"http://me:{SECRET}@a.example/")
    assert hosts_that_saw(site, b64encode(f"me:{SECRET}".encode()).decode()) == {"a.example"}
    assert f"{A}/own" in stored(kb)
    assert not is_in_folder(kb, SECRET)


def test_a_key_in_a_start_url_goes_to_its_host_and_is_kept_nowhere(kb, site, crawl):
    links = (f"/list?page=2&amp;api_key={SECRET}", f"{B}/?api_key={SECRET}", f"/gone?api_key={SECRET}")
    site.pages[f"{A}/list?api_key={SECRET}"] = page("list", *links)
    site.pages[f"{A}/gone?api_key={SECRET}"] = redirect(f"/moved?api_key={SECRET}")
    crawl(f"{A}/list?api_key={SECRET}")
    assert {f"{A}/list?page=2&api_key={SECRET}", f"{A}/moved?api_key={SECRET}"} <= set(site.asked)
    assert hosts_that_saw(site, SECRET) == {"a.example"}
    assert stored(kb)[0] == f"{A}/list?api_key=hidden"
    assert not is_in_folder(kb, SECRET)


def test_extract_keeps_no_secret_of_a_list_address(kb, web):
    rows = "".join(f"<tr><td>{name}<td>{len(name)} m" for name in ("Alder", "Fir", "Hazel", "Juniper", "Yew"))
    web.pages[f"/trees?api_key={SECRET}"] = f"<h1>Trees</h1><table><tr><th>Name<th>Height{rows}</table>"
    address = f"{web.url.replace('//', f'//me:{SECRET}@')}/trees?api_key={SECRET}"
    assert len(kb.extract(address, delay=0).rows) == 5
    assert not is_in_folder(kb, SECRET)


@pytest.mark.parametrize(
    "url", [f"ftp://me:{SECRET}@a.example/", f"http://me:a/{SECRET}@a.example/", f"{A}/?password={SECRET}"]
)
def test_no_message_shows_the_secret_of_a_start_url(web, crawl, url):
    with pytest.raises(GrazerError, match=r"a\.example") as raised:
        crawl(url)
    assert SECRET not in str(raised.value)


def test_a_crawl_with_an_account_does_not_log_out_or_delete(site, crawl):
    site.pages[f"{A}/"] = page("home", "/logout.php", "/post/7/delete", "/?add-to-cart=7", "/wiki/Delete_key")
    crawl(A, headers={"X-Key": SECRET})
    assert site.asked == [f"{A}/", f"{A}/wiki/Delete_key"]
