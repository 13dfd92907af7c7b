-- Word forms. `pairs` differ as a rule says, and `support` of them also share contexts.
-- `kind` is inflection, spelling, spacing or abbreviation.
CREATE TABLE word_rules (
    rule TEXT NOT NULL, kind TEXT NOT NULL, support INTEGER NOT NULL, pairs INTEGER NOT NULL, examples TEXT NOT NULL,
    PRIMARY KEY (kind, rule)
);

-- Every pair that a rule bears out, with a quote for each side. Only the commonest inflections are also verdicts.
CREATE TABLE word_forms (
    phrase TEXT NOT NULL, form TEXT NOT NULL, kind TEXT NOT NULL, rule TEXT NOT NULL, score REAL NOT NULL,
    quote INTEGER REFERENCES quotes, form_quote INTEGER REFERENCES quotes, PRIMARY KEY (phrase, form)
) WITHOUT ROWID;
CREATE INDEX word_forms_by_form ON word_forms (form);

-- Phrases with slots, each named by its commonest wording. A slot's class is what its fillers are kinds of.
CREATE TABLE frames (
    frame TEXT PRIMARY KEY, slots INTEGER NOT NULL, count INTEGER NOT NULL, x_class TEXT, y_class TEXT,
    quote INTEGER REFERENCES quotes
);

-- The wordings that are counted as one frame: "X writes Y", "X has written Y". `word` is a wording's longest.
CREATE TABLE frame_wordings (
    wording TEXT PRIMARY KEY, frame TEXT NOT NULL, count INTEGER NOT NULL, word TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX frame_wordings_by_word ON frame_wordings (word);
CREATE INDEX frame_wordings_by_frame ON frame_wordings (frame);

CREATE TABLE frame_fillers (
    frame TEXT NOT NULL, slot TEXT NOT NULL, rank INTEGER NOT NULL, phrase TEXT NOT NULL, text TEXT NOT NULL,
    count INTEGER NOT NULL, PRIMARY KEY (frame, slot, rank)
) WITHOUT ROWID;
CREATE INDEX frame_fillers_by_phrase ON frame_fillers (phrase);

-- `alternative` has its slots named as in `frame`: "X wrote Y", "Y was written by X". `shared` pairs of fillers were
-- seen in both, and where there is one, the quotes have the same pair.
CREATE TABLE frame_rules (
    frame TEXT NOT NULL, rank INTEGER NOT NULL, alternative TEXT NOT NULL, score REAL NOT NULL, shared INTEGER NOT NULL,
    quote INTEGER REFERENCES quotes, alternative_quote INTEGER REFERENCES quotes, PRIMARY KEY (frame, rank)
) WITHOUT ROWID;

-- What `bracket --save` was given. `strengths` has a number for each boundary between two leaves.
CREATE TABLE brackets (sentence TEXT PRIMARY KEY, tree TEXT NOT NULL, strengths TEXT NOT NULL);

-- The same for the session's own phrases, where they have constituents inside them.
CREATE TABLE phrase_brackets (phrase TEXT PRIMARY KEY, tree TEXT NOT NULL, strengths TEXT NOT NULL) WITHOUT ROWID;
