"""PPDB and Moses: tokenised phrases between ||| marks, each pair in both directions."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import TextIO

from webmine.exports.selection import Chosen
from webmine.language import Form
from webmine.records import converse
from webmine.session.languages import session_language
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
CATEGORIES: dict[str, tuple[Form, ...]] = {
    "JJ": ("comparative", "superlative"),
    "VB": ("past", "gerund"),
    "NN": ("plural",),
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

    count, category = 0, _categories(chosen)
    for phrase, alternative, relation, score, status, _ in chosen.pairs():
        if usable(phrase) & usable(alternative):
            ours, theirs = _tokenised(phrase), _tokenised(alternative)
            kinds = category(phrase), category(alternative)
            kind = "NP" if "NP" in kinds else kinds[0] or kinds[1] or "X"
            features = f"PPDB2.0Score={score:.4f} Verified={status == 'verified':d}"
            for source, target, seen in ((ours, theirs, relation), (theirs, ours, converse(relation))):
                fields = (f"[{kind}]", source, target, features, _alignment(source, target), PPDB_LABELS[seen])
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


def _categories(chosen: Chosen) -> Callable[[str], str]:
    """A guess at a phrase's category, from the forms that its word takes in the text. Readers look pairs up by it."""
    language = session_language(chosen.session)
    lemmas = dict(chosen.session.db.execute("SELECT key, lemma FROM phrases WHERE NOT instr(key, ' ')"))

    def takes(word: str, *forms: Form) -> bool:
        inflected = (language.inflection.inflect(word, form) for form in forms)
        return all(form != word and form in lemmas for form in inflected)

    @cache
    def category(key: str) -> str:
        if language.word_classes.keys() & key.split():
            return ""
        if " " in key:
            return "NP"
        return next((name for name, forms in CATEGORIES.items() if takes(lemmas.get(key, key), *forms)), "")

    return category


@lru_cache(1 << 18)
def _tokenised(key: str) -> str:
    """A key is its tokens already, but for the spaces round punctuation."""
    return " ".join(word if word.isascii() and word.isalnum() else " ".join(tokenize(word)) for word in key.split())


def _alignment(source: str, target: str) -> str:
    """A token goes with its like on the other side, and every other token with all the others there."""
    if " " not in source + target:
        return "0-0"
    ours, theirs = source.split(), target.split()
    return " ".join(
        f"{i}-{j}"
        for i, one in enumerate(ours)
        for j, other in enumerate(theirs)
        if one == other or (one not in theirs and other not in ours)
    )
