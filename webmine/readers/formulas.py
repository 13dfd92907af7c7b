"""The apostrophe that keeps a spreadsheet from running a cell as a formula: put on by exports, taken off on reading."""

import re

# Also after a comma or a semicolon, where a spreadsheet with other settings starts a new cell.
FORMULA = r"'*[-=+@＝＋－＠]"
UNGUARDED = re.compile(rf"[,;](?={FORMULA})")
GUARDED = re.compile(rf"(?<=[,;])'(?={FORMULA})")


def guard(cell: str) -> str:
    return UNGUARDED.sub(_with_apostrophe, "," + cell)[1:]


def unguard(cell: str) -> str:
    return GUARDED.sub("", "," + cell)[1:] if "'" in cell else cell


def _with_apostrophe(separator: re.Match[str]) -> str:
    return separator[0] + "'"
