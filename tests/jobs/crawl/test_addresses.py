import asyncio
import shutil
import socket
import ssl
import subprocess
import sys

import pytest
from aiohttp.abc import AbstractResolver
from support.scripted_web import ScriptedWeb, page, redirect, skips, stored

from grazer.crawl.fetching import Fetcher
from grazer.errors import GrazerError
from grazer.jobs.crawl import Supervision
from grazer.jobs.crawl import crawl as crawl_job


@pytest.fixture
def inner():
    with ScriptedWeb() as server:
        server.otherwise = lambda request: page(request.path)
        yield server


def test_a_page_cannot_lead_to_a_private_address_where_the_user_did_not_start(kb, web, inner):
    port = inner.server_port
    spellings = [
        f"http://{host}:{port}/" for host in ("127.0.0.1", "localhost", "2130706433", "[::ffff:7f00:1]")
    ]
    web.pages |= {"/": page("home", "/jump", *spellings), "/jump": redirect(f"{inner.url}/admin")}
    result = kb.crawl([web.url], delay=0)
    assert inner.requests == []
    assert result.skipped["private address"] == 3


def test_the_links_of_a_table_earn_no_trust(kb, web, inner, tmp_path):
    web.pages["/"] = page("home")
    (table := tmp_path / "links.csv").write_text(f"Name,Page\nRouter,{inner.url}/admin\n")
    assert kb.crawl([web.url], seeds=table, delay=0).skipped == {"private address": 1}
    assert inner.requests == []


def test_robots_txt_cannot_redirect_to_a_private_address(kb, web, inner):
    web.pages["/robots.txt"] = redirect(f"{inner.url}/robots.txt")
    with pytest.raises(GrazerError, match="private address"):
        kb.crawl([web.url], delay=0)
    assert inner.requests == []


def test_private_addresses_are_followed_once_allowed(kb, web, inner):
    web.pages["/"] = page("home", f"{inner.url}/wiki")
    kb.crawl([web.url], delay=0)
    kb.crawl(delay=0, allow_private=True)
    assert stored(kb) == [f"{web.url}/", f"{inner.url}/wiki"]
    assert skips(kb) == {}


class LoopbackResolver(AbstractResolver):
    async def resolve(self, host, port=0, family=socket.AF_INET):
        return [
            {
                "hostname": host,
                "host": "127.0.0.1",
                "port": port,
                "family": socket.AF_INET,
                "proto": 0,
                "flags": 0,
            }
        ]

    async def close(self):
        pass


@pytest.mark.parametrize("trusted", [False, True])
def test_a_name_that_resolves_to_a_private_address_needs_trust(inner, trusted):
    host = f"intranet.example:{inner.server_port}"

    async def fetch():
        fetcher = Fetcher(lambda name: trusted and name == host, timeout=30, resolver=LoopbackResolver())
        try:
            return await fetcher.fetch(f"http://{host}/", lambda content_type, beginning: 1000)
        finally:
            await fetcher.close()

    reply = asyncio.run(fetch())
    assert reply.status == 200 if trusted else reply.reason == "private address"
    assert len(inner.requests) == trusted


def test_a_proxy_is_not_asked_for_a_private_address(web, crawl, inner):
    web.pages["http://a.example/"] = page("home", inner.url)
    assert crawl("http://a.example/").skipped == {"private address": 1}
    assert web.asked == ["http://a.example/"]


@pytest.mark.parametrize("variable", ["http_proxy", "ALL_PROXY"])
def test_the_proxy_of_the_environment_is_used(kb, web, monkeypatch, variable):
    monkeypatch.setenv(variable, web.url)
    web.pages[f"{web.url}/"] = page("asked for by its whole URL")
    assert kb.crawl([web.url], delay=0).stored == 1


def test_no_proxy_names_a_host_with_its_port(kb, web, inner, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", web.url)
    monkeypatch.setenv("NO_PROXY", f"127.0.0.1:{inner.server_port}")
    web.pages[f"{web.url}/"] = page("asked for by its whole URL")
    assert kb.crawl([inner.url, web.url], delay=0).stored == 2
    assert (inner.asked, web.asked) == (["/"], [f"{web.url}/"])


def test_a_proxy_of_another_kind_is_not_passed_by(kb, inner, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", inner.url.replace("http", "socks5"))
    with pytest.raises(GrazerError, match="ALL_PROXY"):
        kb.crawl([inner.url], delay=0)
    assert inner.requests == []


def test_a_crawl_for_someone_else_does_not_trust_its_start(kb, inner):
    with pytest.raises(GrazerError, match="private address"):
        crawl_job(kb.path, [inner.url], delay=0, supervision=Supervision(public_only=True))
    assert inner.requests == []


def test_a_proxy_that_is_down_is_named_at_once(crawl):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(GrazerError, match=r"proxy at 127\.0\.0\.1:\d+ cannot be reached"):
            crawl("http://a.example/", proxy=f"http://127.0.0.1:{unheard.getsockname()[1]}")


@pytest.mark.skipif(not shutil.which("openssl") or sys.platform == "win32", reason="needs OpenSSL")
def test_https_is_verified(kb, tmp_path, command, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with ScriptedWeb(tls) as secure:
        secure.pages["/"] = page("home")
        with pytest.raises(GrazerError, match="TLS failed"):
            kb.crawl([secure.url], delay=0)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert "Stored 1 " in command("crawl", kb.path, secure.url, "--delay", 0).stdout
