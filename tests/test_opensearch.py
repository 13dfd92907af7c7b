"""A real OpenSearch for matching, mappings and loading; scripted replies for faults that it cannot be made to show."""

import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st
from services import QUICK, ask, ask_one, call, status, texts

from webmine.errors import SourceRefused, WebmineError
from webmine.records import Document
from webmine.sources import SourceOptions, open_source, opensearch_loader
from webmine.text import sentences, tokenize

MAPPING = {"docs": {"mappings": {"properties": {"text": {"type": "text"}}}}}
DOCUMENTS = [
    Document("Metals such as tin melt. Gases, such as neon, glow.\nC++ isn't C", "Notes", "https://example.org/1"),
    Document("We drank espresso. Is a type of coffee so strong legal? METALS SUCH AS TIN bend.", "Café"),
]


def entry(total, relation="eq", **changes):
    hits = {"total": {"value": total, "relation": relation}, "hits": []}
    return {"timed_out": False, "_shards": {"total": 1, "failed": 0}, "hits": hits, "status": 200} | changes


def responses(*entries):
    return {"responses": entries}


def fill(url, *documents, **properties):
    """An index such as a user already has."""
    call("PUT", url, {"mappings": {"properties": properties}})
    for document in documents:
        call("POST", f"{url}/_doc", document)
    call("POST", f"{url}/_refresh")
    return f"opensearch+{url}"


def load(url, documents):
    return asyncio.run(opensearch_loader.load(documents, f"opensearch+{url}", SourceOptions(**QUICK)))


def opened(url):
    async def checked():
        source = open_source(f"opensearch+{url}")
        await source.count([])
        await source.close()
        return source

    return asyncio.run(checked())


@pytest.mark.parametrize(
    "bad",
    [
        entry(0, timed_out=True),
        entry(0, _shards={"total": 2, "failed": 1}),
        entry(0, _shards={"total": 0, "failed": 0}),
        {"error": {"type": "rejected_execution_exception"}, "status": 429},
        {"error": {"type": "search_phase_execution_exception"}, "status": 503},
        {"hits": {"total": 0}},
    ],
)
def test_a_bad_entry_is_no_zero_and_only_it_is_asked_again(serve, bad):
    server = serve(MAPPING, responses(entry(3), bad, entry(0)), responses(entry(260)))
    answers = ask(f"opensearch+{server.url}/docs", "a", "b", "c")
    assert [(answer.count, answer.requests) for answer in answers] == [(3, 3), (260, 0), (0, 0)]
    assert len(server.seen[2].lines()) == 2 and b'"query":"b"' in server.seen[2].body

    lasting = serve(MAPPING, responses(entry(3), bad), responses(bad))
    good, failure = ask(f"opensearch+{lasting.url}/docs", "a", "b")
    assert (good.count, failure.count, failure.permanent, len(lasting.seen)) == (3, None, False, 5)


def test_batches_and_one_look_at_the_mapping(serve):
    server = serve(MAPPING, lambda seen: responses(*[entry(10_000, "gte")] * (len(seen.lines()) // 2)))
    answers = ask(f"opensearch+{server.url}/docs", *"abcde", batch=2, key="hush")
    assert [answer[:2] for answer in answers] == [("at_least", 10_000)] * 5
    assert [seen.path for seen in server.seen] == ["/docs/_mapping"] + ["/docs/_msearch"] * 3
    seen = server.seen[1]
    assert (seen.headers["Content-Type"], seen.headers["Authorization"]) == ("application/x-ndjson", "ApiKey hush")
    assert seen.body.endswith(b"\n") and seen.lines()[0] == {"allow_partial_search_results": False}
    assert seen.lines()[1]["track_total_hits"] is True


def test_a_reply_with_entries_missing_answers_nothing(serve):
    answers = ask(f"opensearch+{serve(MAPPING, responses(entry(7))).url}/docs", "a", "b")
    assert [answer.error for answer in answers] == ["unexpected reply"] * 2


def test_a_rejected_batch_is_halved_until_the_culprit_is_alone(serve):
    def reply(seen):
        return status(413) if b'"query":"big"' in seen.body else responses(*[entry(1)] * (len(seen.lines()) // 2))

    answers = ask(f"opensearch+{serve(MAPPING, reply).url}/docs", "a", "b", "big", "c")
    assert [(answer.count, answer.permanent) for answer in answers] == [
        (1, False),
        (1, False),
        (None, True),
        (1, False),
    ]


def test_elasticsearchs_spelling_of_the_offset_option_is_adopted(serve):
    unknown = status(400, {"error": {"reason": "[highlight] unknown field [max_analyzer_offset]"}})
    server = serve(MAPPING, lambda seen: responses(entry(4)) if b"max_analyzed_offset" in seen.body else unknown)
    assert ask_one(f"elasticsearch+{server.url}/docs", "tin").count == 4


def test_a_wrong_password_is_refused_and_not_shown(serve):
    server = serve(status(401, "Unauthorized ann:hush"))
    with pytest.raises(SourceRefused, match="OPENSEARCH_CREDENTIALS") as refusal:
        ask_one(f"opensearch+{server.url.replace('//', '//ann:hush@')}/docs", "tin")
    assert "hush" not in str(refusal.value) and len(server.seen) == 1


def test_a_users_index_gives_whole_sentences_and_counts_pages(opensearch):
    long = "Miners who spent their lives underground knew well that " + "very " * 30 + "soft metals such as tin pay."
    text = f"Metals such as tin melt. {'Filler goes here. ' * 80}{long} The end."
    spec = fill(opensearch, {"body": {"en": text}, "meta": {"name": ["Ores"]}, "url": "u"}, {"body": {"en": "Tin."}})
    some, none = ask(spec, "metals such as tin", 'tin" OR "x', text_field="body.en", title_field="meta.name")
    assert some[:3] == ("exact", 1, [("Metals such as tin melt.", "Ores", "u"), (long, "Ores", "u")])
    assert none[:2] == ("exact", 0)


@pytest.mark.parametrize("limit", [30, None])
def test_a_users_index_does_not_fool_us(opensearch, limit):
    spec = fill(opensearch, *(document._asdict() for document in DOCUMENTS), {"text": "Dr. Wu knows C well."})
    across, symbols, title, nothing = ask(spec, "espresso is a type of coffee", "C#", "Dr. Wu knows", "&", limit=limit)
    assert across[:2] == symbols[:2] == ("at_least", 0)
    assert title[:2] == ("exact", 1)
    assert (nothing.count, nothing.permanent) == (None, True)


def test_a_document_too_long_to_highlight_is_still_counted(opensearch):
    spec = fill(opensearch, {"text": "Filler goes here. " * 60_000 + "Metals such as tin melt."})
    assert ask_one(spec, "such as tin")[:2] == ("exact", 1)


def test_a_stemming_analyser_is_warned_of_and_never_exact(opensearch, caplog):
    spec = fill(opensearch, {"text": "Tin is a type of metal."}, text={"type": "text", "analyzer": "english"})
    assert [answer[:2] for answer in ask(spec, "type of metal", "is a")] == [("estimate", 1), ("at_least", 0)]
    assert "the analyser english" in caplog.text


@pytest.mark.parametrize(
    ("suffix", "field", "message"),
    [
        ("-absent", "text", "no such index"),
        ("-absent*", "text", "no index matches"),
        ("", "txet", "no field 'txet'. Choose one with --text-field: text"),
        ("", "tag", "'tag' cannot be searched for phrases"),
        ("", "bag", "'bag' cannot be searched for phrases"),
    ],
)
def test_what_would_give_quiet_zeros_is_refused(opensearch, suffix, field, message):
    spec = fill(
        opensearch, text={"type": "text"}, tag={"type": "keyword"}, bag={"type": "text", "index_options": "docs"}
    )
    with pytest.raises(SourceRefused, match=message):
        ask_one(spec + suffix, "tin", text_field=field)


def test_a_loaded_index_matches_as_a_local_one_does(opensearch):
    assert load(opensearch, DOCUMENTS)[1:3] == (2, 6)
    phrases = ["metals such as tin", ", such as", "gases such as", "espresso is a type", "c++", "c#", "isn't"]
    assert [answer[:2] for answer in ask(f"opensearch+{opensearch}", *phrases, limit=None)] == [
        ("exact", count) for count in [2, 1, 0, 0, 1, 0, 1]
    ]
    assert sorted(ask_one(f"opensearch+{opensearch}", phrases[0]).snippets) == [
        ("METALS SUCH AS TIN bend.", "Café", ""),
        ("Metals such as tin melt.", "Notes", "https://example.org/1"),
    ]
    capabilities = opened(opensearch).capabilities
    assert (capabilities.punctuation, capabilities.unit) == (True, "sentences")


def test_counts_pass_ten_thousand_and_samples_are_spread_and_repeatable(opensearch, monkeypatch):
    monkeypatch.setattr(opensearch_loader, "BULK_BYTES", 100_000)
    load(opensearch, (Document(f"Cart {number} holds tin.") for number in range(10_500)))
    first, again = ask(f"opensearch+{opensearch}", "holds tin", "holds tin")
    assert first[:2] == ("exact", 10_500) and first.snippets == again.snippets
    numbers = [int(text.split()[1]) for text in texts(first)]
    assert len(numbers) == 30 and max(numbers) - min(numbers) > 5000


def test_loading_again_replaces_and_a_failed_load_harms_nothing(opensearch):
    def broken():
        yield Document("Tin tin.")
        raise WebmineError("bad line")

    load(opensearch, DOCUMENTS)
    fingerprint = opened(opensearch).fingerprint
    for documents, message in [(broken(), "bad line"), ([Document(" ")], "no text")]:
        with pytest.raises(WebmineError, match=message):
            load(opensearch, documents)
    assert len(call("GET", f"{opensearch}*")) == 1
    load(opensearch, DOCUMENTS)
    assert (opened(opensearch).fingerprint, ask_one(f"opensearch+{opensearch}", "tin").count) == (fingerprint, 2)
    load(opensearch, DOCUMENTS[:1])
    assert opened(opensearch).fingerprint != fingerprint
    assert (ask_one(f"opensearch+{opensearch}", "tin").count, len(call("GET", f"{opensearch}*"))) == (1, 1)


def test_what_a_killed_load_left_is_never_searched_and_is_cleared_away(opensearch):
    left = f"{opensearch}-webmine-0"
    call("PUT", left, {"mappings": {"_meta": {"webmine": {"alias": opensearch.rpartition("/")[2]}}}})
    with pytest.raises(SourceRefused, match="not finished"):
        ask_one(f"opensearch+{left}", "tin")
    load(opensearch, DOCUMENTS)
    assert len(call("GET", f"{opensearch}*")) == 1


def test_a_users_index_is_never_overwritten(opensearch):
    spec = fill(opensearch, {"text": "Mine."})
    with pytest.raises(WebmineError, match="already exists"):
        load(opensearch, DOCUMENTS)
    assert ask_one(spec, "mine").count == 1


def test_a_name_that_the_server_rejects_is_explained(opensearch):
    with pytest.raises(WebmineError, match="must be lowercase"):
        load(f"{opensearch}-UPPER", DOCUMENTS)


@pytest.mark.parametrize(("kind", "attempts"), [("cluster_block_exception", 4), ("mapper_parsing_exception", 1)])
def test_an_item_that_fails_inside_a_200_fails_the_load(serve, kind, attempts):
    items = {"errors": True, "items": [{"index": {"error": {"type": kind, "reason": "no room"}}}]}
    server = serve(lambda seen: items if seen.path.endswith("_bulk") else {})
    with pytest.raises(WebmineError, match=f"{kind}: no room"):
        load(f"{server.url}/docs", DOCUMENTS)
    assert [seen.method for seen in server.seen] == ["GET", "PUT", *["POST"] * attempts, "DELETE"]


@given(st.lists(st.text() | st.text("aB .?\n'é\0"), min_size=1, max_size=4))
def test_the_loader_splits_text_as_the_tokeniser_does(documents):
    expected = [
        (n, s, " ".join(tokenize(s))) for n, text in enumerate(documents) for s in sentences(text.replace("\0", " "))
    ]
    assert list(opensearch_loader._split(documents)) == expected
