"""The rows of the session's tables of word forms, and the inflections that are verdicts too."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, islice, zip_longest

import numpy as np

from webmine.evidence import Evidence
from webmine.session.file import Session
from webmine.structure.forms.variants import Variant
from webmine.structure.tables import Quote, Tables

EXAMPLES = 3  # of a rule
INFLECTION_SHARE = 0.1  # Inflections are verdicts up to this share of the other variants, so as not to swamp them.
LEAST_INFLECTIONS = 3


def form_tables(session: Session, evidence: Evidence, variants: Sequence[Variant], quote: Quote) -> Tables:
    by_rule: dict[tuple[str, str], list[Variant]] = defaultdict(list)
    for variant in variants:
        by_rule[variant.kind, variant.rule].append(variant)
    borne = {rule: found for rule, tested in by_rule.items() if (found := [v for v in tested if v.score])}
    borne = dict(sorted(borne.items(), key=lambda item: (item[0][0], -len(item[1]), item[0][1])))
    rules = [
        (rule, kind, len(found), len(by_rule[kind, rule]), "; ".join(f"{v.phrase}, {v.form}" for v in found[:EXAMPLES]))
        for (kind, rule), found in borne.items()
    ]
    forms = sorted(chain.from_iterable(borne.values()))
    words = evidence.vocabulary.translate([key.split()[0] for variant in forms for key in variant[:2]])
    terms = evidence.inventory.lookup.single[evidence.vocabulary.traits.lemma[words]]
    quotes = quote(np.array([variant[-2:] for variant in forms], np.int64).ravel(), terms)
    rows = {v: (*v[:4], round(v.score, 4), *quotes[2 * at : 2 * at + 2]) for at, v in enumerate(forms)}
    tables: Tables = {"word_rules": rules, "word_forms": [*rows.values()], "verdicts": [], "support": []}
    for variant in _chosen_inflections(session, borne):
        phrase, form, _, rule, score, *quoted = rows[variant]
        tables["verdicts"].append((phrase, form, "variant", score, "verified"))
        tables["support"] += [(phrase, form, at, "rule", rule, quote) for at, quote in enumerate(quoted) if quote]
    return tables


def _chosen_inflections(session: Session, borne: dict[tuple[str, str], list[Variant]]) -> list[Variant]:
    """The commonest of each rule in turn, among those that the results know in both forms."""
    inflections = [found for (kind, _), found in borne.items() if kind == "inflection"]
    others = sum(map(len, borne.values())) - sum(map(len, inflections))
    query = "SELECT count(*) = 2 FROM phrases WHERE key IN (?, ?)"
    known = ((v for v in found if session.db.execute(query, v[:2]).fetchone()[0]) for found in inflections)
    in_turn = filter(None, chain.from_iterable(zip_longest(*known)))
    return list(islice(in_turn, max(LEAST_INFLECTIONS, int(INFLECTION_SHARE * others))))
