"""Draw random rows of the exports for labelling, or, once they are labelled, sum them up in results/samples.md.

python benchmarks/samples.py draw WHOLE.db TEXTBOOKS.db COOKERY.db
python benchmarks/samples.py report
"""

import csv
import io
import random
import sys
from collections import defaultdict
from pathlib import Path

import webmine
from webmine.language import load_language
from webmine.text import tokenize

RESULTS = Path(__file__).parent.parent / "results"
SIZE = 50
COLUMNS = ["sample", "drawn from", "phrase", "alternative", "relation", "score", "model label"]
ENGLISH = load_language()


def function_words(phrase: str) -> bool:
    return " " in phrase and any(map(ENGLISH.is_function_word, tokenize(phrase)))


def content(phrase: str) -> set[str]:
    """Content words, by their first letters so that inflections match."""
    return {token[:5] for token in tokenize(phrase) if token.isalnum() and not ENGLISH.is_function_word(token)}


def populations(whole: str, textbooks: str, cookery: str) -> dict[str, list]:
    found = defaultdict(list)
    for row in webmine.export(whole):
        found[f"default export: {row.relation}"].append(row)
    for row in webmine.export(whole, all=True, relations="equivalent"):
        if " " in row.phrase + row.alternative and not content(row.phrase) & content(row.alternative):
            found["--all: multiword equivalents that share no content word"].append(row)
            if function_words(row.phrase) or function_words(row.alternative):
                found["of those, with function words"].append(row)
    found["textbooks alone: default export"] = webmine.export(textbooks)
    found["cookery alone: default export"] = webmine.export(cookery)
    webmine.export(textbooks, rules := io.StringIO(), format="solr")
    terms = (line.split(", ") for line in rules.getvalue().splitlines() if not line.startswith("#"))
    found["textbooks alone: rules of the Solr export"] = [
        (first, ", ".join(rest), "rule", "") for first, *rest in terms
    ]
    return found


def draw(*sessions: str) -> None:
    with (RESULTS / "samples.tsv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, dialect="excel-tab", lineterminator="\n")
        writer.writerow(COLUMNS)
        for name, rows in populations(*sessions).items():
            drawn = random.Random(name).sample(rows, min(SIZE, len(rows)))
            writer.writerows([name, len(rows), *row[:4], ""] for row in drawn)


def report() -> None:
    labels = defaultdict(list)
    with (RESULTS / "samples.tsv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, dialect="excel-tab"):
            labels[row["sample"], int(row["drawn from"])].append({"right": 1, "wrong": 0}[row["model label"]])
    rows = [f"| {name} | {size:,} | {sum(right)} of {len(right)} |" for (name, size), right in labels.items()]
    (RESULTS / "samples.md").write_text(REPORT.format(rows="\n".join(rows)), encoding="utf-8")


REPORT = """\
# Samples of the exports

Random rows, drawn by `benchmarks/samples.py` after the method was fixed, with no option changed. They are
**model-labelled**: a language model read each pair and marked it right if the relation holds in some common sense of
both phrases. No person has checked the labels, which are in [samples.tsv](samples.tsv).
A share of 50 rows is uncertain by about ten points either way.

| Sample | Rows in all | Right |
|---|--:|--:|
{rows}
"""

if __name__ == "__main__":
    {"draw": draw, "report": report}[sys.argv[1]](*sys.argv[2:])
