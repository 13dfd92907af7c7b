-- What was asked. A query with no row was never asked.

-- `name` opens the source again and holds no secret. A new fingerprint is a new source: its counts are kept apart.
CREATE TABLE sources (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, fingerprint TEXT NOT NULL, capabilities TEXT NOT NULL,
    requests INTEGER NOT NULL DEFAULT 0, cache_hits INTEGER NOT NULL DEFAULT 0, UNIQUE (name, fingerprint)
);

-- One row a batch of queries that a crawl planned and judged together. The figures are the session's totals so far.
CREATE TABLE waves (
    id INTEGER PRIMARY KEY, source INTEGER NOT NULL REFERENCES sources, finished_at TEXT NOT NULL,
    visited INTEGER NOT NULL, queries INTEGER NOT NULL, requests INTEGER NOT NULL, verified INTEGER NOT NULL
);
