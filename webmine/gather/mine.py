"""Mining: all the Evidence of a local index, read in one go."""

from concurrent.futures import Executor

from webmine.evidence import read_evidence
from webmine.gather.concluding import conclude
from webmine.language import Language
from webmine.progress import Progress, silent
from webmine.session import Session
from webmine.session.evidence import StoredEvidence
from webmine.sources.local import LocalSource


def mine_index(
    session: Session, source: LocalSource, language: Language, executor: Executor, progress: Progress = silent
) -> None:
    """Stages that an earlier run finished on the same text and templates are not done again."""
    stored = StoredEvidence(session, "mine")
    stored.begin(source.name, source.fingerprint, language)
    session.set("source", source.name)
    evidence = read_evidence(source.index, language, executor=executor, keep=stored.keep, progress=progress)
    conclude(stored, evidence, source.index, executor=executor, progress=progress)


def rejudge(session: Session, progress: Progress = silent) -> bool:
    """Replace all results with those of the mined Evidence, if the session has any. Says whether it has."""
    stored = StoredEvidence(session, "mine")
    if stored.finished:
        conclude(stored, stored.load(), None, progress=progress)
    return stored.finished
