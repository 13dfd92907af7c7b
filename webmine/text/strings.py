"""Tokens, sentences and phrases of one text at a time."""

from functools import lru_cache

from webmine.errors import WebmineError
from webmine.text.characters import fold
from webmine.text.scanner import encode, scan
from webmine.text.spacing import join_tokens

MAX_PHRASE_CHARACTERS = 2_000
SHORT = 60  # characters of a text whose tokens are remembered: templates' words and phrases come up again and again


def tokenize(text: str) -> list[str]:
    """The folded tokens of a text."""
    return list((_remembered_tokens if len(text) <= SHORT else _tokens)(text))


def token_spans(text: str) -> list[tuple[str, int, int]]:
    """Each folded token, with its start and end in the text."""
    return [span for sentence in _sentence_spans(text, split=False) for span in sentence]


def sentences(text: str) -> list[str]:
    """The sentences of a text, as they are written."""
    return [text[spans[0][1] : spans[-1][2]] for spans in _sentence_spans(text, split=True)]


def phrase_tokens(text: str) -> list[str]:
    """The tokens of a phrase that can be asked for."""
    if len(text) > MAX_PHRASE_CHARACTERS:
        raise WebmineError(f"The phrase {text[:40]!r}... is longer than {MAX_PHRASE_CHARACTERS:,} characters.")
    if not (tokens := tokenize(text)):
        raise WebmineError(f"The phrase {text!r} has no tokens: give at least one word.")
    return tokens


def phrase_key(text: str) -> str:
    """The one spelling shared by all phrases that match alike."""
    return join_tokens(phrase_tokens(text))


def find_phrase(text: str, phrase: str, punctuation: bool = True) -> tuple[int, int] | None:
    """The span of a phrase's first match within one sentence. Without `punctuation`, only words are compared."""

    def matters(token: str) -> bool:
        return punctuation or any(map(str.isalnum, token))

    wanted = list(filter(matters, tokenize(phrase)))
    for sentence in _sentence_spans(text, split=True) if wanted else ():
        spans = [span for span in sentence if matters(span[0])]
        tokens = [token for token, _, _ in spans]
        for at, token in enumerate(tokens):
            if token == wanted[0] and tokens[at : at + len(wanted)] == wanted:
                return spans[at][1], spans[at + len(wanted) - 1][2]
    return None


def _tokens(text: str) -> list[str]:
    return [token for token, _, _ in token_spans(text)]


_remembered_tokens = lru_cache(10_000)(_tokens)


def _sentence_spans(text: str, split: bool) -> list[list[tuple[str, int, int]]]:
    data = encode([text])
    spans = scan(data, split=split)
    narrow = data.isascii()
    found: list[list[tuple[str, int, int]]] = [[]]
    extra = seen = 0  # how many more bytes than characters the first `seen` bytes have
    for start, end in zip(spans.starts.tolist(), spans.ends.tolist(), strict=True):
        if start == end:
            found.append([])
            continue
        token = data[start:end].decode()
        if not narrow:
            start -= extra + start - seen - len(data[seen:start].decode())
            extra, seen = end - start - len(token), end
        found[-1].append((fold(token), start, start + len(token)))
    return found[:-1]
