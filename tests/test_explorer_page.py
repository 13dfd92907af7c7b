"""The explorer as a user meets it: `webmine serve`, in headless Chromium."""

import os
import shutil
import signal
import subprocess
import sys
from functools import partial

import pytest
import small_session
from cluster import wait_for
from serving import serving
from small_session import MARKUP, add_wave, alternations, insert

from webmine.session import Session

if not os.environ.get("CI"):
    pytest.importorskip("playwright", reason="needs the `browser` extra")
    if not shutil.which("chromium"):
        pytest.skip("needs `chromium` on the PATH", allow_module_level=True)

from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium") or "chromium is missing")


@pytest.fixture
def path(tmp_path):
    return small_session.build(tmp_path / "run.db")


@pytest.fixture
def page(browser, path):
    """Any script error, or any request to another server, fails the test."""
    faults = []
    with serving(path) as url, browser.new_context(base_url=url) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
        yield page
    assert faults == []


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


class Held:
    """Holds back the page's requests to an address, to force an order on what would be a race."""

    def __init__(self, page, address):
        self.page, self.routes, self.open = page, [], False
        page.route(address, lambda route: route.continue_() if self.open else self.routes.append(route))

    def first(self):
        wait_for(lambda: self.page.evaluate("0") or self.routes)
        return self.routes.pop(0)

    def release(self):
        self.open = True
        while self.routes:
            self.routes.pop(0).continue_()


def test_the_command_serves_until_interrupted(browser, path):
    command = [sys.executable, "-m", "webmine", "serve", path, "--port", "0"]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # A shell's background jobs inherit deafness to it.
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, preexec_fn=heed) as server:
        try:
            url = server.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            with browser.new_context() as context:
                page = context.new_page()
                page.goto(url)
                expect(page.locator(".pair")).to_contain_text(["coffee = Java"])
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0


def test_search_and_read_the_evidence_by_keyboard_alone(page):
    page.goto("/")
    press(page, "/")
    page.keyboard.type("Espr")
    expect(page.get_by_role("option")).to_have_text(["espresso"])
    press(page, "ArrowDown", "Enter")
    expect(page.locator("h1")).to_have_text("espresso")
    expect(page.locator(".claim")).to_have_text("coffee is more general than espresso")
    expect(page.locator("blockquote mark")).to_have_text(["Espresso", "coffee", "coffees", "espressos"])
    expect(page.locator(".quotes a")).to_have_attribute("href", "https://example.org/b")  # The file is no link.
    expect(page.get_by_role("row", name="X is a type of Y").locator("td")).to_have_text(["3", "0"])
    expect(page.get_by_role("row", name="Y(s) such as X").locator("td")).to_have_text(["0", "0"])
    press(page, "o")
    expect(page.locator("h1")).to_have_text("coffee")
    expect(page.locator(".contexts tr")).to_have_text(["a cup of coffee 10", "coffee is brewed4"])
    expect(page.locator(".graph a")).to_have_text(["liquid", "drinks", "coffee", "tea", "espresso"])
    expect(page.locator(".graph path")).to_have_count(4)


def test_each_sense_has_its_own_alternations_and_graph(page, path):
    small_session.add_meaning(path)
    page.goto("/#phrase=java")
    expect(page.locator(".words")).to_have_text(["coffee"])
    expect(page.locator(".graph a")).to_have_text(["drink", "Java"])
    page.get_by_role("link", name="2. island, Bali").click()
    expect(page.locator(".words")).to_have_text(["island", "Bali"])
    expect(page.locator(".graph a")).to_have_text(["island", "Java"])


def test_a_phrase_leads_to_the_frames_that_it_fills(page, path):
    small_session.add_syntax(path)
    page.goto("/#phrase=tea")
    page.get_by_role("link", name="X brews Y").click()
    expect(page.locator("h3.words")).to_have_text("Y is made by X")
    expect(page.locator("blockquote").last).to_have_text("Tea is made by the café.")


def test_review_from_the_keyboard(page, path):
    page.goto("/#relation=broader")
    expect(page.locator(".claim")).to_be_visible()
    press(page, "a", "r", "5", "r", "u")
    expect(page.locator("#notice")).to_have_text("drink, liquid: undone")
    expect(page.locator(".decision")).to_have_text(["accepted", "rejected", "now sibling"])
    rows = alternations(path)
    assert rows["coffee", "drinks"] == ("broader", 1.0, "verified", "accepted")
    assert ("espresso", "coffee") not in rows
    assert rows["tea", "drink"][0] == "sibling"
    assert rows["drink", "liquid"][-1] is None
    page.get_by_role("link", name="reviewed").click()
    expect(page.locator(".pair")).to_have_count(2)


def test_undo_goes_back_to_the_pair_just_decided(page, path):
    page.goto("/#phrase=coffee")
    expect(page.locator(".claim")).to_contain_text("Java")
    press(page, "j", "r")
    expect(page.locator(".graph a")).to_have_text(["coffee", "espresso"])
    press(page, "u")
    expect(page.locator(".graph a")).to_have_count(5)
    assert ("drinks", "coffee") in alternations(path)


def test_reviewing_runs_on_past_a_page_and_skips_nothing(page, path):
    with Session(path) as session, session.db.atomic():
        insert(session, "verdicts", [(f"a{n}", f"b{n}", "sibling", 1 - n / 100, "pending") for n in range(60)])
    page.goto("/#relation=sibling&status=pending")
    expect(page.locator(".pair")).to_have_count(50)
    writes, pages = Held(page, "**/api/review"), Held(page, "**/api/best?*")
    press(page, "r", "r", "r", *["j"] * 46)
    asked = pages.first()  # before any decision is stored, and answered after all are
    writes.release()
    expect(page.locator(".decision")).to_have_count(3)
    asked.continue_()
    expect(page.locator(".words")).to_have_text([f"a{n} · b{n}" for n in range(60)])


def test_the_next_view_waits_for_decisions_under_way(page):
    page.goto("/#relation=broader")
    expect(page.locator(".claim")).to_be_visible()
    writes = Held(page, "**/api/review")
    press(page, "a", "a")
    page.get_by_role("link", name="reviewed").click()
    writes.release()
    expect(page.get_by_role("link", name="reviewed")).to_have_attribute("aria-current", "true")
    expect(page.locator(".pair")).to_have_count(2)


def test_a_late_answer_does_not_replace_a_newer_one(page):
    evidence = Held(page, "**/api/pair?*")
    page.goto("/#relation=equivalent")
    late = evidence.first()
    undecided = late.fetch()
    evidence.release()
    press(page, "a")
    expect(page.locator(".evidence")).to_contain_text("You accepted this.")
    with page.expect_event("requestfinished", lambda request: request == late.request):
        late.fulfill(response=undecided)
    page.evaluate("fetch('api/overview').then((answer) => answer.json())")  # The page has read what came before.
    assert "You accepted this." in page.locator(".evidence").inner_text()


def test_late_matches_keep_the_one_chosen(page):
    page.goto("/")
    page.locator("#search").fill("cof")
    expect(page.get_by_role("option")).to_have_count(3)
    matches = Held(page, "**/api/search?*")
    press(page, "f", "e", "ArrowDown")
    matches.release()
    expect(page.get_by_role("option")).to_have_count(2)
    expect(page.get_by_role("option", selected=True)).to_have_text("coffee")


def test_a_stored_decision_leaves_the_search_box_its_focus(page):
    page.goto("/#relation=equivalent")
    expect(page.locator(".claim")).to_be_visible()
    writes = Held(page, "**/api/review")
    press(page, "a", "/")
    writes.release()
    expect(page.locator(".decision")).to_have_text("accepted")
    expect(page.locator("#search")).to_be_focused()


def test_a_decision_that_was_not_stored_says_so(page, path):
    page.goto("/")
    expect(page.locator(".claim")).to_be_visible()
    expect(page.locator("#session")).to_have_text("run.db")  # Nothing is being read any more.
    path.rename(path.with_name("moved.db"))
    press(page, "a")
    expect(page.locator("#notice")).to_contain_text("Not saved. There is no session")
    expect(page.locator(".decision")).to_have_count(0)


def test_corpus_text_stays_text(page):
    page.goto("/#phrase=%3Cb%3E")
    expect(page.locator("h1")).to_have_text("<b>")
    expect(page.locator("blockquote")).to_contain_text(MARKUP.split("\x1b")[0])
    expect(page.locator("main img, main b, .quotes a")).to_have_count(0)


def test_an_unknown_phrase_offers_near_matches(page):
    page.goto("/#phrase=cofee")
    page.get_by_role("link", name="coffee").click()
    expect(page.locator("h1")).to_have_text("coffee")


def test_a_running_crawl_is_plotted_live(page, path):
    page.goto("/#page=crawl")
    expect(page.locator("main")).to_contain_text("Nothing has been crawled")
    with Session(path, write=True) as crawl:
        add_wave(crawl, 1, queries=500, verified=3)
        expect(page.locator("#total-queries")).to_have_text("500")
        add_wave(crawl, 2, queries=1200, verified=8)
        expect(page.get_by_role("img", name="8 verified pairs after 1.2K queries")).to_be_visible()


def test_it_fits_a_phone_and_reviews_by_touch(page, path):
    page.set_viewport_size({"width": 340, "height": 640})
    for place in ("/#relation=sibling", "/#phrase=coffee"):
        page.goto(place)
        expect(page.locator(".evidence")).to_have_count(0)
        page.get_by_role("button", name="tea").click()
        expect(page.locator("li > .evidence table").first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 340
    page.get_by_role("button", name="Reject").click()
    expect(page.locator(".decision")).to_have_text("rejected")
    assert ("coffee", "tea") not in alternations(path)
