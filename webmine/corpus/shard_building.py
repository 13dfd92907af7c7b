"""A worker's task: from a batch of documents to a shard's file."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from webmine.corpus.arrays import write_arrays
from webmine.corpus.batches import read_batch
from webmine.corpus.bigrams import make_filter
from webmine.corpus.matching import make_signposts
from webmine.corpus.packing import pack
from webmine.corpus.sorting import sort_suffixes
from webmine.corpus.spelling import line_offsets, pick_lines
from webmine.errors import WebmineError
from webmine.text.forms import fold_forms, number_forms
from webmine.text.jit import Kernel
from webmine.text.lexicon import Lexicon


class Built(NamedTuple):
    checksum: int
    sentences: int
    token_bits: int
    words: bytes  # a line for each of the shard's words, in its own order
    word_counts: np.ndarray


def build_shard(batch: Path, target: Path) -> Built:
    if not batch.exists():
        raise WebmineError(f"A worker cannot see {batch.parent}: all workers must share that folder, by the same path.")
    forms = Lexicon()
    tokens, text_ends, labels = _tokenise(batch, forms)
    words, word_of_form, flags = fold_forms(forms)

    # Forms are renumbered so that each word's are consecutive: the one array then serves matching and quoting.
    order = np.argsort(word_of_form, kind="stable")
    new_number = np.empty(len(order), np.int32)
    new_number[order] = np.arange(len(order))
    form_text = pick_lines(order, forms.text, forms.offsets.astype(np.int32))
    counts = np.zeros(words.size, np.int64)
    sentence_starts = np.zeros(len(tokens) + 1 - np.count_nonzero(tokens), np.int32)
    bits = (forms.size - 1).bit_length()
    packed = pack(tokens, new_number, bits)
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
    return Built(write_arrays(target, arrays), len(sentence_starts) - 1, bits, words.trimmed().text.tobytes(), counts)


def _tokenise(batch: Path, forms: Lexicon) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    tokens = np.empty(2 * batch.stat().st_size, np.int32)  # pages that are never written cost nothing
    text_ends, labels, size = [], [], 0
    for chunk in read_batch(batch):
        numbers, ends = number_forms(chunk.texts, forms)
        tokens[size : size + len(numbers)] = numbers
        text_ends.append(ends + size)
        labels.append(chunk.labels)
        size += len(numbers)
    return tokens[:size], np.concatenate(text_ends), np.frombuffer(b"".join(labels), np.uint8)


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
