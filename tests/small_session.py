"""A session small enough to check by eye, for the tests of `show`, of decisions and of the explorer."""

from webmine.records import Snippet
from webmine.session import Session
from webmine.text import phrase_key

MARKUP = "<img src=x onerror=document.title='ran'>[bold]:cat:\x1b[2J"
TAG = phrase_key("<b>")

PHRASES = [  # key, text, lemma, count
    ("espresso", "espresso", "espresso", 12),
    ("espressos", "espressos", "espresso", 2),
    ("coffee", "coffee", "coffee", 90),
    ("coffees", "coffees", "coffee", 5),
    ("coffee bean", "coffee bean", "coffee bean", 20),
    ("coffin", "coffin", "coffin", 400),
    ("drink", "drink", "drink", 70),
    ("drinks", "drinks", "drink", 0),  # counted with "drink"
    ("drinking", "drinking", "drink", 9),
    ("liquid", "liquid", "liquid", 30),
    ("tea", "tea", "tea", 80),
    ("cocoa", "cocoa", "cocoa", 8),
    ("java", "Java", "java", 6),
    ("mud", "mud", "mud", 7),
    ("café", "café", "café", 3),
    (TAG, "<b>", TAG, 3),
]
VERDICTS = [
    ("espresso", "coffee", "broader", 0.9, "verified"),
    ("drinks", "coffee", "narrower", 0.95, "verified"),
    ("tea", "drink", "broader", 0.8, "verified"),
    ("drink", "liquid", "broader", 0.7, "verified"),
    ("coffee", "tea", "sibling", 0.85, "verified"),
    ("cocoa", "coffee", "sibling", 0.88, "inferred"),
    ("coffee", "java", "equivalent", 0.6, "verified"),
    ("coffee", "mud", "unconfirmed", 0.7, "inferred"),
    ("drink", "drinks", "variant", 0.9, "verified"),
    ("drink", "drinking", "variant", 0.8, "verified"),
    ("mud", TAG, "opposite", 0.6, "verified"),
]
TEMPLATES = [
    ("Ys such as X", "broader", "such as"),
    ("X is a type of Y", "broader", "type"),
    ("X ( or Y )", "equivalent", "alias"),
    ("X and Y", "sibling", "and"),
]
HITS = [
    ("espresso", "coffee", "X is a type of Y", 0, 3),
    ("espresso", "coffee", "X and Y", 1, 1),
    ("drinks", "coffee", "Ys such as X", 1, 7),
    ("coffee", "tea", "X and Y", 0, 11),
]
SUPPORT = [
    (
        "espresso",
        "coffee",
        "X is a type of Y",
        Snippet("Espresso is a type of coffee.", "Brewing", "https://example.org/b"),
    ),
    ("espresso", "coffee", "X and Y", Snippet("We sell coffees and espressos.", "Menu", "file:///menu.txt")),
    ("drinks", "coffee", "Ys such as X", Snippet("Drinks such as coffee are served hot.", "Menu", "")),
    ("mud", TAG, "X and Y", Snippet(f"Both mud and <b> {MARKUP}", MARKUP, "javascript:document.title='ran'")),
]
CONTEXTS = [("coffee", "a cup of", "", 9), ("coffees", "a cup of", "", 1), ("coffee", "", "is brewed", 4)]


def insert(session, table, rows, columns=""):
    session.db.conn.executemany(f"INSERT INTO {table} {columns} VALUES ({', '.join('?' * len(rows[0]))})", rows)


def build(path):
    with Session(path, create=True) as session, session.db.atomic():
        insert(session, "phrases", PHRASES, "(key, text, lemma, count)")
        insert(session, "verdicts", VERDICTS, "(phrase, alternative, relation, score, status)")
        insert(session, "templates", [(*row, "") for row in TEMPLATES], "(pattern, relation, family, example)")
        insert(session, "hits", HITS)
        insert(session, "contexts", CONTEXTS)
        quotes = session.add_quotes(row[3] for row in SUPPORT)
        ranks = [sum(above[:2] == row[:2] for above in SUPPORT[:at]) for at, row in enumerate(SUPPORT)]
        support = [(*row[:2], ranks[at], "template", row[2], quotes[at]) for at, row in enumerate(SUPPORT)]
        insert(session, "support", support)
    return path


def add_meaning(path):
    """Two senses of "java", a class, and a taxonomy in which coffee's two names are one concept."""
    phrases = [("island", "island", "island", 9), ("bali", "Bali", "bali", 4)]
    verdicts = [("java", "island", "broader", 0.9, "verified"), ("java", "bali", "sibling", 0.8, "verified")]
    concepts = [(1, 0, "drink", 1), (2, 0, "coffee", 1), (2, 1, "java", 1), (3, 0, "java", 2), (4, 0, "island", 1)]
    with Session(path) as session, session.db.atomic():
        insert(session, "phrases", phrases, "(key, text, lemma, count)")
        insert(session, "verdicts", verdicts)
        insert(session, "sense_marks", [("java", "island", 2, 1), ("java", "bali", 2, 1)])
        insert(session, "class_names", [(1, "drink")])
        insert(session, "class_members", [(1, 0, "coffee", "tea", 0.85), (1, 1, "tea", "coffee", 0.85)])
        insert(session, "concepts", concepts)
        insert(session, "concept_links", [(2, 1, "coffee", "drinks", 0.95), (3, 4, "java", "island", 0.9)])


def add_syntax(path):
    """A word form, and a frame with one rule."""
    with Session(path) as session, session.db.atomic():
        quotes = session.add_quotes([Snippet("The café brews tea.", "Menu"), Snippet("Tea is made by the café.")])
        insert(session, "word_rules", [("-s", "inflection", 40, 50, "")])
        insert(session, "word_forms", [("tea", "teas", "inflection", "-s", 0.9, None, None)])
        insert(session, "frames", [("X brews Y", 2, 5, None, "drink", quotes[0])])
        insert(
            session,
            "frame_wordings",
            [("X brews Y", "X brews Y", 3, "brews"), ("X brewed Y", "X brews Y", 2, "brewed")],
        )
        fillers = [("X brews Y", "X", 0, "café", "café", 2), ("X brews Y", "Y", 0, "tea", "tea", 3)]
        insert(session, "frame_fillers", fillers, "(frame, slot, rank, phrase, text, count)")
        insert(session, "frame_rules", [("X brews Y", 0, "Y is made by X", 0.7, 1, *quotes)])


def alternations(path):
    """The rows that exports read, by pair."""
    with Session(path) as session:
        return {row[:2]: row[2:] for row in session.db.execute("SELECT * FROM alternations")}


def add_wave(session, number, queries, verified):
    with session.db.atomic():
        session.db.execute(
            "INSERT OR IGNORE INTO sources (id, name, fingerprint, capabilities) VALUES (1, 'a', '', '')"
        )
        wave = (
            number,
            1,
            f"2024-01-01T00:{number // 60:02}:{number % 60:02}+00:00",
            number,
            queries,
            queries,
            verified,
        )
        insert(session, "waves", [wave], "(id, source, finished_at, visited, queries, requests, verified)")
