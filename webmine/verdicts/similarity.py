"""One graded similarity for any two phrases, from the model's verdicts on them and on their words."""

from collections.abc import Sequence

import numpy as np

from webmine.evidence import Evidence
from webmine.evidence import kinds as k
from webmine.records import RELATIONS
from webmine.text import tokenize
from webmine.verdicts.verdicts import Verdicts, judge

SHARPNESS = 1.5  # One close match counts for more than several loose ones.
LONGEST = 12  # words of a phrase that are aligned


def graded_similarity(evidence: Evidence, verdicts: Verdicts, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
    """Most long phrases are too rare to have contexts of their own, so their words are also matched one to one."""
    phrases = sorted({phrase for pair in pairs for phrase in pair})
    weighed = {phrase: _weighed_words(evidence, phrase) for phrase in phrases}
    long = [row for row, (a, b) in enumerate(pairs) if max(len(weighed[a]), len(weighed[b])) > 1]
    single = evidence.inventory.lookup.single
    words = sorted({(x, y) for row in long for x in weighed[pairs[row][0]] for y in weighed[pairs[row][1]]})
    words = [(x, y) for x, y in words if x != y and single[x] >= 0 and single[y] >= 0]
    terms = single[np.array(words, np.int64).reshape(-1, 2)].astype(np.int64)
    alike = dict(zip(words, judge(evidence, terms).similarity.tolist() if words else [], strict=True))

    similarity = verdicts.similarity.copy()
    same = verdicts.probabilities[:, [RELATIONS.index("equivalent"), RELATIONS.index("variant")]].sum(axis=1)
    for row in long:
        first, second = weighed[pairs[row][0]], weighed[pairs[row][1]]
        matches = np.array([[1 if x == y else alike.get((x, y), 0) for y in second] for x in first]) ** SHARPNESS
        ahead = np.average(matches.max(axis=1), weights=[*first.values()])
        back = np.average(matches.max(axis=0), weights=[*second.values()])
        similarity[row] = max(ahead * back, same[row]) ** (0.5 / SHARPNESS)  # the root restores the scale of one word
    return similarity


def _weighed_words(evidence: Evidence, phrase: str) -> dict[int, float]:
    """A phrase's lemmas, each weighed by how rare it is."""
    traits = evidence.vocabulary.traits
    words = evidence.vocabulary.translate(tokenize(phrase))
    words = words[traits.kind[words] >= k.NOMINAL][:LONGEST] if (traits.kind[words] >= k.NOMINAL).any() else words[:1]
    weights = np.log(traits.count[0] / (traits.count[words] + 1) + 1.5)
    return dict(zip(traits.lemma[words].tolist(), weights.tolist(), strict=True))
