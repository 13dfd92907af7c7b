-- Senses, classes and the taxonomy.

-- Which sense of `phrase` an alternative belongs to. With no row it is the first; 0 means that it fits none.
-- `fit` says how typical of the sense it is, from 0 to 1.
CREATE TABLE sense_marks (
    phrase TEXT NOT NULL, alternative TEXT NOT NULL, sense INTEGER NOT NULL, fit REAL NOT NULL DEFAULT 1,
    PRIMARY KEY (phrase, alternative)
) WITHOUT ROWID;

-- A class's `name` is the broader phrase that its members share best. A member's `sibling` is its closest in the
-- class, and `score` is that pair's.
CREATE TABLE class_names (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE INDEX class_names_by_name ON class_names (name);
CREATE TABLE class_members (
    class INTEGER NOT NULL REFERENCES class_names, rank INTEGER NOT NULL, phrase TEXT NOT NULL,
    sibling TEXT NOT NULL, score REAL NOT NULL, PRIMARY KEY (class, rank)
) WITHOUT ROWID;
CREATE INDEX class_members_by_phrase ON class_members (phrase);

-- A concept is a sense of a phrase, with the senses of other phrases that mean the same. Rank 0 names it.
CREATE TABLE concepts (
    id INTEGER NOT NULL, rank INTEGER NOT NULL, phrase TEXT NOT NULL, sense INTEGER NOT NULL, PRIMARY KEY (id, rank)
) WITHOUT ROWID;
CREATE INDEX concepts_by_phrase ON concepts (phrase, sense);

-- The taxonomy's edges between concepts, each with the pair that it rests on: `alternative` is broader than `phrase`.
CREATE TABLE concept_links (
    narrower INTEGER NOT NULL, broader INTEGER NOT NULL, phrase TEXT NOT NULL, alternative TEXT NOT NULL,
    score REAL NOT NULL, PRIMARY KEY (narrower, broader)
) WITHOUT ROWID;
CREATE INDEX concept_links_by_broader ON concept_links (broader, score DESC);

-- The alternations of each phrase that has several senses.
CREATE VIEW senses AS
WITH ambiguous AS (SELECT DISTINCT phrase FROM sense_marks WHERE sense > 1),
sided AS (
    SELECT phrase, alternative, relation, score, status FROM alternations WHERE phrase IN ambiguous
    UNION ALL
    SELECT alternative, phrase,
        CASE relation WHEN 'broader' THEN 'narrower' WHEN 'narrower' THEN 'broader' ELSE relation END, score, status
    FROM alternations WHERE alternative IN ambiguous
)
SELECT s.phrase, coalesce(m.sense, 1) AS sense, s.alternative, relation, score, status, q.text AS quote, title, url
FROM sided AS s
LEFT JOIN sense_marks AS m ON m.phrase = s.phrase AND m.alternative = s.alternative
LEFT JOIN quotes AS q ON q.id = coalesce(
    (SELECT quote FROM support WHERE phrase = s.phrase AND alternative = s.alternative AND rank = 0),
    (SELECT quote FROM support WHERE phrase = s.alternative AND alternative = s.phrase AND rank = 0)
)
WHERE m.sense IS NOT 0 AND relation != 'unconfirmed'
ORDER BY 1, 2, score DESC, 3;

-- Members as reviewed: one is gone if a reviewer denied that it is under the name, or that it has its sibling.
-- The quote is of the member with the name, or else with the sibling.
CREATE VIEW classes AS
SELECT class, name, m.phrase AS member, rank, sibling, score, q.text AS quote, title, url
FROM class_members AS m JOIN class_names AS c ON c.id = m.class
LEFT JOIN quotes AS q ON q.id = coalesce(
    (SELECT quote FROM support WHERE phrase = m.phrase AND alternative = c.name AND rank = 0 AND kind = 'template'),
    (SELECT quote FROM support WHERE phrase = c.name AND alternative = m.phrase AND rank = 0 AND kind = 'template'),
    (SELECT quote FROM support WHERE phrase = m.phrase AND alternative = m.sibling AND rank = 0),
    (SELECT quote FROM support WHERE phrase = m.sibling AND alternative = m.phrase AND rank = 0)
)
WHERE NOT EXISTS (
    SELECT 1 FROM decisions AS d WHERE d.phrase = m.phrase AND (
        d.alternative = c.name AND (decision = 'rejected' OR relation != 'broader')
        OR d.alternative = m.sibling AND (decision = 'rejected' OR relation IN ('broader', 'narrower'))
    )
    UNION ALL
    SELECT 1 FROM decisions AS d WHERE d.alternative = m.phrase AND (
        d.phrase = c.name AND (decision = 'rejected' OR relation != 'narrower')
        OR d.phrase = m.sibling AND (decision = 'rejected' OR relation IN ('broader', 'narrower'))
    )
)
ORDER BY class, rank;

CREATE VIEW taxonomy AS
SELECT n.phrase AS narrower, n.sense AS narrower_sense, b.phrase AS broader, b.sense AS broader_sense, score,
    l.phrase, l.alternative, q.text AS quote, title, url
FROM concept_links AS l
JOIN concepts AS n ON n.id = l.narrower AND n.rank = 0 JOIN concepts AS b ON b.id = l.broader AND b.rank = 0
LEFT JOIN quotes AS q ON q.id = coalesce(
    (SELECT quote FROM support WHERE phrase = l.phrase AND alternative = l.alternative AND rank = 0),
    (SELECT quote FROM support WHERE phrase = l.alternative AND alternative = l.phrase AND rank = 0)
)
ORDER BY 3, 4, score DESC, 1, 2;
