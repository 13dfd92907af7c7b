"""The language that a session was last given."""

from collections.abc import Sequence
from typing import Any

from webmine.language import Language, language_from
from webmine.session.file import Session


def session_language(session: Session, definitions: Sequence[dict[str, Any]] = ()) -> Language:
    """With `definitions`, the contents of users' files, the session remembers those in place of any earlier ones."""
    language = language_from(definitions or session.setting("languages", []))
    if definitions:
        session.set("languages", definitions)
    return language
