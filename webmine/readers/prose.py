"""Plain text and Markdown."""

import re
from collections.abc import Iterator
from functools import cache
from textwrap import dedent
from typing import Any

from webmine.readers.html import parse_page
from webmine.readers.streams import Input
from webmine.readers.wrapping import ENDS_SENTENCE, unwrap
from webmine.records import Document

PART = 1_000_000  # characters after which a long text goes on as another document, so that any size streams
FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+)[ \t]*\n(?=[\w-]+\s*[:=])(.*?)\n\1[ \t]*$", re.DOTALL | re.MULTILINE)
# What MkDocs, MDX, Jekyll, Hugo and GitHub add to Markdown, which would pass for code or for prose.
ADMONITION = re.compile(r"^(?:!!!|\?\?\?\+?|===) [\w\"].*((?:\n(?:    .*|\t.*| *$))+)", re.MULTILINE)
SITE_CODE = re.compile(r"""^import .* from ['"].*|^:::.*|\{%[^\n%]*%\}|\{\{[<%][^\n{}]*\}\}""", re.MULTILINE)
FOOTNOTE = re.compile(r"^\[\^[\w-]+\]:|\[\^[\w-]+\]", re.MULTILINE)
TITLE_FIELD = re.compile(r"""^title\s*[:=]\s*["']?(.*?)["']?\s*$""", re.MULTILINE)


def read_text(file: Input) -> Iterator[Document]:
    lines: list[str] = []
    size = 0
    for line in file.lines():
        lines.append(line)
        size += len(line)
        if size > PART and (line.isspace() or (size > 2 * PART and ENDS_SENTENCE.search(line)) or size > 3 * PART):
            yield Document(unwrap("".join(lines)), file.title, file.url)
            lines, size = [], 0
    if lines:
        yield Document(unwrap("".join(lines)), file.title, file.url)


def read_markdown(file: Input) -> Iterator[Document]:
    source, title = file.text(), ""
    if front := FRONT_MATTER.match(source):
        source = source[front.end() :]
        title = field[1] if (field := TITLE_FIELD.search(front[2])) else ""
    source = ADMONITION.sub(lambda box: dedent(box[1]), SITE_CODE.sub("", source))
    page = parse_page(_markdown().render(FOOTNOTE.sub("", source)))
    yield Document(page.text, title or page.title or file.title, file.url)


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable(["table", "strikethrough"])
