"""The kinds of token that boundaries are counted from. Function words get theirs from the language file."""

from webmine.language.language import WORD_CLASSES

# A content word is NOMINAL (a noun or its modifier) unless, where it stands, it is more like a verb or an adverb.
END, MARK, COMMA, QUOTE, OPENING, CLOSING, HYPHEN, NOMINAL, VERBAL = range(9)
(
    DEFINITE,
    INDEFINITE,
    DETERMINER,
    POSSESSIVE,
    PREPOSITION,
    INFINITIVE,
    CONJUNCTION,
    SUBORDINATOR,
    AUXILIARY,
    MODAL,
    SUBJECT,
    OBJECT,
    DEGREE,
    ADVERB,
    NUMERAL,
) = range(9, 9 + len(WORD_CLASSES))
KINDS = NUMERAL + 1

_MARKS = {"": END, ",": COMMA, '"': QUOTE, "'": QUOTE, "(": OPENING, ")": CLOSING, "-": HYPHEN}


def kind_of(word: str, word_classes: dict[str, str]) -> int:
    if word in word_classes:
        return DEFINITE + WORD_CLASSES.index(word_classes[word])
    if word[:1].isalpha():
        return NOMINAL
    return NUMERAL if word[:1].isalnum() else _MARKS.get(word, MARK)
