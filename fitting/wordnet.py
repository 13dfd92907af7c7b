"""What WordNet 3.0 (Princeton University) says of a pair of terms, as targets for the model."""

import zlib
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from webmine.language import Language
from webmine.records import RELATIONS

FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
EQUIVALENT, VARIANT, BROADER, NARROWER, SIBLING, OPPOSITE, UNCONFIRMED = range(len(RELATIONS))
SIMILARITY = len(RELATIONS)
CLOSE_LINKS, FAR_LINKS = 4, 8  # A category further up than CLOSE_LINKS is true but says little.


def held_out(term: str) -> bool:
    """The half of all terms that is kept for judging. No pair with one is fitted on."""
    return zlib.crc32(term.lower()[:4].encode()) & 1 == 1


def reserved(term: str) -> bool:
    """A fifth of the other terms, for choosing between designs."""
    return zlib.adler32(term.lower()[:4].encode()) % 5 == 0


@dataclass
class Entry:
    """A term's senses, and the senses around them."""

    bases: frozenset[str]
    senses: frozenset[str]
    near: frozenset[str]  # those and the ones listed as similar
    above: dict[str, int]  # every category, with the links up to it
    parents: frozenset[str]
    opposed: frozenset[str]
    related: frozenset[str]  # see-also, attribute and entailment
    links: tuple[bool, bool] | None  # for a phrase read through its one content word: function words before, and after


class WordNet:
    def __init__(self, folder: Path, language: Language) -> None:
        self.language = language
        self.words: dict[str, list[str]] = {}
        self.senses: dict[tuple[str, bool], set[str]] = defaultdict(set)  # by spelling, and whether it is a name
        self.pointers: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for part, name in FILES.items():
            for line in (folder / f"data.{name}").read_text().splitlines():
                if line[0].isdigit():
                    self._read_synset(part, iter(line.split()))
        self.bases: dict[str, set[tuple[str, str]]] = defaultdict(set)
        forms = {"n": ["plural"], "v": ["plural", "past", "participle", "gerund"], "a": ["comparative", "superlative"]}
        for (word, named), senses in self.senses.items():
            for part in {sense[0] for sense in senses if not named and word.isalpha()}:
                for form in forms.get(part, ()):
                    self.bases[language.inflection.inflect(word, form)].add((word, part))
        self.entry = cache(self._entry)

    def _read_synset(self, part, fields) -> None:
        synset, _, _ = part + next(fields), next(fields), next(fields)
        self.words[synset] = []
        for _ in range(int(next(fields), 16)):
            word, _ = next(fields).partition("(")[0].replace("_", " "), next(fields)
            self.words[synset].append(word.lower())
            self.senses[word.lower(), word != word.lower()].add(synset)
        for _ in range(int(next(fields))):
            symbol, offset, target, _ = (next(fields) for _ in range(4))
            self.pointers[symbol[0]][synset].add(target.replace("s", "a") + offset)

    def step(self, senses, symbols: str) -> frozenset[str]:
        return frozenset(to for symbol in symbols for sense in senses for to in self.pointers[symbol].get(sense, ()))

    def _entry(self, key: str, named: bool) -> Entry | None:
        """A phrase that WordNet lacks is read through its one content word: "rely on", "in an effort to"."""
        found, links = self._senses_of(key, named), None
        words = key.split()
        content = [word for word in words if not self.language.is_function_word(word)]
        if not found and not named and len(content) == 1 < len(words):
            links = words[0] != content[0], words[-1] != content[0]
            found = [(base, sense) for base, sense in self._senses_of(content[0], False) if links[0] or sense[0] != "n"]
        if not found:
            return None
        senses, above = frozenset(sense for _, sense in found), {}
        level = senses
        for distance in range(1, FAR_LINKS + 1):
            level = self.step(level, "@")
            above = dict.fromkeys(level, distance) | above
        near = senses | self.step(senses, "&$")
        opposed = self.step(near, "!") | self.step(self.step(senses, "!"), "&$")
        for sense in senses:  # "Quick" is opposed to "slow", so "quickness" is to "slowness".
            derived = self.step(self.step(self.step([sense], "+\\"), "!"), "+\\")
            opposed |= {other for other in derived if other[0] == sense[0]}
        bases = frozenset(base for base, _ in found)
        return Entry(bases, senses, near, above, self.step(senses, "@&$"), opposed, self.step(near, "^*>"), links)

    def _senses_of(self, key: str, named: bool) -> list[tuple[str, str]]:
        found = [(key, sense) for sense in self.senses.get((key, named), ())]
        for base, part in () if named else self.bases.get(key, ()):
            found += [(base, sense) for sense in self.senses[base, False] if sense[0] == part]
        return found

    def relatives(self, entry: Entry) -> set[str]:
        """Terms that stand in some relation to this one."""
        senses = entry.near | entry.opposed | entry.above.keys()
        return {word for sense in senses for word in self.words[sense]}


def targets(a: Entry, b: Entry, respelled: bool) -> np.ndarray:
    """A probability for each relation, then a similarity that falls with the distance between the closest senses."""
    row = np.zeros(SIMILARITY + 1, np.float32)
    up = min((a.above[sense] for sense in b.senses if sense in a.above), default=0)
    down = min((b.above[sense] for sense in a.senses if sense in b.above), default=0)
    links = min(up or FAR_LINKS, down or FAR_LINKS)
    if a.senses & b.senses:
        row[VARIANT if respelled else EQUIVALENT], row[SIMILARITY] = 1, 1
    elif a.opposed & b.senses or b.opposed & a.senses:
        row[OPPOSITE] = 1
    elif a.near & b.senses:
        row[EQUIVALENT], row[SIMILARITY] = 1, 0.9
    elif (up or down) and links <= CLOSE_LINKS:
        row[BROADER], row[NARROWER], row[SIMILARITY] = (
            0 < up <= CLOSE_LINKS,
            0 < down <= CLOSE_LINKS,
            0.95 - 0.15 * links,
        )
    elif a.parents & b.parents:
        row[SIBLING], row[SIMILARITY] = 1, 0.6 if any(sense[0] == "a" for sense in a.parents & b.parents) else 0.4
    elif up or down:
        row[BROADER if up else NARROWER], row[UNCONFIRMED], row[SIMILARITY] = 1, 1, 0.3
    else:
        distance = min((a.above[sense] + b.above[sense] for sense in a.above.keys() & b.above.keys()), default=99)
        row[UNCONFIRMED], row[SIMILARITY] = 1, 0.6 if a.related & b.near else max(0, 0.42 - 0.06 * distance)
    row[:SIMILARITY] /= row[:SIMILARITY].sum()
    return row
