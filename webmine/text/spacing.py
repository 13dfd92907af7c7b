"""From tokens back to text, spaced as people write it."""

from collections.abc import Sequence

from webmine.text.characters import LETTER, MARK, class_of, is_ideograph

_NO_SPACE_BEFORE = frozenset(",.;:!?%)]}-/_–@°”’")
_NO_SPACE_AFTER = frozenset("([{-/_–@°$£€#“")
_EXTENSIONS = frozenset({"com", "org", "net", "gov", "edu", "io", "js", "py", "txt", "html", "json", "pdf"})


def join_tokens(tokens: Sequence[str]) -> str:
    """Text that tokenises to these tokens: "x-ray", "parkinson's disease", "such as a, b"."""
    parts = list(tokens[:1])
    for at in range(1, len(tokens)):
        parts.append(tokens[at] if _glued(tokens, at) else " " + tokens[at])
    return "".join(parts)


def _glued(tokens: Sequence[str], at: int) -> bool:
    before, token = tokens[at - 1], tokens[at]
    first = token[:1] or " "
    if first > "\x7f" and class_of(first) == MARK:
        return False
    if token in _NO_SPACE_BEFORE or before in _NO_SPACE_AFTER:
        return True
    if first in "'’‘":
        return class_of(token[1]) <= LETTER if len(token) > 1 else before.endswith("s")
    if '"' in (before, token):
        return tokens[:at].count('"') % 2 == 1
    if before == "." and at > 1 and token.isalpha():
        initials = len(token) == len(tokens[at - 2]) == 1 and "".join(tokens[at - 4 : at]) not in ("e.g.", "i.e.")
        return initials or token in _EXTENSIONS  # u.s., node.js
    return is_ideograph(first) and is_ideograph(before[:1])
