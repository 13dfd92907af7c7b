"""All that webmine is told about a language: templates, function words and inflection, read from TOML files."""

from webmine.language.inflection import Form, Inflection
from webmine.language.language import Language, language_from, load_language, read_language_files
from webmine.language.templates import FAMILIES, Template

__all__ = [
    "FAMILIES",
    "Form",
    "Inflection",
    "Language",
    "Template",
    "language_from",
    "load_language",
    "read_language_files",
]
