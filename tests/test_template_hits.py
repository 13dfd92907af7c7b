import pytest
from hypothesis import given
from hypothesis import strategies as st

from webmine.evidence import Sample, read_evidence
from webmine.language import load_language
from webmine.records import Snippet

ENGLISH = load_language()


def hits(text, relation, *wanted, pages=1):
    """The whole hits that speak for a relation: {(x, y): sentences}."""
    snippets = [Snippet(text, url=f"page-{page}") for page in range(pages)]
    evidence = read_evidence(Sample(snippets), ENGLISH, wanted=wanted)
    found, counts = evidence.reading.hits, {}
    found = found.take(found.whole)
    for x, y, number, count in zip(found.x, found.y, found.template, found.count, strict=True):
        if ENGLISH.templates[number].relation == relation and not ENGLISH.templates[number].against:
            pair = evidence.inventory.key(x), evidence.inventory.key(y)
            counts[pair] = counts.get(pair, 0) + count
    return counts


def unordered(pairs):
    return set(map(frozenset, pairs))


def test_each_member_of_a_list_is_whole():
    text = "We stock gadgets such as fire door closers, egg timers and tyre pressure meters."
    found = hits(text, "broader", "fire door", "tyre pressure")
    assert set(found) == {(member, "gadgets") for member in ("fire door closers", "egg timers", "tyre pressure meters")}


@pytest.mark.parametrize(
    ("text", "x", "y"),
    [
        ("This drink is alcohol free.", "drink", "alcohol"),
        ("This drink is a sugar substitute.", "drink", "sugar"),
        ("The best loved form of tea is a brew.", "tea", "brew"),
        ("The best loved form of tea is oolong.", "tea", "oolong"),
        ("Birds other than hens, such as ducks, can stay.", "duck", "hen"),
        ("A seal is not a fish.", "seal", "fish"),
        ("I enjoy oolong. Is a type of tea like that grown here?", "oolong", "tea"),
        ("A tomcat is a farmer's friend.", "tomcat", "farmer"),
        ("The oboe is a member of the orchestra.", "oboe", "member"),
    ],
)
def test_a_misleading_sentence_gives_no_support(text, x, y):
    assert [pair for pair in hits(text, "broader", x, y) if pair[1] in (y, y + "s")] == []


def test_a_repeated_sentence_counts_once():
    assert list(hits("Sprockets are a kind of wizardry.", "broader", pages=500).values()) == [1]


@pytest.mark.parametrize("template", [t for t in ENGLISH.templates if t.relation == "broader" and not t.against])
def test_directed_templates_point_one_way(template):
    queries = ENGLISH.filled(template, "oboe", "instrument")
    for query in queries[:: max(1, len(queries) // 3)]:
        assert set(hits(query, "broader", "oboe", "instrument")) == {("oboe", "instrument")}, query


@pytest.mark.parametrize("template", ENGLISH.templates, ids=lambda template: template.pattern)
def test_each_example_fills_its_template(template):
    found = read_evidence(Sample([Snippet(template.example)]), ENGLISH).reading.hits
    assert ENGLISH.templates.index(template) in found.template[found.whole]


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        (
            "Rye, oats, barley and other grains keep well.",
            {("rye", "grains"), ("oats", "grains"), ("barley", "grains")},
        ),
        ("In winter, swans and other birds are hungry.", {("swans", "birds")}),
        ("The shawm (from the French) is a type of oboe.", {("shawm", "oboe")}),
        ("The boobook is a little species of owl.", {("boobook", "owl")}),
        ('It eats a fruit called "medlar".', {("medlar", "fruit")}),
    ],
)
def test_slots_reach_past_lists_asides_and_quotation_marks(text, pairs):
    assert set(hits(text, "broader")) == pairs


def test_the_end_of_a_list_is_no_alias():
    assert hits("Use rye, oats, or barley, if you have it.", "equivalent") == {}
    assert set(hits("Maize, or corn, is tall.", "equivalent")) == {("maize", "corn")}


@given(st.permutations(["tin", "zinc", "lead", "copper"]), st.sampled_from([" and ", ", and ", " or ", ", or "]))
def test_members_of_a_list_are_siblings_in_any_order(metals, last):
    found = hits(f"It is made of {', '.join(metals[:-1])}{last}{metals[-1]}.", "sibling")
    assert unordered(found) == unordered((a, b) for a in metals for b in metals if a != b)
