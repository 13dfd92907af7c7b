"""Word forms, frames and phrases' brackets as a step of `mine` and `crawl`: from Evidence to the session's tables."""

from concurrent.futures import Executor

import numpy as np

from webmine.evidence import Evidence, Text
from webmine.progress import Progress
from webmine.session import arrays
from webmine.session.evidence import StoredEvidence
from webmine.session.excerpts import shorten
from webmine.structure.brackets.tables import phrase_brackets
from webmine.structure.forms.inflections import inflection_variants
from webmine.structure.forms.tables import form_tables
from webmine.structure.forms.variants import Variants
from webmine.structure.frames.slots import Slots
from webmine.structure.frames.tables import frame_tables
from webmine.structure.second_reading import SecondReading, read_again
from webmine.structure.tables import is_outdone, replace_rows
from webmine.verdicts import Verdicts

TABLES = ("word_rules", "word_forms", "frames", "frame_wordings", "frame_fillers", "frame_rules", "phrase_brackets")


def store_syntax(
    stored: StoredEvidence,
    evidence: Evidence,
    verdicts: Verdicts,
    variants: Variants,
    text: Text | None,
    executor: Executor | None,
    progress: Progress,
) -> None:
    """Replace the tables, unless the session has better Evidence than this."""
    if is_outdone(stored):
        return
    session = stored.session

    def quote(sentences: np.ndarray, terms: np.ndarray) -> list[int | None]:
        distinct, which = np.unique(sentences[sentences >= 0], return_inverse=True)
        ids = np.full(len(sentences), -1)
        ids[sentences >= 0] = stored.quote_ids(distinct, text)[which]
        about = np.maximum(terms, 0).repeat(2).reshape(-1, 2)
        return [None if quote < 0 else quote for quote in shorten(session, evidence, ids, about).tolist()]

    reading = second_reading(stored, evidence, text, executor, progress)
    progress("Finding word forms and frames", 0, 1)
    inflections = inflection_variants(evidence, reading.inflections) if reading else ()
    tables = form_tables(session, evidence, [*inflections, *variants.found], quote)
    tables["phrase_brackets"] = phrase_brackets(evidence)
    if reading and len(reading.frames.occurrences):
        tables |= frame_tables(Slots(evidence, reading.frames), verdicts, quote)
    replace_rows(session, TABLES, tables)
    progress("Finding word forms and frames", 1, 1)


def second_reading(
    stored: StoredEvidence, evidence: Evidence, text: Text | None, executor: Executor | None, progress: Progress
) -> SecondReading | None:
    """The one that is stored with the Evidence, or else a new one, if there is a text."""
    session, name = stored.session, f"{stored.origin}/syntax"
    if session.db.execute("SELECT 1 FROM arrays WHERE name = ?", [f"{name}/frames/occurrences"]).fetchone():
        return arrays.load(session, name, SecondReading)
    if text is None or not len(evidence):
        return None
    fresh = arrays.load(session, f"{stored.origin}/sentences", list[np.ndarray])
    reading = read_again(evidence, text, fresh, executor, progress)
    with session.db.atomic():
        arrays.save(session, name, reading)
    return reading
