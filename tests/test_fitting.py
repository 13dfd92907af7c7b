import numpy as np

from fitting.boosting import boost
from fitting.examples import Examples
from fitting.training import gradients, train
from fitting.wordnet import WordNet, targets
from webmine.language import load_language
from webmine.records import RELATIONS
from webmine.verdicts.forest import load_forest
from webmine.verdicts.model import REVERSED, squash

# A few invented entries in the layout of WordNet's data files.
NOUNS = """\
00000001 05 n 01 grain 0 000 | gloss
00000002 05 n 02 maize 0 corn 0 001 @ 00000001 n 0000 | gloss
00000003 05 n 01 rye 0 001 @ 00000001 n 0000 | gloss
00000004 05 n 01 hammer 0 000 | gloss
"""
ADJECTIVES = """\
00000001 00 a 01 hot 0 001 ! 00000002 a 0101 | gloss
00000002 00 a 01 cold(a) 0 001 ! 00000001 a 0101 | gloss
"""


def examples(size):
    """The first feature of each term says which is the broader."""
    random = np.random.default_rng(0)
    shared, forward, backward = (random.normal(size=(size, 3)).astype("f") for _ in range(3))
    wanted = np.eye(8, dtype="f")[np.where(forward[:, 0] < backward[:, 0], 2, 3)]
    return Examples(shared, forward, backward, wanted, np.ones(size, "f"), np.zeros(size, bool), np.ones(size, bool))


def test_training_learns_a_direction():
    data = examples(20_000)
    model = train(data, hidden=(16, 8), epochs=10, rate=0.02)
    assert (model(*data[:3])[:, :-1].argmax(axis=1) == data.targets.argmax(axis=1)).mean() > 0.95


def test_boosting_learns_a_direction_and_a_turned_pair_only_turns_its_relation(tmp_path):
    data = examples(4_000)
    boost(data, trees=300, depth=3, rate=0.3).save(tmp_path / "forest.npz")
    forest = load_forest(tmp_path / "forest.npz")
    outputs = forest(*data[:3])
    assert (outputs[:, :-1].argmax(axis=1) == data.targets.argmax(axis=1)).mean() > 0.95
    assert np.allclose(forest(data.shared, data.backward, data.forward), outputs[:, REVERSED], atol=1e-6)


def test_gradients_agree_with_differences():
    data = examples(1_024)
    model = train(data, hidden=(6, 5), epochs=1)
    for name, weight in vars(model).items():
        setattr(model, name, weight.astype(float))

    def loss():
        outputs = squash(model.layers(*data[:3])[-1])
        return -((data.targets[:, :-1] * np.log(outputs[:, :-1])).sum() + np.log(1 - outputs[:, -1]).sum()) / 1_024

    for weight, slope in zip(vars(model).values(), gradients(model, list(data[:3]), data), strict=True):
        before = loss()
        weight.flat[2] += 1e-6
        assert np.isclose((loss() - before) / 1e-6, slope.flat[2], rtol=1e-2, atol=1e-6)


def test_wordnet_gives_each_relation(tmp_path):
    for name, text in {"noun": NOUNS, "adj": ADJECTIVES, "verb": "", "adv": ""}.items():
        (tmp_path / f"data.{name}").write_text(text)
    wordnet = WordNet(tmp_path, load_language())
    expected = {
        ("maize", "corn"): "equivalent",
        ("rye", "grains"): "broader",
        ("grain", "rye"): "narrower",
        ("rye", "corn"): "sibling",
        ("hot", "colder"): "opposite",
        ("rye", "hammer"): "unconfirmed",
    }
    for pair, relation in expected.items():
        assert RELATIONS[targets(*(wordnet.entry(key, False) for key in pair), False)[:-1].argmax()] == relation
