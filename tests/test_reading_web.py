"""URLs and site crawls, against loopback servers."""

import asyncio
import gzip
import time

import pytest
from aiohttp import web
from services import CUT, QUICK, QUICK_FLAGS, status

from webmine import WebmineError
from webmine.readers import ReadOptions, ReadReport, read_documents


@pytest.fixture
def site(serve):
    return lambda pages: serve(lambda seen: pages.get(seen.path, status(404)))


def page(text, *links, head=""):
    menu = "".join(f'<a href="{link}">Menu</a>' for link in links)
    return status(200, f"<head>{head}</head><nav>{menu}</nav><p>{text}</p>")


def file(body, media="text/plain"):
    return lambda seen: web.Response(body=body, headers={"Content-Type": media})


def crawl(url, report=None, **options):
    options = ReadOptions(**QUICK | {"follow": True} | options)
    return [document.text for document in read_documents(url, options, report)]


def paths(server):
    return [seen.path for seen in server.seen]


def test_a_url_is_read_like_a_file(site):
    server = site(
        {
            "/a.jsonl.gz": file(gzip.compress(b'{"text": "Rye."}'), "application/octet-stream"),
            "/moved": status(302, Location="/page.php"),
            "/page.php": file("<p>Café.".encode("cp1252"), "text/html; charset=windows-1252"),
        }
    )
    documents = list(read_documents([f"{server.url}/a.jsonl.gz?token=hush", f"{server.url}/moved"]))
    assert [(text, url) for text, _, url in documents] == [
        ("Rye.", f"{server.url}/a.jsonl.gz"),
        ("Café.", f"{server.url}/moved"),
    ]


@pytest.mark.parametrize("reply, cause", [(status(404), "HTTP 404"), (CUT, "cut short")])
def test_a_failed_download_is_an_error_without_its_secret(serve, reply, cause):
    with pytest.raises(WebmineError, match=rf"Cannot fetch http://127\.0\.0\.1:\d+/a\.txt: .*{cause}"):
        crawl(f"{serve(reply).url}/a.txt?key=hush", follow=False)


def test_urls_are_read_inside_a_running_loop(site):
    server = site({"/": page("Home.")})

    async def notebook():
        return crawl(server.url)

    assert asyncio.run(notebook()) == ["Home."]


def test_a_crawl_keeps_to_its_host_and_to_robots_txt(site):
    elsewhere = site({"/": page("Elsewhere.")})
    links = ["/", "a#top", "/a", "/private/x", "/b?print=1", "/index.html", "/out", "/in", "/gone", "/notes.txt"]
    server = site(
        {
            "/robots.txt": file(b"User-agent: *\nDisallow: /private\nDisallow: /*?print\n"),
            "/": page("Home.", *links, "/logo.png", "mailto:a@example.org", "http://[bad", elsewhere.url),
            "/index.html": page("Home."),
            "/a": page("Unlisted.", "c", head='<base href="/deep/"><meta name="robots" content="noindex">'),
            "/deep/c": page("Deep.", "/never", head='<meta name="ROBOTS" content="nofollow">'),
            "/out": status(302, Location=elsewhere.url),
            "/in": status(302, Location="/private/y"),
            "/notes.txt": file(b"Notes."),
        }
    )
    report = ReadReport()
    assert crawl(server.url, report, contact="me@example.org") == ["Home.", "Notes.", "Deep."]
    assert paths(server) == ["/robots.txt", "/", "/a", "/index.html", "/out", "/in", "/gone", "/notes.txt", "/deep/c"]
    assert not elsewhere.seen
    assert all("me@example.org" in seen.headers["User-Agent"] for seen in server.seen)
    assert report.skipped == {
        "pages that robots.txt forbids": 3,
        "pages marked noindex": 1,
        "repeated pages": 1,
        "pages that failed, rejected (HTTP 404)": 1,
    }


def test_a_static_sites_redirect_is_followed(site):
    redirect = page("", head="""<meta http-equiv="Refresh" content="0; URL='latest/'">""")
    assert crawl(site({"/": redirect, "/latest/": page("Home.")}).url) == ["Home."]


def test_an_endless_site_ends_at_the_page_limit(serve):
    server = serve(status(404), lambda seen: page(f"At {seen.path}.", f"{seen.path}x"))
    report = ReadReport()
    assert crawl(server.url, report, max_pages=3) == ["At /.", "At /x.", "At /xx."]
    assert len(server.seen) == 4
    assert report.skipped == {"links past --max-pages": 1}


@pytest.mark.parametrize("robots, rate", [(b"", 10), (b"User-agent: webmine\nCrawl-delay: 0.1", 1000)])
def test_requests_are_paced(site, robots, rate):
    server = site({"/robots.txt": file(robots), "/": page("Home.", "a", "b")})
    start = time.monotonic()
    crawl(server.url, rate=rate)
    assert len(server.seen) == 4
    assert server.seen[-1].at - start >= 0.2


@pytest.mark.parametrize(
    "robots, message",
    [(file(b"User-agent: *\nDisallow: /"), "robots.txt forbids"), (status(503), "on asking for robots.txt")],
)
def test_no_page_is_fetched_without_leave(site, robots, message):
    server = site({"/robots.txt": robots, "/": page("Home.")})
    with pytest.raises(WebmineError, match=message):
        crawl(server.url)
    assert set(paths(server)) == {"/robots.txt"}


def test_a_start_page_that_leaves_the_site_is_named(site):
    elsewhere = site({"/": page("Elsewhere.")})
    with pytest.raises(WebmineError, match=f"redirects to another site, {elsewhere.url}"):
        crawl(site({"/": status(301, Location=elsewhere.url)}).url)
    assert not elsewhere.seen


def test_a_site_that_goes_down_is_an_error_and_not_a_shorter_corpus(serve):
    server = serve(status(404), page("Home.", *"abcdefgh"), status(500))
    with pytest.raises(WebmineError, match="HTTP 500"):
        crawl(server.url)


def test_a_password_is_sent_to_every_page_and_never_kept(site):
    server = site({"/": page("Home.", "a"), "/a": page("More.")})
    options = ReadOptions(follow=True, **QUICK)
    documents = list(read_documents(server.url.replace("//", "//me:hush@"), options))
    assert [document.url for document in documents] == [f"{server.url}/", f"{server.url}/a"]
    assert all("Authorization" in seen.headers for seen in server.seen)


def test_index_crawls_a_site_with_the_commands_own_limits(cli, site, tmp_path):
    server = site({"/": page("Grains such as rye.", "a", "b"), "/a": page("Grains such as oats."), "/b": status(500)})
    result = cli("index", server.url, "--follow", "--attempts=2", *QUICK_FLAGS, "-o", tmp_path / "site.idx")
    assert "Skipped pages that failed, server error (HTTP 500): 1" in result.stderr
    assert paths(server).count("/b") == 2
    assert cli("count", tmp_path / "site.idx", "grains such as", "menu").stdout.split()[-3:] == ["2", "menu", "0"]
