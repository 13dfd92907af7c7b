"""Loading language files, and filling their templates to make queries."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

from webmine.bundled import bundled
from webmine.errors import WebmineError
from webmine.language.inflection import Form, Inflection
from webmine.language.templates import ARTICLE, Slot, Template, Wording, parse_template
from webmine.text import join_tokens, tokenize

WORD_CLASSES = (
    "definite",
    "indefinite",
    "determiner",
    "possessive",
    "preposition",
    "infinitive",
    "conjunction",
    "subordinator",
    "auxiliary",
    "modal",
    "subject",
    "object",
    "degree",
    "adverb",
    "numeral",
)
PHRASE_LISTS = (
    "shapes",
    "sortals",
    "exclusions",
    "genitive",
    "negations",
    "copulas",
    "denials",
    "relatives",
    "adverbial",
    "manner",
)
MAX_TEMPLATES = 2_000
MAX_FILE_BYTES = 10_000_000


class Language:
    """`definition` is the content of a language file; a session stores it, so that it needs no file later."""

    def __init__(self, definition: Mapping[str, Any]) -> None:
        self.definition = definition
        parsed = map(parse_template, definition.get("templates", ()))
        self.templates = list({template.pattern: template for template in parsed}.values())
        if len(self.templates) > MAX_TEMPLATES:
            raise WebmineError(f"there are more than {MAX_TEMPLATES:,} templates")
        self.word_classes = {
            token: name
            for name, words in _lists(definition, "words", WORD_CLASSES).items()
            for word in words
            for token in [word if word.startswith("'") else "".join(tokenize(word))]
        }
        lists = _lists(definition, "phrases", PHRASE_LISTS)
        self.shapes, self.sortals, self.exclusions, self.genitives, self.negations = map(
            lists.__getitem__, PHRASE_LISTS[:5]
        )
        self.copulas, self.denials, self.relatives = lists["copulas"], lists["denials"], lists["relatives"]
        self.adverbial, self.manner = tuple(lists["adverbial"]), lists["manner"]
        if bad := [shape for shape in self.shapes if not re.fullmatch("[WPDASC']{2,5}", shape)]:
            raise WebmineError(f"the shape {bad[0]} must be two to five of the letters W, P, D, A, S, C and '")
        try:
            self.inflection = Inflection(definition.get("inflection", {}))
        except (re.error, ValueError, TypeError, AttributeError) as error:
            raise WebmineError(f"a rule under [inflection] is malformed: {error}") from error

    @cached_property
    def words(self) -> set[str]:
        """Every token of the function words and the templates."""
        parts = {part for t in self.templates for wording in t.wordings for part in wording if isinstance(part, str)}
        return {*self.word_classes, *(token for part in parts for token in tokenize(part))}

    @cached_property
    def slot_edges(self) -> set[str]:
        """The words that stand just outside a template's slots, as "called" does in "called X or Y"."""
        edges: set[str] = set()
        for wording in (wording for template in self.templates for wording in template.wordings):
            slots = [at for at, part in enumerate(wording) if isinstance(part, Slot)]
            for part in (*wording[: slots[0]][-1:], *wording[slots[-1] + 1 :][:1]):
                edges.update(tokenize(str(part)) if part != ARTICLE else ())
        return edges

    def is_function_word(self, token: str) -> bool:
        return token in self.word_classes

    def inflect(self, phrase: str, form: Form, *, verb: bool = False) -> str:
        """A phrase with its head inflected: a verb's first word, or a noun's last before any preposition."""
        tokens = tokenize(phrase)
        links = [i for i, token in enumerate(tokens) if i and self.word_classes.get(token) == "preposition"]
        head = 0 if verb else (links[0] if links else len(tokens)) - 1
        head -= head > 0 and tokens[head] == "-"
        if tokens[head].isalpha() and not self.is_function_word(tokens[head]):
            tokens[head] = self.inflection.inflect(tokens[head], form)
        return join_tokens(tokens)

    def filled(self, template: Template, x: str, y: str, z: str | None = None) -> list[str]:
        """The queries for a template with its slots filled, the plainest first. A list without `z` ends before it."""
        fillers = {"X": x, "Y": y} | ({"Z": z} if z else {})
        return list(dict.fromkeys(query for wording in template.wordings for query in self._fill(wording, fillers)))

    def _fill(self, wording: Wording, fillers: Mapping[str, str]) -> Iterator[str]:
        end = next((i for i, p in enumerate(wording) if isinstance(p, Slot) and p.name not in fillers), len(wording))
        choices = [self._numbers(fillers[p.name], p) if isinstance(p, Slot) else [p] for p in wording[:end]]
        for parts in product(*choices):
            articles = [self._articles(parts[i + 1 :]) if part == ARTICLE else [part] for i, part in enumerate(parts)]
            for words in product(*articles):
                yield join_tokens(tokenize(" ".join(words)))

    def _numbers(self, phrase: str, slot: Slot) -> list[str]:
        plural = self.inflect(phrase, "plural")
        return {"": [phrase], "s": [plural], "(s)": [plural, phrase]}[slot.number]

    def _articles(self, following: Sequence[str]) -> list[str]:
        return [self.inflection.article(following[0])] if following else sorted(self.inflection.articles.values())


def _lists(definition: Mapping[str, Any], table: str, names: Sequence[str]) -> dict[str, list[str]]:
    given = definition.get(table, {})
    if not isinstance(given, Mapping) or not all(isinstance(words, str) for words in given.values()):
        raise WebmineError(f"[{table}] must hold strings of words with spaces between them")
    if unknown := sorted(set(given) - set(names)):
        raise WebmineError(f"[{table}] has an unknown key `{unknown[0]}`; it takes: {', '.join(names)}")
    return {name: given.get(name, "").split() for name in names}


def _read(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise WebmineError(f"a template file may have at most {MAX_FILE_BYTES:,} bytes")
        definition = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        if unknown := sorted(set(definition) - {"templates", "words", "phrases", "inflection"}):
            raise WebmineError(f"unknown key `{unknown[0]}`; a template starts with [[templates]]")
        if not isinstance(definition.get("templates"), list) or not definition["templates"]:
            raise WebmineError("no templates; each starts with [[templates]]")
        Language(definition)
    except UnicodeDecodeError as error:
        raise WebmineError(f"{path}: a TOML file must be saved as UTF-8") from error
    except OSError as error:
        raise WebmineError(f"{path}: {error.strerror}") from error
    except (tomllib.TOMLDecodeError, RecursionError, WebmineError) as error:
        raise WebmineError(f"{path}: {error}") from error
    return definition


def read_language_files(files: Iterable[str | Path]) -> list[dict[str, Any]]:
    """The checked contents of users' files, fit to be stored as JSON."""
    return [_read(Path(file)) for file in files]


def language_from(definitions: Iterable[Mapping[str, Any]] = ()) -> Language:
    """English with the templates of `definitions` added. One with its own [words] is a language, and replaces it."""
    merged: dict[str, Any] = tomllib.loads(bundled("templates/en.toml").read_text(encoding="utf-8"))
    for definition in definitions:
        if "words" in definition:
            merged = dict(definition)
        else:
            merged = {**merged, **definition, "templates": [*merged["templates"], *definition["templates"]]}
    return Language(merged)


def load_language(template_files: Iterable[str | Path] = ()) -> Language:
    return language_from(read_language_files(template_files))
