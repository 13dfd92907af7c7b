"""Writing verdicts into the session's tables, with their phrases, contexts, hits and quotes."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np

from webmine.evidence import Evidence, Text
from webmine.evidence.loops import distinct
from webmine.records import RELATIONS
from webmine.session.casing import spellings
from webmine.session.excerpts import shorten
from webmine.session.file import Session
from webmine.verdicts import STATUSES, Verdicts
from webmine.verdicts.support import Quoted, context_support, frame_words, ranks, template_support

QuoteIds = Callable[[np.ndarray], np.ndarray]  # distinct sentence numbers -> ids in `quotes`, or -1

PAIR_TABLES = ("verdicts", "hits", "support")
CACHE_KB = 1 << 17  # enough for the indexes of a million verdicts, which do not fill in order
CONTEXTS = 5  # stored for a phrase: so many on its left, on its right, and around it


def quoting(session: Session, text: Text) -> QuoteIds:
    """Stores sentences of a text as they are asked for."""
    return lambda sentences: np.array(session.add_quotes(text.quotes(sentences)), np.int64)


def store_results(
    session: Session,
    evidence: Evidence,
    verdicts: Verdicts,
    quote_ids: QuoteIds,
    *,
    replace: bool = False,
    quoted: Sequence[Quoted] = (),
) -> None:
    """In one transaction, replace all results or only these pairs'. `quoted` adds support other than the usual.

    An update keeps the phrases and contexts that are there, and never lets a pending verdict displace another.
    """
    terms = distinct(verdicts.pairs.ravel())
    keys = np.empty(len(evidence), object)
    keys[terms] = [evidence.inventory.key(term) for term in terms.tolist()]
    terms = np.array(sorted(terms.tolist(), key=keys.__getitem__), np.int64)  # B-trees fill far faster in key order.
    place = np.zeros(len(evidence), np.int64)
    place[terms] = np.arange(len(terms))
    insert, (hits, template_quotes) = partial(_insert, session), template_support(evidence, verdicts)
    with session.db.atomic():
        if replace:
            session.db.execute(f"PRAGMA cache_size = -{CACHE_KB}")
            for table in (*PAIR_TABLES, "phrases", "contexts", "templates"):
                session.db.execute(f"DELETE FROM {table}")
        insert(
            "templates", [(t.pattern, t.relation, t.family, t.example, t.against) for t in evidence.language.templates]
        )
        new = terms if replace else terms[~_held(session, keys[terms])]
        insert("contexts", _context_rows(evidence, new, keys))
        verdict, *support, quotes = _support([template_quotes, *quoted, context_support(evidence, verdicts)], quote_ids)
        quotes = shorten(session, evidence, quotes, verdicts.pairs[verdict])
        spelled = spellings(session, evidence, new, verdicts.pairs[verdict], quotes)
        insert("phrases", sorted(_phrase_rows(evidence, new, keys, spelled)))
        written = np.ones(len(verdicts), bool) if replace else _make_way(session, keys[verdicts.pairs], verdicts)

        order = np.argsort(place[verdicts.pairs[:, 0]] << 32 | place[verdicts.pairs[:, 1]], kind="stable")
        position = np.where(written, np.argsort(order), -1)

        def pair_rows(verdict: np.ndarray, *columns: np.ndarray) -> Iterable[tuple]:
            rows = np.argsort(position[verdict], kind="stable")[np.count_nonzero(position[verdict] < 0) :]
            return zip(
                *keys[verdicts.pairs[verdict[rows]]].T, *(column[rows].tolist() for column in columns), strict=True
            )

        relations, statuses = (
            np.array(RELATIONS, object)[verdicts.relation],
            np.array(STATUSES, object)[verdicts.status],
        )
        insert(
            "verdicts", pair_rows(np.arange(len(verdicts)), relations, verdicts.score.astype(float).round(4), statuses)
        )
        patterns = np.array([template.pattern for template in evidence.language.templates], object)
        insert("hits", pair_rows(hits.verdict, patterns[hits.template], hits.swapped, hits.count))
        insert("support", pair_rows(verdict, *support, quotes))


def _insert(session: Session, table: str, rows: Iterable[Sequence[object]]) -> None:
    marks = ", ".join("?" * len(session.db.execute(f"SELECT * FROM {table} LIMIT 0").description))
    session.db.conn.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({marks})", rows)


def _held(session: Session, keys: Iterable[str]) -> np.ndarray:
    query = "SELECT 1 FROM phrases WHERE key = ?"
    return np.array([session.db.execute(query, [key]).fetchone() is not None for key in keys], bool)


def _make_way(session: Session, pairs: np.ndarray, verdicts: Verdicts) -> np.ndarray:
    """Delete the pairs' old rows, in whatever order or inflection. Gives the verdicts that are to be written."""
    forms = "(SELECT key FROM phrases WHERE lemma = (SELECT lemma FROM phrases WHERE key = ?{}))".format
    select = "SELECT phrase, alternative, status FROM verdicts WHERE phrase IN {} AND alternative IN {}".format
    query = f"{select(forms(1), forms(2))} UNION {select(forms(2), forms(1))}"
    written, doomed = np.ones(len(pairs), bool), []
    for row, (pair, status) in enumerate(zip(pairs.tolist(), verdicts.status.tolist(), strict=True)):
        old = session.db.execute(query, pair).fetchall()
        written[row] = STATUSES[status] != "pending" or all(was == "pending" for *_, was in old)
        doomed += [found[:2] for found in old if written[row]]
    for table in PAIR_TABLES:
        session.db.conn.executemany(f"DELETE FROM {table} WHERE phrase = ? AND alternative = ?", doomed)
    return written


def _support(parts: Sequence[Quoted], quote_ids: QuoteIds) -> tuple[np.ndarray, ...]:
    verdict, sentence = np.concatenate([p.verdict for p in parts]), np.concatenate([p.sentence for p in parts])
    kind = np.array([kind for part in parts for kind in part.kind], object)
    label = np.array([label for part in parts for label in part.label], object)
    sentences, which = np.unique(sentence.astype(np.int64), return_inverse=True)
    quote = quote_ids(sentences)[which]
    rows = np.flatnonzero(quote >= 0)
    rows = rows[np.argsort(verdict[rows], kind="stable")]
    return verdict[rows], ranks(verdict[rows]), kind[rows], label[rows], quote[rows]


def _phrase_rows(
    evidence: Evidence, terms: np.ndarray, keys: np.ndarray, spelled: Sequence[str]
) -> Iterable[tuple[str, str, str, int]]:
    """Each term, and with a count of 0 the inflections that were counted with it."""
    inventory = evidence.inventory
    for term, text, stem, count in zip(
        terms.tolist(), spelled, inventory.stems[terms].tolist(), evidence.counts[terms].tolist(), strict=True
    ):
        lemma = keys[stem] or inventory.key(stem)
        yield keys[term], text, lemma, count
        for form in inventory.inflections(term):
            yield form, form, lemma, 0


def _context_rows(evidence: Evidence, terms: np.ndarray, keys: np.ndarray) -> Iterable[tuple[str, str, str, int]]:
    """In the order of the terms."""
    frames = evidence.reading.frames
    starts, ends = frames.weights.indptr[terms], frames.weights.indptr[terms + 1]
    owner = np.repeat(np.arange(len(terms), dtype=np.int32), ends - starts)
    entries = np.arange(len(owner), dtype=np.int32) + (ends - np.cumsum(ends - starts, dtype=np.int32))[owner]
    recurring = frames.counts[entries] > (len(evidence) > 20_000)
    owner, entries = owner[recurring], entries[recurring]
    group = owner.astype(np.int64) << 2 | np.minimum(frames.weights.indices[entries] >> frames.bits, 2)
    order = np.argsort(group << 32 | (1 << 31) - frames.weights.data[entries].view(np.int32).astype(np.int64))
    best = order[ranks(group[order]) < CONTEXTS]
    before, after = frame_words(evidence, entries[best])
    columns = keys[terms[owner[best]]], before, after, frames.counts[entries[best]]
    return zip(*(column[(before != "") | (after != "")].tolist() for column in columns), strict=True)
