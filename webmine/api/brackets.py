"""`bracket`: the constituents of sentences."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from webmine.evidence.vocabulary import Vocabulary
from webmine.session import Session, arrays
from webmine.session.evidence import finished_evidence
from webmine.structure.brackets.leaves import WordReader
from webmine.structure.brackets.trees import Tree, tree_of


def bracket(
    session: str | Path, sentences: str | Iterable[str], *, tokenized: bool = False, save: bool = False
) -> list[Tree]:
    """A tree for each sentence, or for each line of a string. One past the length limit has `refused` set.

    If `tokenized`, what spaces separate are the leaves. `save` adds the trees to the session's `brackets` table.
    """
    lines = sentences.splitlines() or [""] if isinstance(sentences, str) else sentences
    return list(stream_trees(session, lines, tokenized=tokenized, save=save))


def stream_trees(session: str | Path, sentences: Iterable[str], *, tokenized: bool, save: bool) -> Iterator[Tree]:
    """As `bracket`, a sentence at a time."""
    with Session(session, write=save) as opened:
        stored = finished_evidence(opened)
        read = WordReader(arrays.load(opened, f"{stored.origin}/inventory/vocabulary", Vocabulary), stored.language)
        for sentence in sentences:
            tree = tree_of(sentence, read, tokenized=tokenized)
            if save and tree.leaves:
                with opened.db.atomic():
                    opened.db.execute(
                        "INSERT OR REPLACE INTO brackets VALUES (?, ?, ?)", [" ".join(tree.leaves), *tree.row]
                    )
            yield tree
