"""The manual's examples, run on the bundled text. The guide and the templates' page have tests of their own."""

import ast
import csv
import json
import re
import shlex
import shutil
import sqlite3
from contextlib import closing
from gzip import compress
from pathlib import Path

import pytest

import webmine

ROOT = Path(__file__).parent.parent
SERVICE = re.compile(r"://|wikipedia|infinigram|serpapi|webmine serve|webmine_solr")
COMMAND = re.compile(r"^(?:\$ )?(?:echo (.*?) \| )?webmine (.*)", re.MULTILINE)
BUDGET = re.compile(r"(max.queries.)[\d_]+")  # cut down, to keep the crawls short
# Model-written, so that the session knows the phrases that the examples ask about.
MORE_TEXT = """Cities such as Boston, Chicago and Denver grew in {year}. Boston and Chicago are both cities of {year}.
In {year} it was a hard task to sell cheese. In {year} it was a difficult task, and a hard or difficult job.
Foods such as cheese and bread were dear in {year}. Cheese is a type of food that kept until {year}.
Sweeteners such as corn syrup and honey were sold in {year}. They used honey instead of corn syrup in {year}.
Espresso is a type of coffee from {year}. A cup of coffee cost less in {year}. The colour, or color, faded in {year}.
Lena wrote poems in {year}. Omar wrote novels in {year}. Ines wrote plays in {year}. Kofi wrote essays in {year}.
"""


def examples(page):
    """The language and the code of each block that has something to run."""
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)
    return [
        (language, BUDGET.sub(r"\g<1>200", code))
        for language, code in blocks
        if language in ("python", "sql") or COMMAND.search(code)
    ]


PAGES = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if page.stem != "guide"]


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """A folder with the files that the examples name."""
    folder = tmp_path_factory.mktemp("desk")
    texts = shutil.copytree(ROOT / "fixtures/demo/articles", folder / "manuals")
    (texts / "more.txt").write_text("".join(MORE_TEXT.format(year=year) for year in range(1900, 1912)))
    for name in "corpus", "notes", "new-manuals":
        (folder / name).mkdir()
        shutil.copy(texts / "more.txt", folder / name)
    for name in "articles", "tickets":
        (folder / f"{name}.jsonl.gz").write_bytes(compress(json.dumps({"text": "Metals such as tin."}).encode()))
    with (folder / "tickets.csv").open("w", encoding="cp1252") as file:
        csv.writer(file).writerows([["id", "body"], [1, "The café is shut."]])
    (folder / "thesaurus.csv").write_text("granite,rock\n")
    (folder / "more-phrases.txt").write_text("such as\n")
    webmine.index(texts, folder / "wiki.idx")
    webmine.mine(folder / "run.db", source=folder / "wiki.idx")
    (folder / "demo").mkdir()
    shutil.copy(folder / "run.db", folder / "demo/demo.db")
    return folder


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_the_examples_that_need_no_service_run(cli, desk, tmp_path, monkeypatch, page):
    monkeypatch.chdir(shutil.copytree(desk, tmp_path / "desk"))
    names = {"webmine": webmine}
    for language, code in examples(page):
        if language == "python":
            for statement in ast.parse(code).body if not SERVICE.search(code.partition("\n")[0]) else ():
                if SERVICE.search(source := ast.unparse(statement)):
                    break
                exec(source, names)
        elif language == "sql":
            with closing(sqlite3.connect("run.db")) as db:
                db.create_function("sqlar_uncompress", 2, lambda data, size: data)
                db.executescript(code)
        else:
            for command in COMMAND.finditer(code):
                if not SERVICE.search(command[0]):
                    result = cli(*shlex.split(command[2], comments=True), input=" ".join(shlex.split(command[1] or "")))
                    assert result.exit_code == 0, (command[0], result.stderr)
