"""Every result again, from what a session holds. A crawl ends with this too, so a replay can only agree with it."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from math import ceil

from webmine.errors import WebmineError
from webmine.evidence import Sample, read_evidence
from webmine.gather.concluding import conclude
from webmine.gather.mine import rejudge
from webmine.gather.queries.asking import Asker
from webmine.gather.queries.findings import Findings, findings_of
from webmine.gather.queries.links import templates_digest
from webmine.gather.verify import reverify
from webmine.gather.visits.judging import judge_findings
from webmine.gather.visits.visiting import HALF_FILLED, Visit
from webmine.language import Language
from webmine.progress import Progress
from webmine.session import Session, arrays
from webmine.session.answers import Answers
from webmine.session.evidence import StoredEvidence
from webmine.session.frontier import Frontier, Stop, Visited
from webmine.session.languages import session_language
from webmine.structure.taxonomy.building import update_taxonomy

BLOCK_SNIPPETS = 3_000_000  # The visits that are read as one text bring about this many at most, to bound memory.


def language_for(session: Session, definitions: Sequence[dict]) -> Language:
    """The session's language, with any new `definitions` remembered, unless its mined Evidence rules them out."""
    if definitions and definitions != session.setting("languages", []) and StoredEvidence(session, "mine").finished:
        raise WebmineError(f"{session.path} was mined with other templates. Run `webmine mine` with these first.")
    return session_language(session, definitions)


def is_up_to_date(session: Session, language: Language) -> bool:
    """Whether no crawl has changed anything since the results were last recomputed."""
    return session.setting("recomputed") == _state(session, language)


def recompute(
    session: Session, language: Language, lacking: Collection[str], progress: Progress, *, lean: bool
) -> None:
    """Mined results, then crawled ones, then those of `verify`; the later take the place of the earlier.

    `lacking` are visited phrases whose queries are not all there. A `lean` run stores no Evidence.
    """
    session.set("recomputed", None)
    mined = rejudge(session, progress)
    recompute_asked(session, language, lacking, progress, replace=not mined, lean=lean)


def recompute_asked(
    session: Session,
    language: Language,
    lacking: Collection[str],
    progress: Progress,
    *,
    replace: bool = False,
    lean: bool = False,
) -> None:
    """The results that come from answers, on top of those that are there unless they `replace` them."""
    blocks = [(answers, block) for answers in Answers.all(session) for block in _blocks(answers)]
    for done, (answers, block) in enumerate(blocks, 1):
        progress("Reading all answers", done - 1, len(blocks))
        found, phrases = findings_of_visits(answers, block), [visit.phrase for visit in block]
        unsettled = [visit.phrase for visit in block if visit.state != "visited" or visit.phrase in lacking]
        if lean or done < len(blocks):
            judge_findings(found, phrases, language).store(session, unsettled, replace=replace)
        else:
            stored, text = _blank_evidence(answers, language), Sample(found.snippets)
            evidence = read_evidence(
                text, language, wanted=phrases, counts=found.counts, keep=stored.keep, progress=progress
            )
            conclude(stored, evidence, text, focus=phrases, unsettled=unsettled, replace=replace, progress=progress)
        replace = False
        progress("Reading all answers", done, len(blocks))
    reverify(session, language, progress)
    update_taxonomy(session)
    session.set("recomputed", _state(session, language))


def findings_of_visits(answers: Answers, visits: Sequence[Visited]) -> Findings:
    """The text that visits brought, in an order that does not depend on when the answers came."""
    return findings_of(answers.read(dict.fromkeys(query for visit in visits for query in visit.queries)))


async def lacking_queries(session: Session, language: Language, snippets: int) -> dict[str, list[str]]:
    """For each phrase that was visited with other templates, the queries that a visit would now ask first."""
    digest, lacking = templates_digest(language), {}
    for answers in Answers.all(session):
        for visited in Frontier(answers).visits():
            if visited.state != "planned" and visited.templates != digest:
                asker = Asker(answers)
                visit = Visit(Stop(visited.phrase, 0, 0), asker, language, visited.effort, snippets)
                await visit.ask_phrase()
                for share in HALF_FILLED:
                    await visit.ask_half_filled(share)
                if asker.lacking:
                    lacking[visited.phrase] = list(asker.lacking)
    return lacking


def _blocks(answers: Answers) -> Iterator[list[Visited]]:
    """Visits in blocks of about equal size. The last to come has the last word, so it is the seeds'."""
    visits = Frontier(answers).visits()
    if unfinished := [visit for visit in visits if visit.state == "planned"]:
        yield unfinished
    finished = [visit for visit in reversed(visits) if visit.state != "planned"]
    counted: set[int] = set()  # Visits share many queries.
    ends = [0]
    for visit in finished:
        ends.append(ends[-1] + 1 + answers.snippets_in(set(visit.queries) - counted))
        counted.update(visit.queries)
    total, count = ends[-1], ceil(ends[-1] / BLOCK_SNIPPETS)
    for _, block in groupby(zip(finished, ends[1:], strict=True), key=lambda entry: (entry[1] - 1) * count // total):
        yield [visit for visit, _ in block][::-1]


def _blank_evidence(answers: Answers, language: Language) -> StoredEvidence:
    with answers.session.db.atomic():
        arrays.forget(answers.session, "crawl")
        answers.session.set("crawl evidence", {"stages": []})
    stored = StoredEvidence(answers.session, "crawl")
    stored.begin(answers.name, answers.fingerprint, language)
    return stored


def _state(session: Session, language: Language) -> list[object]:
    query = "SELECT (SELECT max(id) FROM queries), (SELECT max(finished_at) FROM waves)"
    return [*session.db.execute(query).fetchone(), templates_digest(language)]
