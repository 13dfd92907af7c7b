"""The apostrophe that keeps a spreadsheet from running a cell as a formula: put on by exports, taken off on reading."""

import re

# Also after a comma or a semicolon, where a spreadsheet with other settings starts a new cell.
FORMULA = r"'*[-=+@＝＋－＠]"
UNGUARDED = re.compile(rf"[,;](?={FORMULA})")
GUARDED = re.compile(rf"(?<=[,;])'(?={FORMULA})")


def guard(cell: str) -> str:
    marked = "," + cell
    return UNGUARDED.sub(r"\g<0>'", marked)[1:] if UNGUARDED.search(marked) else cell


def unguard(cell: str) -> str:
    return GUARDED.sub("", "," + cell)[1:] if "'" in cell else cell
