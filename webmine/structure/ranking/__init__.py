"""Terms ranked on request: more members of a set, and replacements that fit a sentence."""
