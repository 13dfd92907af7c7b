"""`mine`: a whole text's alternations, with no seeds."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from webmine.api.indexing import index
from webmine.corpus import is_index
from webmine.errors import WebmineError
from webmine.gather.mine import mine_index
from webmine.gather.replay import recompute_asked
from webmine.language import read_language_files
from webmine.progress import Progress, silent
from webmine.readers import ReadOptions
from webmine.session import Session
from webmine.session.languages import session_language
from webmine.session.status import Summary, summarise
from webmine.sources import is_service
from webmine.sources.local import LocalSource
from webmine.workers import CORES, open_executor, rare_collections

MOST_THREADS = 4  # Each holds a shard and what is read from it: about 1 GB.


class Mined(NamedTuple):
    source: str  # the index
    tokens: int
    summary: Summary
    notes: list[str]  # what was skipped while reading files


def mine(
    session: str | Path,
    *,
    source: str | Path | Iterable[str | Path] | None = None,
    templates: Iterable[str | Path] = (),
    scheduler: str | None = None,
    reading: ReadOptions | None = None,
    progress: Progress = silent,
) -> Mined:
    """Find the alternations of an index, or of files and URLs, which are first indexed beside the session.

    Call it again to go on after an interruption, or to catch up with a text or templates that have changed.
    """
    definitions = read_language_files(templates)
    inputs = [str(source)] if isinstance(source, str | Path) else [str(name) for name in source or ()]
    _check(inputs, Path(session))
    with Session(session, create=True, bulk=True) as opened, rare_collections():
        language = session_language(opened, definitions)
        path, notes = _index_for(opened, inputs, reading, scheduler, progress)
        local = LocalSource(path)
        with open_executor(scheduler, threads=min(CORES, MOST_THREADS)) as executor:
            mine_index(opened, local, language, executor, progress)
        recompute_asked(opened, language, (), progress)
        summary = summarise(opened)
    if not any(summary.pairs.values()):
        raise WebmineError(
            f"Found no alternations: the text has only {local.index.tokens:,} tokens, and phrases must recur in shared "
            "contexts or fill templates. Ten thousand words give a few pairs, and a million give thousands."
        )
    return Mined(local.name, local.index.tokens, summary, notes)


def _check(inputs: Sequence[str], session: Path) -> None:
    """What can be refused before a session is made."""
    if not inputs and not session.exists():
        raise WebmineError(f"{session} has no source yet. Name an index or text files with --source.")
    for name in inputs:
        if name == "-" or name.lower().startswith(("http://", "https://")):
            continue
        if is_service(name):
            raise WebmineError("`mine` reads a local index or files. For a search service, use `webmine crawl`.")
        if not Path(name).exists():
            raise WebmineError(f"There is no file or folder {name}.")
        if is_index(name) and len(inputs) > 1:
            raise WebmineError(f"{name} is an index, so it must be the only source. `webmine index --add` extends it.")


def _index_for(
    session: Session, inputs: Sequence[str], reading: ReadOptions | None, scheduler: str | None, progress: Progress
) -> tuple[str, list[str]]:
    """Files are indexed again only if they have changed."""
    own, last = session.path.resolve().with_name(session.path.name + ".idx"), session.setting("mined")
    if not inputs:
        if last is None and (not session.setting("source") or is_service(session.setting("source"))):
            raise WebmineError(f"{session.path} has no text to mine. Name an index or text files with --source.")
        inputs = last["inputs"] if last else [session.setting("source")]
        reading = ReadOptions(**last["reading"]) if last and reading in (None, ReadOptions()) else reading
    settings = asdict(reading or ReadOptions()) | {"contact": None}
    if is_index(inputs[0]):
        session.set("mined", {"inputs": [str(Path(inputs[0]).resolve())], "reading": settings})
        return inputs[0], []
    # A URL may hold a secret and standard input comes once, so of those only the index is remembered.
    files = [str(Path(name).resolve()) for name in inputs] if all(Path(name).exists() for name in inputs) else []
    state = {"inputs": files or [str(own)], "reading": settings, "stamp": _stamp(files, session.path.resolve())}
    if files and state == last and is_index(own):
        return str(own), []
    done = index(inputs, own, scheduler=scheduler, reading=reading, progress=progress)
    session.set("mined", state)
    return str(own), done.report.notes()


def _stamp(inputs: Sequence[str], session: Path) -> str:
    """Changes when any file does, other than the session's own, which may lie in a folder that is mined."""
    files = sorted(file for name in inputs for file in (Path(name), *Path(name).rglob("*")) if file.is_file())
    facts = [
        (file, file.stat().st_size, file.stat().st_mtime_ns) for file in files if not str(file).startswith(str(session))
    ]
    return blake2b(repr(facts).encode(), digest_size=16).hexdigest()
