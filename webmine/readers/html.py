"""The prose of a web page, without its scripts, code listings, menus and footers."""

import codecs
import re
from collections.abc import Iterator
from typing import NamedTuple

from webmine.readers.streams import Input
from webmine.readers.wrapping import unwrap, unwrap_if_wrapped
from webmine.records import Document

NOT_PROSE = (
    "script, style, noscript, template, svg, math, iframe, object, canvas, video, audio, button, select, textarea, rt,"
    "nav, menu, footer, dialog, pre:has(code), .highlight pre, [hidden], [aria-hidden=true], .headerlink,"
    "sup.reference, [style*='display:none'], [style*='display: none'], [role=navigation], [role=banner],"
    "[role=contentinfo], [role=search], [role=menu], [role=menubar], [role=complementary],"
    ":is(header, aside):not(:is(main, article) *)"
)
FURNITURE = (
    *("nav", "navbar", "navigation", "menu", "sidebar", "breadcrumb", "breadcrumbs", "cookie-banner", "cookie-notice"),
    *("footer", "site-footer", "page-footer", "site-header", "masthead"),
)
# A wrapper around the whole page may have such a class too, as in <div class="page sidebar">.
NAMED_FURNITURE = (
    f":is(div, ul, ol, p, section, table, td):is({', '.join(f'.{name}, #{name}' for name in FURNITURE)})"
    ":not(:has(main, article, h1))"
)
BLOCKS = (
    "address, article, aside, blockquote, br, caption, center, dd, details, div, dl, dt, fieldset, figcaption, figure,"
    "form, h1, h2, h3, h4, h5, h6, header, hr, legend, li, main, ol, p, pre, section, summary, table, td, th, tr, ul"
)
BREAK = "\N{PARAGRAPH SEPARATOR}"
CODE_MARK = re.compile(r"[{}()=<#$_/\\]")
SELF_CLOSED = re.compile(r"<(title|script|style|iframe|textarea)\b[^<>]*/>")  # HTML would read the page into it.
REFRESH = re.compile(r"""url\s*=\s*['"]?([^'"]+)""", re.IGNORECASE)
DECLARED = re.compile(rb"""<(?:meta[^<>]+charset|\?xml[^<>]+encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)


class Page(NamedTuple):
    text: str
    title: str
    links: list[str]  # as written, relative to `base`
    base: str
    robots: str  # what the page asks of crawlers, such as "noindex, nofollow"


def read_html(file: Input) -> Iterator[Document]:
    page = read_page(file)
    yield Document(page.text, page.title or file.title, file.url)


def read_page(file: Input, *, links: bool = False) -> Page:
    if file.head.startswith(codecs.BOM_UTF8):
        file.charset = "utf-8"
    elif not file.charset and (declared := DECLARED.search(file.head)):
        named = web_encoding(declared[1].decode()) or ""
        file.charset = None if named.startswith("utf-16") else named  # It could not have been read so if it were.
    html = file.text()
    return parse_page(SELF_CLOSED.sub(r"<\1></\1>", html) if b"/1999/xhtml" in file.head else html, links=links)


def web_encoding(label: str | None) -> str | None:
    """The encoding that a page or a server means by a label. On the web, Latin-1 and ASCII mean Windows-1252."""
    try:
        "".encode(label or "")
    except (LookupError, ValueError):
        return None
    name = codecs.lookup(label or "").name
    return {"iso8859-1": "cp1252", "ascii": "cp1252", "gb2312": "gb18030"}.get(name, name)


def parse_page(html: str, *, links: bool = False) -> Page:
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(html)

    def values(selector: str, attribute: str) -> list[str]:
        return [node.attributes.get(attribute) or "" for node in tree.css(selector)]

    targets = values("a[href]:not([rel~=nofollow])", "href") if links else []
    refreshes = map(REFRESH.search, values("meta[http-equiv=refresh i]", "content") if links else [])
    targets += [refresh[1] for refresh in refreshes if refresh]  # how a static site redirects
    base = "".join(values("base[href]", "href")[:1])
    robots = ",".join(values("meta[name=robots i]", "content")).lower()
    for node in reversed(tree.css(f"{NOT_PROSE}, {NAMED_FURNITURE}")):  # children before their parents
        node.decompose(recursive=False)
    titles = (" ".join(node.text().split()) for selector in ("head title", "h1") for node in tree.css(selector))
    title = next(filter(None, titles), "")
    content = next((main for main in tree.css("main, [role=main]") if main.text(strip=True)), tree.body)
    if content is None:
        return Page("", title, targets, base, robots)
    for node in content.css(BLOCKS):
        node.insert_before(BREAK)
        node.insert_after(BREAK)
    for node in reversed(content.css("pre")):
        text = node.text()  # Old mail and books are in <pre> too, so only what looks like code goes.
        node.replace_with(BREAK if 30 * len(CODE_MARK.findall(text)) > len(text) else unwrap(text).replace("\n", BREAK))
    lines = (" ".join(block.split()) for block in content.text().split(BREAK))
    text = "\n".join(filter(None, lines))
    return Page(unwrap_if_wrapped(text) if content.css_first("br") else text, title, targets, base, robots)
