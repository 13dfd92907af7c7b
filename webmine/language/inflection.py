"""Inflection by the rules of a language file: from a base to its forms, and back within a given vocabulary."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any, Literal, get_args

Form = Literal["plural", "past", "participle", "gerund", "comparative", "superlative"]
FORMS: tuple[Form, ...] = get_args(Form)

Rules = list[tuple[re.Pattern[str], str]]
CACHED_WORDS = 100_000
LONGEST_ENDING = 4  # letters that a form may add to the stem it shares with its base


def _compile(rules: Mapping[str, Any]) -> dict[str, Rules]:
    return {form: [(re.compile(old), new) for old, new in rules.get(form, ())] for form in FORMS}


class Inflection:
    """The plural doubles as the third person of a verb. A participle with no rule of its own is the past."""

    def __init__(self, rules: Mapping[str, Any]) -> None:
        self.articles: dict[str, str] = rules.get("articles", {})
        self._vowel_sound = re.compile(rules.get("vowel_sound", "[aeiou]"))
        self._usual = _compile(rules)
        self._alternatives = _compile(rules.get("alternatives", {}))
        self._invariant = frozenset(rules.get("invariant", "").split())
        self._uninflected = self._invariant | frozenset(rules.get("uninflected", "").split())
        self._irregular: dict[str, dict[str, str]] = {
            form: dict(pair.split(":") for pair in rules.get("irregular", {}).get(form, "").split()) for form in FORMS
        }
        self._plural_look = re.compile(rules.get("plural_look", "$^"))

    def article(self, phrase: str) -> str:
        return self.articles.get("vowel" if self._vowel_sound.match(phrase) else "consonant", "")

    def inflect(self, word: str, form: Form) -> str:
        """The usual `form` of a word that is in its base form."""
        if word in self._irregular[form]:
            return self._irregular[form][word]
        if form == "participle" and not self._usual[form]:
            return self.inflect(word, "past")
        if form == "plural" and word in self._invariant:
            return word
        return next((old.sub(new, word, count=1) for old, new in self._usual[form] if old.search(word)), word)

    def is_irregular_past(self, word: str) -> bool:
        return word in self._irregular["past"].values()

    def looks_plural(self, word: str) -> bool:
        """For texts too small to hold the word's singular."""
        return word in self._invariant or bool(self._plural_look.search(word) and word not in self._uninflected)

    @lru_cache(CACHED_WORDS)  # noqa: B019 (A crawl meets the same words wave after wave.)
    def forms(self, word: str) -> list[tuple[Form, str]]:
        """Every form that a base may take, the usual one of each kind first."""
        seen, forms = {word}, []
        for form in FORMS:
            others = (old.sub(new, word, count=1) for old, new in self._alternatives[form] if old.search(word))
            for inflected in (self.inflect(word, form), *others):
                if inflected not in seen and inflected not in self._uninflected:
                    seen.add(inflected)
                    forms.append((form, inflected))
        return forms

    def analyses(self, words: Collection[str]) -> dict[str, list[tuple[Form, str]]]:
        """For each of `words` that is a form of others among them, each such form and base."""
        known = set(words)
        stems: dict[str, int] = defaultdict(int)
        for word in known:
            for cut in range(max(2, len(word) - LONGEST_ENDING - 1), len(word) + 1):
                stems[word[:cut]] += 1
        irregular = {base for table in self._irregular.values() for base in table}
        found: dict[str, list[tuple[Form, str]]] = defaultdict(list)
        for base in words:
            # Rules are slow, and most words share their stem with no other.
            if base in irregular or (len(base) > 2 and stems[base[: max(2, len(base) - 2)]] > 1):
                for form, inflected in self.forms(base):
                    if inflected in known:
                        found[inflected].append((form, base))
        return found
