"""What users can set on reading, and what they learn of it."""

from collections import Counter
from dataclasses import dataclass, field
from math import inf

from webmine.errors import WebmineError

FORMATS = ("text", "markdown", "html", "jsonl", "json", "csv", "tsv", "parquet", "wikiextractor", "warc", "pdf", "docx")


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None  # by default, a file's name tells, or else its first bytes
    encoding: str | None = None  # by default, what a web page declares, or else UTF-8
    text_column: str = "text"  # in JSON, "a.b" is the field b inside a
    title_column: str = "title"
    url_column: str = "url"
    follow: bool = False  # crawl the site of each URL
    max_pages: int = 1000  # addresses to fetch from each site
    page_delay: float = 0.5  # seconds between requests, unless robots.txt asks for more
    contact: str | None = None  # for the User-Agent; WEBMINE_CONTACT by default

    def __post_init__(self) -> None:
        if self.format not in (None, *FORMATS):
            raise WebmineError(f"{self.format!r} is not an input format. Use one of: {', '.join(FORMATS)}.")
        if self.max_pages < 1:
            raise WebmineError(f"--max-pages must be at least 1, not {self.max_pages}.")
        if not 0 <= self.page_delay < inf:
            raise WebmineError(f"--page-delay must be 0 or more seconds, not {self.page_delay}.")
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise WebmineError(f"{self.encoding!r} is not an encoding. Try utf-8, cp1252 or utf-16.") from None


@dataclass
class ReadReport:
    """What was read and what was left out, filled in as reading goes on."""

    files: int = 0
    documents: int = 0
    skipped: Counter[str] = field(default_factory=Counter)  # by reason
    examples: dict[str, str] = field(default_factory=dict)  # the first thing skipped for each reason

    def skip(self, reason: str, name: str, count: int = 1) -> None:
        self.skipped[reason] += count
        self.examples.setdefault(reason, name)

    def notes(self) -> list[str]:
        """A line for each reason to skip something."""
        return [
            f"Skipped {reason}: {count:,} ({'first: ' * (count > 1)}{self.examples[reason]})"
            for reason, count in self.skipped.most_common()
        ]
