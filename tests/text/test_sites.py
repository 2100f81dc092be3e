import pytest

from grazer.text.sites import site_of


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("https://www.news.co.uk/a", "news.co.uk"),
        ("https://someone.github.io/", "someone.github.io"),
        ("http://user@EN.Atlas.example:8080/", "atlas.example"),
        ("http://127.0.0.1:81/", "127.0.0.1:81"),
        ("http://localhost:81/", "localhost:81"),
        ("file:///notes/a.txt", "local"),
    ],
)
def test_a_site_is_a_registrable_domain(url, site):
    assert site_of(url) == site
