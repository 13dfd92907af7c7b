"""The one tokeniser that serves corpus, queries and snippets."""

from webmine.text.spacing import join_tokens
from webmine.text.strings import MAX_PHRASE_CHARACTERS, find_phrase, phrase_key, sentences, token_spans, tokenize

__all__ = ["MAX_PHRASE_CHARACTERS", "find_phrase", "join_tokens", "phrase_key", "sentences", "token_spans", "tokenize"]
