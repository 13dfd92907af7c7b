"""A worker's task: from a batch of documents to shard files."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from webmine.corpus.arrays import write_arrays
from webmine.corpus.batches import Chunk, read_batch
from webmine.corpus.bigrams import make_filter
from webmine.corpus.matching import make_signposts
from webmine.corpus.packing import pack
from webmine.corpus.sorting import sort_suffixes
from webmine.corpus.spelling import line_offsets, pick_lines
from webmine.errors import WebmineError
from webmine.text.forms import fold_forms, number_forms
from webmine.text.jit import Kernel
from webmine.text.lexicon import Lexicon

# A batch of prose makes one shard. Denser text makes several, so that a worker's memory stays the same.
MAX_TOKENS, MAX_FORMS = 24_000_000, 800_000


class Built(NamedTuple):
    name: str
    checksum: int
    sentences: int
    token_bits: int
    words: bytes  # a line for each of the shard's words, in its own order
    word_counts: np.ndarray


def build_shards(batch: Path) -> list[Built]:
    """Write the batch's shards beside it."""
    if not batch.exists():
        raise WebmineError(f"A worker cannot see {batch.parent}: all workers must share that folder, by the same path.")
    chunks = read_batch(batch)
    built = [
        _build(chain([first], chunks), batch.with_name(f"{batch.stem}-{number}.shard"))
        for number, first in enumerate(chunks)
    ]
    return [shard for shard in built if shard]


def _build(chunks: Iterable[Chunk], target: Path) -> Built | None:
    forms = Lexicon()
    tokens, text_ends, labels = _tokenise(chunks, forms)
    if not len(tokens):
        return None
    words, word_of_form, flags = fold_forms(forms)

    # Forms are renumbered so that each word's are consecutive: the one array then serves matching and quoting.
    order = np.argsort(word_of_form, kind="stable")
    new_number = np.empty(len(order), np.int32)
    new_number[order] = np.arange(len(order))
    form_text = pick_lines(order, forms.text, forms.offsets.astype(np.int32))
    bits = (forms.size - 1).bit_length()
    packed = pack(tokens, new_number, bits)

    counts = np.zeros(words.size, np.int64)
    sentences = len(tokens) - int(np.count_nonzero(tokens))
    sentence_starts = np.zeros(sentences + 1, np.int32)
    _to_words(len(tokens), tokens, word_of_form, counts, sentence_starts)
    first_rank = _starts(counts)
    suffixes = sort_suffixes(tokens, first_rank)
    arrays = {
        "tokens": packed,
        "suffixes": suffixes,
        "first_form": _starts(np.bincount(word_of_form)),
        "first_rank": first_rank,
        "signposts": make_signposts(tokens, suffixes, words.size),
        "bigrams": make_filter(tokens),
        "form_text": form_text,
        "form_offsets": line_offsets(form_text),
        "form_flags": flags[order],
        "sentence_starts": sentence_starts,
        "text_ends": text_ends,
        "label_text": labels,
        "label_offsets": line_offsets(labels),
    }
    return Built(target.stem, write_arrays(target, arrays), sentences, bits, words.trimmed().text.tobytes(), counts)


def _tokenise(chunks: Iterable[Chunk], forms: Lexicon) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Take chunks until the shard is full."""
    tokens = np.empty(MAX_TOKENS, np.int32)  # pages that are never written cost nothing
    text_ends, labels, size = [], [], 0
    for chunk in chunks:
        numbers, ends = number_forms(chunk.texts, forms)
        if size + len(numbers) > len(tokens):
            tokens.resize(size + len(numbers), refcheck=False)
        tokens[size : size + len(numbers)] = numbers
        text_ends.append(ends + size)
        labels.append(chunk.labels)
        size += len(numbers)
        if size > MAX_TOKENS or forms.size > MAX_FORMS:
            break
    return tokens[:size], np.concatenate(text_ends), np.frombuffer(bytearray().join(labels), np.uint8)


def _starts(sizes: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32)


@Kernel
def _to_words(tokens: np.ndarray, word_of_form: np.ndarray, counts: np.ndarray, sentence_starts: np.ndarray) -> None:
    """Turn forms into words in place, counting words and noting sentences on the way."""
    sentences = 0
    for at in range(len(tokens)):
        word = tokens[at] = word_of_form[tokens[at]]
        if word:
            counts[word] += 1
        else:
            sentences += 1
            sentence_starts[sentences] = at + 1
