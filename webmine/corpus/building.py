"""Building an index: this thread reads documents and merges vocabularies, while workers tokenise and sort shards."""

import fcntl
import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, Future, wait
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from webmine.corpus.batches import SHARD_BYTES, write_batches
from webmine.corpus.index import Index
from webmine.corpus.manifest import LOCK, MANIFEST, Manifest, ShardEntry, is_index, read_manifest, write_manifest
from webmine.corpus.shard_building import Built, build_shards
from webmine.corpus.vocabulary import Vocabulary
from webmine.errors import WebmineError
from webmine.progress import Progress, silent
from webmine.records import Document
from webmine.workers import CORES, open_executor

LOCAL_THREADS = min(CORES, 4)  # more shards at once would pass 2 GB
_OWN_FILE = re.compile(r"(manifest-)?[-0-9a-f]{8,}\.(batch|partial|shard|words|vocabulary)")


class EmptyCorpus(WebmineError):
    """The documents hold no token."""


def build_index(
    documents: Iterable[Document],
    path: str | Path,
    *,
    executor: Executor | None = None,
    progress: Progress = silent,
    add: bool = False,
    shard_bytes: int = SHARD_BYTES,
) -> Index:
    """Replace the index at `path`, or add to it. Until the last moment, it stays as it was."""
    folder = Path(path).absolute()
    if add:
        read_manifest(Path(path))
    with _claimed(folder), nullcontext(executor) if executor else open_executor(threads=LOCAL_THREADS) as workers:
        build = _Build(folder, Index(folder) if add else None)
        try:
            for batch, started in write_batches(_counted(documents, progress), build.stem, shard_bytes):
                build.documents += started
                build.pending.append((batch, workers.submit(build_shards, batch)))
                while build.pending and build.pending[0][1].done():
                    build.collect()
            total = len(build.pending)
            for done in range(total):
                progress("Sorting shards", done, total)
                build.collect()
            progress("Sorting shards", total, total)
        finally:
            wait([future for _, future in build.pending if not future.cancel()])
        build.finish()
        return Index(path)


class _Build:
    def __init__(self, folder: Path, base: Index | None) -> None:
        self.stem = folder / os.urandom(4).hex()
        self.vocabulary = base.checked_vocabulary() if base else Vocabulary()
        self.documents = base.documents if base else 0
        self.kept = base.manifest.shards if base else []
        self.shards: list[ShardEntry] = []
        self.pending: deque[tuple[Path, Future[list[Built]]]] = deque()

    def collect(self) -> None:
        """Shards are taken in order, so that words get the same numbers whichever worker is first."""
        batch, future = self.pending[0]
        for built in future.result():
            words = self.vocabulary.merge(built.words, built.word_counts, batch.with_name(f"{built.name}.words"))
            tokens = int(built.word_counts.sum())
            self.shards.append(ShardEntry(built.name, built.checksum, words, tokens, built.sentences, built.token_bits))
        self.pending.popleft()
        batch.unlink()

    def finish(self) -> None:
        if not self.shards:
            raise EmptyCorpus("The corpus is empty: there is no text to index.")
        file = self.stem.with_suffix(".vocabulary")
        manifest = Manifest(self.documents, file.name, self.vocabulary.write(file), self.kept + self.shards)
        write_manifest(file.parent, manifest)


def _counted(documents: Iterable[Document], progress: Progress) -> Iterator[Document]:
    done = 0
    for done, document in enumerate(documents, 1):
        if done % 500 == 1:
            progress("Reading documents", done, None)
        yield document
    progress("Reading documents", done, done)


@contextmanager
def _claimed(folder: Path) -> Iterator[None]:
    """Be the folder's one writer, and leave in it only what its manifest names."""
    existed = folder.exists()
    if existed and not is_index(folder) and (not folder.is_dir() or any(folder.iterdir())):
        raise WebmineError(f"{folder} exists and is not an index, so it is left alone. Choose another output.")
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / LOCK).open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise WebmineError(f"Another command is building {folder}. Wait for it to end.") from error
        try:
            _sweep(folder)
            yield
        finally:
            _sweep(folder)
            if not (folder / MANIFEST).exists():
                (folder / LOCK).unlink()
                if not existed:
                    with suppress(OSError):
                        folder.rmdir()


def _sweep(folder: Path) -> None:
    try:
        named = read_manifest(folder).files() if (folder / MANIFEST).exists() else set()
    except WebmineError:
        return  # what a damaged or newer index needs is unknown
    for file in folder.iterdir():
        if _OWN_FILE.fullmatch(file.name) and file.name not in named:
            file.unlink(missing_ok=True)
