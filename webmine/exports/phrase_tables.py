"""PPDB and Moses: tokenised phrases between ||| marks, each pair in both directions."""

from functools import cache, lru_cache
from typing import TextIO

from webmine.exports.selection import Chosen
from webmine.records import converse
from webmine.text import tokenize

PPDB_LABELS = {
    "equivalent": "Equivalence",
    "variant": "Equivalence",
    "broader": "ForwardEntailment",  # the phrase entails the alternative: espresso, coffee
    "narrower": "ReverseEntailment",
    "opposite": "Exclusion",
    "sibling": "OtherRelated",
    "unconfirmed": "Independent",
}
MOSES_ESCAPES = str.maketrans(
    {"&": "&amp;", "|": "&#124;", "<": "&lt;", ">": "&gt;", "'": "&apos;", '"': "&quot;", "[": "&#91;", "]": "&#93;"}
)
MOSES_ROWS = """
WITH directed AS (
    SELECT moses(phrase) AS source, moses(alternative) AS target, max(score, 0.0001) AS score FROM chosen
    UNION ALL SELECT moses(alternative), moses(phrase), max(score, 0.0001) FROM chosen
), totals AS MATERIALIZED (SELECT source AS phrase, sum(score) AS total FROM directed GROUP BY source)
SELECT source, target, score / t.total, score / s.total, score
FROM directed JOIN totals AS s ON s.phrase = source JOIN totals AS t ON t.phrase = target
ORDER BY source || ' ||| ' || target || ' |||'
"""


def write_ppdb(chosen: Chosen, out: TextIO) -> int:
    @cache
    def usable(key: str) -> bool:
        if "|" in key:
            chosen.drop("terms with a |, which PPDB cannot escape", key)
        return "|" not in key

    count = 0
    for phrase, alternative, relation, score, status in chosen.links():
        if usable(phrase.key) & usable(alternative.key):
            ours, theirs = _tokenised(phrase.key), _tokenised(alternative.key)
            features = f"PPDB2.0Score={score:.4f} Verified={status == 'verified':d}"
            for source, target, seen in ((ours, theirs, relation), (theirs, ours, converse(relation))):
                fields = ("[X]", source, target, features, _alignment(source, target), PPDB_LABELS[seen])
                out.write(" ||| ".join(fields) + "\n")
                count += 1
    return count


def write_moses(chosen: Chosen, out: TextIO) -> int:
    """The phrase probabilities are a score's share among a phrase's alternatives; the lexical weights, the score."""
    chosen.session.db.conn.create_function("moses", 1, lambda key: _tokenised(key).translate(MOSES_ESCAPES))
    count = 0
    for source, target, inverse, direct, score in chosen.session.db.execute(MOSES_ROWS):
        scores = f"{inverse:.6g} {score:.6g} {direct:.6g} {score:.6g}"
        out.write(f"{source} ||| {target} ||| {scores} ||| {_alignment(source, target)}\n")
        count += 1
    return count


@lru_cache(1 << 18)
def _tokenised(key: str) -> str:
    """A key is its tokens already, but for the spaces round punctuation."""
    return " ".join(word if word.isascii() and word.isalnum() else " ".join(tokenize(word)) for word in key.split())


def _alignment(source: str, target: str) -> str:
    """A token goes with its like on the other side, and every other token with all the others there."""
    ours, theirs = source.split(), target.split()
    return " ".join(
        f"{i}-{j}"
        for i, one in enumerate(ours)
        for j, other in enumerate(theirs)
        if one == other or (one not in theirs and other not in ours)
    )
