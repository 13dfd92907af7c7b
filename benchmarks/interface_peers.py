"""What one would run in place of each command. Each is a process of its own, and imports only what it needs.

python benchmarks/interface_peers.py FUNCTION ARGUMENT...
"""

import sqlite3
import sys
from collections.abc import Iterable
from pathlib import Path

PAIRS = "SELECT phrase, alternative, relation, score FROM alternations WHERE status = 'verified' AND score >= 0.35"


def similarity(vectors: str, word: str, other: str) -> None:
    from gensim.models import KeyedVectors

    print(KeyedVectors.load(vectors, mmap="r").similarity(word, other))


def most_similar(vectors: str, *words: str) -> None:
    from gensim.models import KeyedVectors

    print(KeyedVectors.load(vectors, mmap="r").most_similar(list(words)))


def ancestors(session: str, word: str) -> None:
    import networkx

    rows = sqlite3.connect(session).execute(f"{PAIRS} AND relation IN ('broader', 'narrower')")
    print(networkx.ancestors(networkx.DiGraph(row[:2] if row[2] == "narrower" else row[1::-1] for row in rows), word))


def graphml(session: str, out: str) -> None:
    import networkx

    rows = sqlite3.connect(session).execute(PAIRS)
    edges = ((one, other, {"relation": relation, "score": score}) for one, other, relation, score in rows)
    networkx.write_graphml(networkx.DiGraph(edges), out)


def skos(session: str, out: str) -> None:
    from urllib.parse import quote

    from rdflib import SKOS, Graph, Literal, URIRef

    graph, kinds = Graph(), {"broader": SKOS.broader, "narrower": SKOS.narrower}
    for *terms, relation, _ in sqlite3.connect(session).execute(PAIRS):
        one, other = (URIRef(f"urn:x:{quote(term)}") for term in terms)
        graph.add((one, SKOS.prefLabel, Literal(terms[0])))
        graph.add((one, kinds.get(relation, SKOS.related), other))
    graph.serialize(out, "turtle")


def searches(session: str, index: str) -> None:
    from webmine.corpus import Index

    Index(index).search([phrase for (phrase,) in sqlite3.connect(session).execute("SELECT phrase FROM answers")], 100)


def fts5(file: str, out: str) -> None:
    Path(out).unlink(missing_ok=True)
    with sqlite3.connect(out) as db:
        db.execute("CREATE VIRTUAL TABLE documents USING fts5(text)")
        db.executemany("INSERT INTO documents VALUES (?)", zip(_texts(Path(file)), strict=True))


def _texts(path: Path) -> Iterable[str]:
    match path.suffix:
        case ".jsonl":
            import json

            return (json.loads(line)["text"] for line in path.open(encoding="utf-8"))
        case ".csv":
            import csv

            csv.field_size_limit(sys.maxsize)
            return (row["text"] for row in csv.DictReader(path.open(encoding="utf-8", newline="")))
        case ".parquet":
            from pyarrow.parquet import ParquetFile

            return ParquetFile(path).read()["text"].to_pylist()
        case ".html" | ".md":
            from markdown_it import MarkdownIt
            from selectolax.lexbor import LexborHTMLParser

            text = path.read_text(encoding="utf-8")
            return [LexborHTMLParser(MarkdownIt().render(text) if path.suffix == ".md" else text).text(separator=" ")]
        case ".wet":
            from warcio import ArchiveIterator

            return (record.content_stream().read().decode() for record in ArchiveIterator(path.open("rb")))
        case ".pdf":
            from pypdfium2 import PdfDocument

            return (page.get_textpage().get_text_range() for page in PdfDocument(path))
        case ".docx":
            from docx import Document

            return (paragraph.text for paragraph in Document(str(path)).paragraphs)
    return path.read_text(encoding="utf-8").split("\n\n" if path.suffix else "</doc>")


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
