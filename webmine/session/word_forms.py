"""Reading a session's word forms."""

from typing import NamedTuple

from webmine.records import Snippet
from webmine.session.file import Session
from webmine.session.frames import stored_quote
from webmine.session.lookup import Phrase, spelling


class WordForm(NamedTuple):
    """Another form of a phrase. `support` is the number of pairs that bear its rule out."""

    form: str
    kind: str  # inflection, spelling, spacing or abbreviation
    rule: str
    support: int
    score: float
    quote: Snippet | None


def word_forms_of(session: Session, phrase: Phrase) -> list[WordForm]:
    """A phrase's inflections, other spellings, and abbreviations or expansions, in that order and the best first."""
    rows = session.db.execute(
        f"""WITH forms (key) AS (VALUES {", ".join(["(?)"] * len(phrase.forms))}), found AS (
            SELECT form, kind, rule, score, form_quote FROM word_forms WHERE phrase IN forms
            UNION ALL SELECT phrase, kind, rule, score, quote FROM word_forms WHERE form IN forms
        )
        SELECT form, kind, rule, support, max(score), form_quote FROM found JOIN word_rules USING (kind, rule)
        WHERE form != ? GROUP BY form ORDER BY kind != 'inflection', kind DESC, 5 DESC, form""",
        [*phrase.forms, phrase.key],
    ).fetchall()
    return [
        WordForm._make([spelling(session, form), *rest, stored_quote(session, quote)]) for form, *rest, quote in rows
    ]


def spelling_rules(session: Session) -> set[str]:
    return {rule for (rule,) in session.db.execute("SELECT rule FROM word_rules WHERE kind = 'spelling'")}
