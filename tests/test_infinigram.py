import json

import pytest
from services import ask_one, status, texts

from webmine.errors import SourceRefused


def gram(server, phrase="such as tin", **options):
    return ask_one(f"infinigram+{server.url}", phrase, **options)


def found(*segments):
    return {"cnt": sum(end - start for start, end in segments), "segment_by_shard": segments}


def document(before, match, after, **extra):
    return {"spans": [[before, None], [match, "0"], [after, None]], "token_ids": [1, 2], **extra}


def test_a_count_is_one_request_with_the_case_kept_and_no_quotes_or_extra_fields(serve):
    server = serve({"count": 0, "approx": False}, {"count": 9, "approx": True})
    assert gram(server, "Tin and lead", limit=None, index="v4_pileval_llama")[:2] == ("exact", 0)
    assert server.seen[0].json() == {"index": "v4_pileval_llama", "query_type": "count", "query": "Tin and lead"}
    assert gram(server, limit=None)[:2] == ("estimate", 9)


def test_picks_are_spread_evenly_and_stay_inside_the_ranges(serve):
    server = serve(found((100, 160), (7, 7), (500, 520)), document("Metals", "such as tin", "melt."))
    assert gram(server, limit=4)[:2] == ("exact", 80)
    picks = [(seen.json()["query_type"], seen.json()["s"], seen.json()["rank"]) for seen in server.seen[1:]]
    assert picks == [("get_doc_by_rank", *pick) for pick in [(0, 110), (0, 130), (0, 150), (2, 510)]]


def test_no_hits_cost_one_request(serve):
    answer = gram(serve(found((5, 5))))
    assert (answer.outcome, answer.count, answer.requests) == ("exact", 0, 1)


@pytest.mark.parametrize(
    ("spans", "expected"),
    [
        (("Go on. Metals", "such as tin", "melt. Next"), ["Metals such as tin melt."]),
        (("Metals", "such as tin", ", lead."), ["Metals such as tin, lead."]),
        (("Metals", " such as tin", " melt."), ["Metals such as tin melt."]),
        (("Trim", " such as tin", "sel shines."), []),
    ],
)
def test_snippets_are_built_from_spans(serve, spans, expected):
    answer = gram(serve(found((0, 1)), document(*spans)))
    assert (texts(answer), answer.count) == (expected, len(expected))


@pytest.mark.parametrize(("metadata", "url"), [(json.dumps({"metadata": {"url": "u"}}), "u"), ("{cut", ""), (None, "")])
def test_metadata_is_optional(serve, metadata, url):
    server = serve(found((0, 2)), {"blocked": True}, document("", "such as tin", "", metadata=metadata))
    assert [snippet.url for snippet in gram(server).snippets] == [url]


@pytest.mark.parametrize("phrase", ["tin AND lead", "tin\tOR lead", "x" * 1001])
def test_operators_and_long_phrases_are_never_sent(serve, phrase):
    answer = gram(serve({"count": 5}), phrase)
    assert (answer.permanent, answer.requests) == (True, 0)


def test_an_error_with_200_is_final(serve):
    assert gram(serve({"error": "The query is too long.", "count": 0}), limit=None)[1:] == (
        None,
        (),
        "phrase too long",
        1,
        True,
    )


def test_an_unknown_index_is_a_refusal(serve):
    with pytest.raises(SourceRefused, match="Invalid index"):
        gram(serve(status(400, {"error": "Invalid index."})))


def test_403_is_taken_for_throttling(serve):
    assert gram(serve(status(403), {"count": 5}), limit=None).count == 5


@pytest.mark.parametrize("count", [None, -1, "5", True, 1.5])
def test_what_is_no_count_is_a_failure(serve, count):
    assert gram(serve({"count": count}), limit=None).error == "unexpected reply"
