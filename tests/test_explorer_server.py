import http.client
import json
import socket
from urllib.parse import urlencode, urlsplit

import pytest
import small_session
from serving import serving
from small_session import add_wave, alternations, insert

from webmine.explorer import answers
from webmine.session import Session
from webmine.session.decisions import Review, decide

JSON = {"Content-Type": "application/json"}
REJECTION = {"phrase": "coffee", "alternative": "tea", "action": "reject"}


@pytest.fixture
def path(tmp_path):
    return small_session.build(tmp_path / "run.db")


@pytest.fixture
def send(path):
    with serving(path, other_names=["Lab.example"]) as url:

        def send(target, body=None, headers=None):
            connection = http.client.HTTPConnection(urlsplit(url).netloc)
            connection.request("POST" if body else "GET", target, body, headers or {})
            with connection.getresponse() as response:
                response.text = response.read().decode()
            connection.close()
            return response

        send.origin = url.rstrip("/")
        yield send


def ask(send, question, **query):
    response = send(f"/api/{question}?{urlencode(query)}")
    assert response.status == 200, response.text
    return json.loads(response.text)


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:1234", 200),
        ("[::1]:1234", 200),
        ("lab.example", 200),
        ("other.example", 403),
        ("localhost.other.example", 403),
        ("192.0.2.1", 403),
        ("", 403),
    ],
)
def test_only_our_own_names_are_answered(send, host, status):
    assert {send(target, headers={"Host": host}).status for target in ("/", "/api/overview")} == {status}


@pytest.mark.parametrize(
    "headers",
    [
        JSON | {"Origin": "https://other.example"},
        JSON | {"Origin": "null"},
        JSON | {"Origin": "http://127.0.0.1:1"},
        {"Content-Type": "text/plain"},
    ],
)
def test_no_write_from_another_origin(send, path, headers):
    assert send("/api/review", json.dumps(REJECTION), headers).status in (403, 415)
    assert send(f"/api/review?{urlencode(REJECTION)}").status == 405
    assert ("coffee", "tea") in alternations(path)


def test_a_write_from_the_page_is_stored_during_a_crawl(send, path):
    with Session(path, write=True):
        assert send("/api/review", json.dumps(REJECTION), JSON | {"Origin": send.origin}).status == 200
    assert ("coffee", "tea") not in alternations(path)


@pytest.mark.parametrize("body", ["{", "[]", '{"phrase": "tea"}', json.dumps(REJECTION | {"phrase": 1})])
def test_a_bad_body_is_refused_with_a_cause(send, body):
    response = send("/api/review", body, JSON)
    assert response.status == 400
    assert "Bad request" in response.text


@pytest.mark.parametrize(
    "target",
    ["best?relation=x&status=verified", "best?relation=sibling&status=verified&after=1", "phrase", "phrase?phrase=+"],
)
def test_a_bad_query_is_refused(send, target):
    assert send(f"/api/{target}").status == 400


def test_the_page_may_load_nothing_from_elsewhere(send):
    assert "default-src 'self'" in send("/").headers["Content-Security-Policy"]


def test_a_directed_list_holds_pairs_stored_either_way(send):
    pairs = ask(send, "best", relation="broader", status="verified")["pairs"]
    assert [(pair["phrase"], pair["alternative"]) for pair in pairs] == [
        ("coffee", "drinks"),
        ("espresso", "coffee"),
        ("tea", "drink"),
        ("drink", "liquid"),
    ]


@pytest.mark.parametrize("status, meanwhile", [("inferred", "reject"), ("reviewed", "undo")])
def test_pages_of_a_list_join_up_while_pairs_leave_it(send, path, status, meanwhile):
    with Session(path) as session, session.db.atomic():
        directions = ("broader", "narrower")
        rows = [(f"a{n}", f"b{n}", directions[n % 2], n % 3 / 3, "inferred") for n in range(120)]
        insert(session, "verdicts", rows)
        decide(session, [Review(*row[:2], "accept") for row in rows if status == "reviewed"])
    pages = [ask(send, "best", relation="broader", status=status)]
    while pages[-1]["next"]:
        with Session(path) as session:
            decide(
                session, [Review(pair["phrase"], pair["alternative"], meanwhile) for pair in pages[-1]["pairs"][::7]]
            )
        pages.append(ask(send, "best", relation="broader", status=status, after=pages[-1]["next"]))
    listed = [pair["phrase"] for page in pages for pair in page["pairs"]]
    assert sorted(listed) == sorted(row[row[2] == "narrower"] for row in rows)


def test_the_graph_runs_from_broad_to_narrow(send):
    graph = ask(send, "graph", phrase="coffee")
    assert graph["columns"] == [["liquid"], ["drinks"], ["coffee", "tea"], ["espresso"]]
    assert ["drinks", "tea"] in graph["edges"]


def test_a_long_crawl_is_thinned_and_keeps_its_last_wave(send, path):
    with Session(path, write=True) as session, session.db.atomic():
        for number in range(1, 1001):
            add_wave(session, number, queries=number, verified=0)
    waves = ask(send, "crawl")["waves"]
    assert 100 < len(waves) <= answers.PLOTTED
    assert waves[-1]["queries"] == 1000


def test_no_page_scans_a_table(path):
    small_session.add_meaning(path)
    small_session.add_syntax(path)
    with Session(path) as session:
        add_wave(session, 1, queries=1, verified=0)
        statements = []
        session.db.conn.set_trace_callback(statements.append)
        answers.review(session, "coffee", "tea", "accept")
        answers.overview(session)
        answers.search(session, "green cofee")
        answers.best(session, "broader", "verified")
        answers.best(session, "sibling", "reviewed")
        answers.phrase(session, "coffee")
        answers.phrase(session, "X brews Y")
        answers.graph(session, "coffee")
        answers.pair(session, "coffee", "espresso")
        answers.crawl(session)
        session.db.conn.set_trace_callback(None)
        steps = {step[3] for sql in statements for step in session.db.execute(f"EXPLAIN QUERY PLAN {sql}")}
    assert any(step.startswith("SEARCH") for step in steps)
    # The templates are all wanted, and the one scan of decisions asks only whether there is a first row.
    harmless = ("templates", "decisions USING COVERING INDEX")
    harmless += ("CONSTANT ROW", "VIRTUAL TABLE", "subquery", "SCAN forms", "SCAN found")  # a query's own results
    assert [step for step in steps if step.startswith("SCAN") and not any(map(step.count, harmless))] == []


def test_a_port_in_use_or_a_missing_session_is_a_short_error(cli, path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Try another --port" in cli("serve", path, "--port", taken.getsockname()[1]).stderr
    assert "no session" in cli("serve", path.with_name("missing.db"), "--port", 0).stderr
