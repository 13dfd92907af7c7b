"""Word forms: spellings, spacings, abbreviations and inflections, as rules with their support."""
