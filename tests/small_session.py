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
    ("drinks", "drinks", "drink", 40),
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
        insert(session, "support", [(*row[:2], at, "template", row[2], quotes[at]) for at, row in enumerate(SUPPORT)])
    return path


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
