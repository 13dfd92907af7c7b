import asyncio

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webmine.corpus import build_index
from webmine.gather.queries.asking import Asker
from webmine.gather.queries.links import links_of
from webmine.gather.queries.planning import Doubt, Inquiry
from webmine.gather.visits.candidates import Context, Skim, Subject, specific_contexts
from webmine.language import load_language
from webmine.records import Document, Snippet
from webmine.session import Session
from webmine.session.answers import Answers
from webmine.session.frontier import Frontier, Stop
from webmine.sources.local import LocalSource

LANGUAGE = load_language()


@pytest.fixture(scope="module")
def inquire(tmp_path_factory):
    """Runs `steps(inquiry)` on an index of these sentences, and gives the inquiry."""

    def run(sentences, steps, effort=1_000):
        async def main():
            inquiry = Inquiry(Asker(Answers.of(session, source), source), LANGUAGE, effort, 1_000)
            await steps(inquiry)
            return inquiry

        folder = tmp_path_factory.mktemp("planning")
        build_index([Document("\n".join(sentences))], folder / "idx")
        source = LocalSource(folder / "idx")
        with Session(folder / "run.db", create=True) as session:
            return asyncio.run(main())

    return run


def asked(inquiry):
    return [query.phrase for query in inquiry.answers]


def test_templates_share_links_and_keep_their_direction():
    links = {link[:3]: link.relations for link in links_of(LANGUAGE, True)}
    assert links[False, ("or",), False] >= {"sibling", "opposite"}
    assert links[False, ("is", "an"), False] == {"broader"}
    assert links[True, ("such", "as"), False] == {"narrower"}
    assert all(word.isalnum() for link in links_of(LANGUAGE, False) for word in link.words)


def test_nothing_is_asked_of_a_phrase_whose_every_sentence_is_known(inquire):
    async def steps(inquiry):
        await inquiry.ask(inquiry.forms("tin"), 5, 2, bare=True)
        await inquiry.ask_half_filled("tin", 5, 100)
        await inquiry.ask_filled([Doubt("tin", "metal"), Doubt("metal", "tin")], 5, 100)

    assert asked(inquire(["Tin is a metal.", "We melt tin."], steps)) == ["tin", "tins"]


def test_half_filled_queries_grow_only_where_hits_are_unseen(inquire):
    async def steps(inquiry):
        for _ in range(3):
            await inquiry.ask_half_filled("tin", 2, 500)

    queries = asked(inquire(["Tin is soft.", "Tin is grey.", "Tin is a metal.", "We use tin and other metals."], steps))
    assert {"tin is", "tin is a", "tin and"} <= set(queries)
    assert not {"tin is a type", "tin and other"} & set(queries)


def test_filled_templates_start_with_the_likely_relation_and_keep_to_the_effort(inquire):
    async def steps(inquiry):
        await inquiry.ask_filled([Doubt("tin", "lead", {"sibling": 0.01}), Doubt("tin", "metal", {"broader": 1})], 5, 9)

    queries = asked(inquire(["Tin is a metal."], steps, effort=6))
    assert len(queries) == 6
    assert all("metal" in query and " or " not in query for query in queries)


def test_a_known_sibling_fills_the_third_slot(inquire):
    async def steps(inquiry):
        await inquiry.ask_lists([Doubt("tin", "lead")], ["zinc"], 5, 8)

    inquiry = inquire(["We mine tin, zinc and lead."], steps)
    assert {query.phrase: answer.count for query, answer in inquiry.answers.items()}["tin, zinc and lead"] == 1


@settings(max_examples=15)
@given(
    st.lists(st.lists(st.sampled_from(["tin", "lead", "or", "and"]), min_size=2, max_size=6), min_size=1, max_size=9)
)
def test_skipping_never_loses_a_hit(inquire, sentences):
    async def steps(inquiry):
        await inquiry.ask([("tin",), ("tins",)], 3, 2, bare=True)
        await inquiry.ask_half_filled("tin", 3, 500)
        await inquiry.ask_filled([Doubt("tin", "lead")], 100, 500)

    texts = [f"So {' '.join(words)} here." for words in sentences]
    seen = {snippet.text for answer in inquire(texts, steps).answers.values() for snippet in answer.snippets}
    hits = ("tin or lead", "lead or tin", "tin and lead", "lead and tin")
    assert {text for text in texts if any(hit in text for hit in hits)} <= seen


def test_a_faint_lead_waits_until_better_phrases_have_been_visited(tmp_path):
    def planned():
        waves = frontier.plan(4, lambda number, depth: 2, 200, "")
        return [[stop.phrase for stop in stops] for _, stops in waves.values()]

    build_index([Document("Tin.")], tmp_path / "idx")
    with Session(tmp_path / "run.db", create=True) as session:
        frontier = Frontier(Answers.of(session, LocalSource(tmp_path / "idx")))
        frontier.add([Stop("lead", 1, 0.5), Stop("tin", 1, 0.4), Stop("zinc", 1, 0.3), Stop("simply", 1, 0.01)])
        assert planned() == [["lead", "tin"], ["zinc"]]
        for phrase in "lead", "tin", "zinc":
            frontier.record(phrase, "visited", [])
        assert planned() == [["simply"]]


def test_contexts_reach_a_content_word_and_recurring_ones_come_first():
    texts = ["We drank a glass of ale.", "Two glasses? One glass of ale, please.", "It is ale that ferments.", "Ale."]
    contexts = specific_contexts([("ale",)], [*map(Snippet, texts)], LANGUAGE)
    assert contexts == [Context(("glass", "of"), True), Context(("that", "ferments"), False)]


def test_a_filler_ends_on_a_boundary():
    texts = [
        f"The {who} {verb} apple juice." for who in ("boy", "girl", "cook") for verb in ("had a glass of", "spilt")
    ]
    texts += ["The cook had a glass of ale.", "The ale was warm."]
    subject = Subject("ale", {Context(("glass", "of"), True): 4})
    assert Skim([*map(Snippet, texts)], LANGUAGE, [subject]).candidates(subject) == ["apple juice"]
