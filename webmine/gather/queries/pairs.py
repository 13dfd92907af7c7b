"""Asking a source about given pairs, as frugally as a crawl does."""

import asyncio
from collections.abc import Sequence
from itertools import chain

from webmine.gather.queries.asking import Asker
from webmine.gather.queries.findings import Findings, findings_of
from webmine.gather.queries.planning import Doubt, Inquiry
from webmine.language import Language
from webmine.progress import Progress, silent

PAIR_EFFORT = 24  # queries
PHRASE_SNIPPETS, TEMPLATE_SNIPPETS = 300, 30
PAIRS_AT_ONCE = 64


async def ask_about_pairs(
    asker: Asker, language: Language, doubts: Sequence[Doubt], progress: Progress = silent
) -> tuple[Findings, list[bool]]:
    """What the source has on these pairs, and for each whether a query failed or went unasked.

    Under a budget the earlier pairs come first. With an asker that has no source, this reads the same answers again.
    """
    inquiries: list[Inquiry] = []
    while len(inquiries) < len(doubts):
        size = int(max(1, min(PAIRS_AT_ONCE, asker.room / PAIR_EFFORT, asker.requests_left / PAIR_EFFORT / 4)))
        group = doubts[len(inquiries) : len(inquiries) + size]
        inquiries += await asyncio.gather(*(_inquire(asker, language, doubt) for doubt in group))
        progress("Asking about pairs", len(inquiries), len(doubts))
    findings = findings_of(chain.from_iterable(inquiry.answers.items() for inquiry in inquiries))
    return findings, [inquiry.cut_short or inquiry.failed for inquiry in inquiries]


async def _inquire(asker: Asker, language: Language, doubt: Doubt) -> Inquiry:
    inquiry = Inquiry(asker, language, PAIR_EFFORT, PHRASE_SNIPPETS)
    forms = [*inquiry.forms(doubt.phrase), *inquiry.forms(doubt.alternative)]
    await inquiry.ask(forms, PHRASE_SNIPPETS, len(forms), bare=True)
    await inquiry.ask_filled([doubt], TEMPLATE_SNIPPETS, inquiry.left)
    return inquiry
