"""Telling a line break that ends something from one that only fits the text to a width."""

import re
from collections.abc import Callable
from functools import cache
from itertools import pairwise

MAX_WIDTH = 200  # nobody wraps wider
PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
GAP_IN_SENTENCE = re.compile(
    r"\n(?<=[^\n]{40}[a-z,]\n)\s{0,9}\n[ \f]{0,9}(?=[a-z]+ )"
)  # double spacing, or a page's end
QUOTE_MARKS = re.compile(r"^>(?: ?>)*(?: |$)", re.MULTILINE)  # as in mail
ENDS_SENTENCE = re.compile(r"[.!?…。！？][\"'”’»)\]]*$")
STOP = re.compile(r"[.!?…。！？][\"'”’»)\]]*(?:\s|$)")
LIST_ITEM = re.compile(r"(?:[-*+•‣◦▪]|\(?(?:\d{1,2}|[a-z])\)|\d{1,2}\.)\s")
RULE = re.compile(r"([-=~*_#^])\1{2,}")
BROKEN_WORD = re.compile(r"(\w+)-$")
MID_SENTENCE = re.compile(r"\n(?<![.!?\n]\n) *[a-z]")


def unwrap(text: str) -> str:
    """Plain text with its wrapped lines joined. Headings, list items and one-line sentences keep their own lines."""
    if text.startswith(">") or "\n>" in text:
        text = QUOTE_MARKS.sub("", text)
    text = GAP_IN_SENTENCE.sub("\n", text)
    words = cache(lambda: set(re.findall(r"\w+", text.lower())))
    blocks = ([line.strip() for line in block.split("\n")] for block in PARAGRAPH_BREAK.split(text.strip()))
    return "\n".join(_joined(lines, words) for lines in blocks)


def unwrap_if_wrapped(text: str) -> str:
    """For the text of a record, which mostly has a paragraph a line and then costs next to nothing here."""
    if text.find("\n", 0, MAX_WIDTH) < 0:
        return text
    sample = text[:5000]
    breaks = sample.count("\n")
    wrapped = len(sample) < 100 * (breaks + 1) and 4 * len(MID_SENTENCE.findall(sample)) > breaks
    return unwrap(text) if wrapped else text


def _joined(lines: list[str], words: Callable[[], set[str]]) -> str:
    if len(lines) == 1:
        return lines[0]
    width = sorted(map(len, lines))[len(lines) * 9 // 10]  # One long address does not set the width.
    # A line is full if the next word would not have fitted, or nearly so, as in proportional type.
    full = [len(line) + 1 + len(after.partition(" ")[0]) > 0.85 * width for line, after in pairwise(lines)]
    unfinished = [not ENDS_SENTENCE.search(line[-6:]) for line in lines[:-1]]
    punctuated = 10 * sum(len(STOP.findall(line)) for line in lines) >= len(lines)
    filled = width >= 40 and sum(full) >= 0.9 * len(full)
    wrapped = width <= MAX_WIDTH and any(unfinished) and (filled or (punctuated and 2 * sum(unfinished) >= len(full)))

    parts = [lines[0]]
    for (line, after), is_full, is_unfinished in zip(pairwise(lines), full, unfinished, strict=True):
        runs_on = punctuated and is_unfinished and (after[:1].islower() or line.endswith(","))
        apart = LIST_ITEM.match(after) or RULE.fullmatch(line) or RULE.fullmatch(after)
        if apart or not (runs_on or (wrapped and is_full)):
            parts.append("\n")
        elif line.endswith("-") and (broken := BROKEN_WORD.search(line[-50:])):
            # The hyphen goes only if the text has the word without it.
            if (broken[1] + re.split(r"\W", after, maxsplit=1)[0]).lower() in words():
                parts[-1] = line[:-1]
        elif not line.endswith("\N{SOFT HYPHEN}"):
            parts.append(" ")
        parts.append(after)
    return "".join(parts)
