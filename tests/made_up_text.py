"""A generated text in which the word forms and the frames are known, because they were put there."""

import random
import shutil
from itertools import product

import pytest

import webmine

SPELLINGS = [
    ("colour", "color"),
    ("harbour", "harbor"),
    ("flavour", "flavor"),
    ("rumour", "rumor"),
    ("armour", "armor"),
]
SPACINGS = [("rainforest", "rain forest"), ("byproduct", "by-product"), ("château", "chateau")]
CONTRASTS = [("macrocosm", "microcosm"), ("macrofossil", "microfossil"), ("macroclimate", "microclimate")]
STRANGERS = [("scouring", "scoring")]  # These differ as a rule says, and share no context.
NOUN_SENTENCES = ["The {0} {word} of the {1} is in the {2}.", "A {word} with {0} is for the {1} {2}."]


def sentences():
    draw = random.Random(0)
    nonsense = ["".join(letters) for letters in product("bdfgklmnptvz", "aeiou", "bdgkmnptvz", "aiou", "kmn")]
    draw.shuffle(nonsense)

    def fresh(count):
        return [nonsense.pop() for _ in range(count)]

    topics = [*SPELLINGS, *SPACINGS, *CONTRASTS, *([word] for word in STRANGERS[0]), ("lantern", "lanterns")]
    for words in [*topics, *([word, f"{word}s"] for word in fresh(150))]:
        company = fresh(5)
        for word, sentence in product(words, NOUN_SENTENCES * 10):
            yield sentence.format(*draw.sample(company, 3), word=word)
    for large, small in CONTRASTS:
        yield f"It is either {large} or {small}."
        yield f"We saw both {small} and {large} there."
    for place in fresh(6):
        yield f"The tidal energy council (TEC) is in the {place}."
        yield f"The harvest mouse (QRX) is in the {place}."

    for active, passive in ("wrote", "written"), ("founded", "founded"), ("painted", "painted"):
        base = {"wrote": "write"}.get(active, active[:-2])
        for person, work in zip(map(str.capitalize, fresh(60)), fresh(60), strict=True):
            yield f"Then {person} {active} the {work}."
            yield f"The {work} was {passive} by {person}."
            yield f"They will {base} the {work}, and they have {passive} it."
            yield f"Then {person} never burned the {work}."
    for verbs in ("open", "seal"), ("unlock", "unbolt"):
        for (person, work), verb in product(zip(fresh(30), fresh(30), strict=True), verbs):
            yield f"Then {person.capitalize()} {verb}ed the {work}."
            yield f"They will {verb} the {work}, and they have {verb}ed it."
    for work in fresh(3):
        yield f"They will open or seal the {work}."
    for drink, place in product(["coffee", "tea", "cocoa", "cider"], fresh(6)):
        yield f"There is a cup of {drink} in the {place}."
        yield f"The {place} has {drink} in place of water."
        yield f"The {place} has drinks such as {drink}."
        yield f"{drink.capitalize()} is a drink for the {place}."


@pytest.fixture(scope="session")
def made_up(tmp_path_factory):
    """A session mined from the text, to be read only."""
    folder = tmp_path_factory.mktemp("made_up")
    (folder / "text.txt").write_text("\n\n".join(sentences()), encoding="utf-8")
    webmine.mine(folder / "run.db", source=folder / "text.txt")
    return folder / "run.db"


@pytest.fixture
def made_up_copy(made_up, tmp_path):
    return shutil.copy(made_up, tmp_path / "copy.db")
