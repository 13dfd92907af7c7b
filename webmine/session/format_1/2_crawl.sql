-- What was asked, and how far the crawl has come.

-- `name` opens the source again and holds no secret. `capabilities` is JSON. The figures are running totals.
CREATE TABLE sources (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, fingerprint TEXT NOT NULL, capabilities TEXT NOT NULL,
    queries INTEGER NOT NULL DEFAULT 0, zeros INTEGER NOT NULL DEFAULT 0,
    requests INTEGER NOT NULL DEFAULT 0, cache_hits INTEGER NOT NULL DEFAULT 0
);

-- A query with no row was never asked. One that failed has no count. `snippet_limit` is 0 for a count alone.
CREATE TABLE queries (
    id INTEGER PRIMARY KEY, source INTEGER NOT NULL REFERENCES sources, phrase TEXT NOT NULL,
    snippet_limit INTEGER NOT NULL, outcome TEXT NOT NULL, count INTEGER, snippets INTEGER NOT NULL,
    error TEXT NOT NULL, permanent INTEGER NOT NULL, asked_at INTEGER NOT NULL,
    UNIQUE (source, phrase, snippet_limit), CHECK ((outcome = 'failed') = (count IS NULL))
);
CREATE INDEX failed_queries ON queries (source, error) WHERE outcome = 'failed';

-- A query's snippets: JSON [texts, titles, urls], packed as sqlite3's sqlar_uncompress(data, size) expects.
CREATE TABLE snippets (query INTEGER PRIMARY KEY REFERENCES queries, size INTEGER NOT NULL, data BLOB NOT NULL);

CREATE VIEW answers AS
SELECT phrase, outcome, count, snippets, error, name AS source, datetime(asked_at, 'unixepoch') AS asked_at
FROM queries JOIN sources ON sources.id = queries.source;

-- Phrases to visit, by priority; seeds have depth 0. `wave` says which are visited together, `effort` is the most
-- queries that a visit may take, and `templates` is a digest of those it used. `queries` is a JSON list of ids.
CREATE TABLE frontier (
    source INTEGER NOT NULL REFERENCES sources, phrase TEXT NOT NULL, depth INTEGER NOT NULL, priority REAL NOT NULL,
    state TEXT NOT NULL DEFAULT 'waiting' CHECK (state IN ('waiting', 'planned', 'visited', 'failed')),
    wave INTEGER, effort INTEGER, templates TEXT, queries TEXT, PRIMARY KEY (source, phrase)
);
CREATE INDEX frontier_by_state ON frontier (source, state, priority DESC, phrase);
CREATE INDEX frontier_by_wave ON frontier (source, wave, phrase) WHERE wave IS NOT NULL;

-- One row a finished wave of visits. The figures are the session's totals at that moment.
CREATE TABLE waves (
    id INTEGER PRIMARY KEY, source INTEGER NOT NULL REFERENCES sources, finished_at TEXT NOT NULL,
    visited INTEGER NOT NULL, queries INTEGER NOT NULL, requests INTEGER NOT NULL, verified INTEGER NOT NULL
);
