"""Keeping corpus text on its line."""

import re

# What ends a line or a cell, steers a terminal, or may not stand in XML.
UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffe\uffff]+")


def one_line(text: str) -> str:
    return (text if text.isprintable() else UNSAFE.sub(" ", text)).strip()
