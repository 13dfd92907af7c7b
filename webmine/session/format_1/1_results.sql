-- What was found. A phrase is named by its key, `webmine.text.phrase_key`, in every table.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);  -- values are JSON
CREATE TABLE arrays (name TEXT NOT NULL, part INTEGER NOT NULL, data BLOB NOT NULL, PRIMARY KEY (name, part));

-- A quote's id is a hash of its text, so a repeated sentence is stored once.
CREATE TABLE quotes (id INTEGER PRIMARY KEY, text TEXT NOT NULL, title TEXT NOT NULL, url TEXT NOT NULL);

-- `text` is the usual spelling; inflections of one phrase share a `lemma`.
CREATE TABLE phrases (
    key TEXT PRIMARY KEY, text TEXT NOT NULL, lemma TEXT NOT NULL, count INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX phrases_by_lemma ON phrases (lemma);

-- A phrase's most telling contexts. A left context has an empty `after`, a right context an empty `before`.
CREATE TABLE contexts (
    phrase TEXT NOT NULL, before TEXT NOT NULL, after TEXT NOT NULL, count INTEGER NOT NULL,
    PRIMARY KEY (phrase, before, after)
) WITHOUT ROWID;

CREATE TABLE templates (
    pattern TEXT PRIMARY KEY, relation TEXT NOT NULL, family TEXT NOT NULL, example TEXT NOT NULL,
    against INTEGER NOT NULL DEFAULT 0
);

-- One row a pair, in one order only.
CREATE TABLE verdicts (
    phrase TEXT NOT NULL, alternative TEXT NOT NULL, relation TEXT NOT NULL, score REAL NOT NULL,
    status TEXT NOT NULL, PRIMARY KEY (phrase, alternative)
) WITHOUT ROWID;
CREATE INDEX verdicts_by_alternative ON verdicts (alternative);
CREATE INDEX verdicts_by_score ON verdicts (relation, status, score DESC);

-- Distinct sentences in which a verdict's pair fills a template: `phrase` is X, or Y if `swapped`.
-- A template with no row had no hit in the text that was read.
CREATE TABLE hits (
    phrase TEXT NOT NULL, alternative TEXT NOT NULL, template TEXT NOT NULL, swapped INTEGER NOT NULL,
    count INTEGER NOT NULL, PRIMARY KEY (phrase, alternative, template, swapped)
) WITHOUT ROWID;

-- The quotes behind a verdict, best first. `label` is a template's pattern, a shared context such as
-- "a cup of _ and", or a word-form rule such as "-our/-or", as `kind` says: template, context or rule.
CREATE TABLE support (
    phrase TEXT NOT NULL, alternative TEXT NOT NULL, rank INTEGER NOT NULL, kind TEXT NOT NULL,
    label TEXT NOT NULL, quote INTEGER NOT NULL REFERENCES quotes, PRIMARY KEY (phrase, alternative, rank)
) WITHOUT ROWID;

-- Each call of `verify`, so that `replay` can judge its pairs again. `pairs` is a JSON list of two keys each.
CREATE TABLE verifications (id INTEGER PRIMARY KEY, source TEXT, pairs TEXT NOT NULL);
