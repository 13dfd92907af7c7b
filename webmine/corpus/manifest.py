"""The file that makes a folder a finished index. It names the other files, and is replaced last and at once."""

import json
from pathlib import Path
from typing import NamedTuple

from webmine.corpus.arrays import damaged, write_file
from webmine.errors import WebmineError

FORMAT = 1
MANIFEST = "manifest.webmine"
LOCK = "lock.webmine"  # there from the start of the first build


class ShardEntry(NamedTuple):
    name: str
    checksum: int
    words_checksum: int
    tokens: int
    sentences: int
    token_bits: int


class Manifest(NamedTuple):
    documents: int
    vocabulary: str
    vocabulary_checksum: int
    shards: list[ShardEntry]

    def files(self) -> set[str]:
        return {self.vocabulary} | {shard.name + suffix for shard in self.shards for suffix in (".shard", ".words")}


def is_index(path: str | Path) -> bool:
    """Whether this is an index's folder, be it finished, unfinished or damaged."""
    return (Path(path) / MANIFEST).is_file() or (Path(path) / LOCK).is_file()


def read_manifest(folder: Path) -> Manifest:
    file = folder / MANIFEST
    if not folder.exists():
        raise WebmineError(f"There is no index at {folder}. Build one with: webmine index INPUT -o {folder}")
    if not is_index(folder):
        raise WebmineError(f"{folder} is not an index. Build one with: webmine index {folder} -o NAME.idx")
    if not file.exists():
        raise WebmineError(f"The index {folder} is unfinished: its build was interrupted or is still running.")
    try:
        fields = json.loads(file.read_bytes())
        if (version := fields.pop("format")) > FORMAT:
            raise WebmineError(f"The index {folder} has format {version}, from a newer webmine. Upgrade webmine.")
        return Manifest(**fields | {"shards": [ShardEntry(**shard) for shard in fields["shards"]]})
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise damaged(file, "cannot be read") from error


def write_manifest(folder: Path, manifest: Manifest) -> None:
    fields = {"format": FORMAT, **manifest._asdict(), "shards": [shard._asdict() for shard in manifest.shards]}
    write_file(folder / MANIFEST, [json.dumps(fields, indent=1).encode(), b"\n"])
