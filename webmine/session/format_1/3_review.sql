-- What a reviewer decided. `mine` and `replay` never touch this table, and a row needs no verdict or phrase behind it.
-- A decision covers its pair in either order and, through the lemmas, in every inflection.
CREATE TABLE decisions (
    phrase TEXT NOT NULL, alternative TEXT NOT NULL, relation TEXT NOT NULL,
    decision TEXT NOT NULL CHECK (decision IN ('accepted', 'relabelled', 'rejected')),
    phrase_lemma TEXT NOT NULL, alternative_lemma TEXT NOT NULL, decided_at TEXT NOT NULL,
    PRIMARY KEY (phrase, alternative)
) WITHOUT ROWID;
CREATE INDEX decisions_by_alternative ON decisions (alternative);
CREATE INDEX decisions_by_lemmas ON decisions (phrase_lemma, alternative_lemma);
CREATE INDEX decisions_by_alternative_lemma ON decisions (alternative_lemma);
CREATE INDEX decisions_by_time ON decisions (relation, decided_at);

-- The verdicts that no decision covers. Two forms of one lemma are covered only as they stand, so that rejecting
-- (leaf, leafs) says nothing of (leaf, leaves).
CREATE VIEW undecided AS
SELECT phrase, alternative, relation, score, status FROM verdicts AS v
WHERE NOT EXISTS (SELECT 1 FROM decisions) OR NOT (
    EXISTS (SELECT 1 FROM decisions AS d WHERE d.phrase = v.phrase AND d.alternative = v.alternative)
    OR EXISTS (SELECT 1 FROM decisions AS d WHERE d.phrase = v.alternative AND d.alternative = v.phrase)
    OR EXISTS (
        SELECT 1 FROM phrases AS p CROSS JOIN phrases AS a CROSS JOIN decisions AS d
        WHERE p.key = v.phrase AND a.key = v.alternative AND p.lemma != a.lemma AND (
            d.phrase_lemma = p.lemma AND d.alternative_lemma = a.lemma
            OR d.phrase_lemma = a.lemma AND d.alternative_lemma = p.lemma
        )
    )
);

-- The verdicts as reviewed: what `show` and `export` read. A reviewer's word verifies a pair, with a score of 1.
CREATE VIEW alternations (phrase, alternative, relation, score, status, decision) AS
SELECT phrase, alternative, relation, score, status, NULL FROM undecided
UNION ALL
SELECT phrase, alternative, relation, 1.0, 'verified', decision FROM decisions WHERE decision != 'rejected';
