"""The peers of benchmarks/counting.py, built from the tokens of a webmine index.

Each build is kept in a work folder, so only the first run pays for it.
"""

import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import numpy as np
import tantivy
from fastgram import GramEngine
from tokengrams import MemmapIndex

from webmine.corpus import Index

WIDE_VOCABULARY = 2**32 - 1


class Peers:
    def __init__(self, index: Index, work: Path) -> None:
        self.index = index
        self.folder = work / f"peers-{index.sentences}-{zlib.crc32(index.word_counts.data):08x}"
        grams = self._built("grams", self._build_grams)
        self.ids = {word: number for number, word in enumerate(index.words)}
        self.swapped_ids = dict(zip(index.words, np.arange(len(self.ids), dtype="u4").byteswap().tolist(), strict=True))
        self._tokengrams = MemmapIndex(str(grams / "tokens"), str(grams / "sorted"), WIDE_VOCABULARY)
        self._fast_gram = GramEngine(str(grams), 0, WIDE_VOCABULARY, token_dtype="u32").engine
        engine = tantivy.Index.open(str(self._built("tantivy", self._build_tantivy)))
        self._schema, self._searcher = engine.schema, engine.searcher()
        self._fts5 = sqlite3.connect(self._built("fts5", self._build_fts5) / "sentences.db")

    def tokengrams(self, phrases: list[str]) -> list[int]:
        count, ids = self._tokengrams.count, self.ids
        return [count([ids[word] for word in phrase.lower().split()]) for phrase in phrases]

    def fast_gram(self, phrases: list[str]) -> list[int]:
        """Through its C++ engine, past the checks of its Python wrapper."""
        count, ids = self._fast_gram.count, self.swapped_ids
        return [count([ids[word] for word in phrase.lower().split()]).count for phrase in phrases]

    def tantivy(self, phrases: list[str]) -> list[int]:
        return [self._searcher.search(self._query(phrase), 1, count=True).count for phrase in phrases]

    def tantivy_snippets(self, phrases: list[str], limit: int) -> list:
        results = (self._searcher.search(self._query(phrase), limit, count=True) for phrase in phrases)
        return [(found.count, [self._searcher.doc(at).to_dict() for _, at in found.hits]) for found in results]

    def fts5(self, phrases: list[str]) -> list[int]:
        sql = "SELECT count(*) FROM sentences WHERE sentences MATCH ?"
        return [self._fts5.execute(sql, ['"' + phrase.replace('"', " ") + '"']).fetchone()[0] for phrase in phrases]

    def _query(self, phrase: str) -> "tantivy.Query":
        words = [word for word in phrase.lower().split() if word.isalnum()] or [phrase]
        if len(words) == 1:
            return tantivy.Query.term_query(self._schema, "text", words[0])
        return tantivy.Query.phrase_query(self._schema, "text", words)

    def _built(self, name: str, build) -> Path:
        folder = self.folder / name
        if not (folder / "done").exists():
            print(f"Building {name} in {folder} ...", flush=True)
            folder.mkdir(parents=True, exist_ok=True)
            for stale in folder.iterdir():
                stale.unlink()
            build(folder)
            (folder / "done").touch()
        return folder

    def _build_grams(self, folder: Path) -> None:
        """fast-gram orders suffixes by bytes, so tokengrams' order serves it too if its tokens are big-endian."""
        tokens = np.concatenate([shard.read()[0] for shard in self.index.shards]).astype("<u4")
        tokens.tofile(folder / "tokens")
        MemmapIndex.build(str(folder / "tokens"), str(folder / "sorted"), WIDE_VOCABULARY, False)
        tokens.byteswap().tofile(folder / "tokenized.0")
        offsets = np.fromfile(folder / "sorted", "<u8") * 4
        width = -(-tokens.nbytes.bit_length() // 8)
        np.ascontiguousarray(offsets.view("u1").reshape(-1, 8)[:, :width]).tofile(folder / "table.0")
        np.zeros(1, "<u8").tofile(folder / "offset.0")

    def _sentences(self):
        for start in range(0, self.index.sentences, 100_000):
            yield from self.index.quotes(np.arange(start, min(start + 100_000, self.index.sentences)))

    def _build_tantivy(self, folder: Path) -> None:
        schema = tantivy.SchemaBuilder()
        schema.add_text_field("text", stored=True)
        schema.add_bytes_field("source", stored=True)
        writer = tantivy.Index(schema.build(), str(folder)).writer(1_000_000_000, 1)
        for text, title, url in self._sentences():
            writer.add_document(tantivy.Document(text=text, source=f"{title}\n{url}".encode()))
        writer.commit()
        writer.wait_merging_threads()

    def _build_fts5(self, folder: Path) -> None:
        with closing(sqlite3.connect(folder / "sentences.db")) as db, db:
            db.execute("CREATE VIRTUAL TABLE sentences USING fts5(text, content='')")
            db.executemany("INSERT INTO sentences VALUES (?)", (snippet[:1] for snippet in self._sentences()))
            db.execute("INSERT INTO sentences(sentences) VALUES ('optimize')")
