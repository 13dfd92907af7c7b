"""Score `bracket` on two treebanks, beside right-branching. Saves results/brackets.md.

python benchmarks/brackets.py run.db trees_gum.ptb trees_craft.ptb [--also LABEL other.db]...
"""

import argparse
import time
from pathlib import Path

from trees import DEVELOPMENT, read_trees, right_branching, sentence_f1

import webmine

RESULTS = Path(__file__).parent.parent / "results" / "brackets.md"
METHOD = f"""# Constituents

Unlabelled sentence F1 of `bracket --tokenized`, from `benchmarks/brackets.py`. Punctuation is given, and then dropped
with empty elements, single words and the whole-sentence span. Sentences left with no gold span are not scored.
Punctuation is what the treebanks tag as a stop, comma, colon, quotation mark, bracket, hyphen or ornament.
Settings were chosen on the first {DEVELOPMENT:,} GUM trees only.

GUM is by Zeldes (2017) and its annotators, CC BY 4.0; its trees are a parser's output. CRAFT is by Verspoor et al.
(2012), CC BY 3.0.
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("session")
    parser.add_argument("gum", type=Path)
    parser.add_argument("craft", type=Path)
    parser.add_argument("--also", nargs=2, action="append", default=[], metavar=("LABEL", "SESSION"))
    given = parser.parse_args()
    gum = read_trees(given.gum)
    sets = {
        "GUM, the rest": gum[DEVELOPMENT:],
        "CRAFT": read_trees(given.craft),
        "GUM, for settings": gum[:DEVELOPMENT],
    }
    rows = [["", *(f"{name} ({len(trees):,})" for name, trees in sets.items()), "Tokens a second"], ["---"] * 5]
    for label, session in [("the whole corpus", given.session), *given.also]:
        scores, started = [], time.process_time()
        for trees in sets.values():
            found = webmine.bracket(session, (" ".join(tree.leaves) for tree in trees), tokenized=True)
            scores.append(f"{sentence_f1(trees, (tree.spans for tree in found)):.1f}")
        speed = sum(len(tree.leaves) for trees in sets.values() for tree in trees) / (time.process_time() - started)
        rows.append([f"webmine, from {label}", *scores, f"{round(speed, -3):,.0f}"])
    rows.append(["right-branching", *(f"{sentence_f1(t, map(right_branching, t)):.1f}" for t in sets.values()), ""])
    rows.append(["target", "60", "50", "", ""])
    report = METHOD + "\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows)
    report += "\nSpeed is by CPU time on one core, with the loading of the session and the scoring.\n"
    RESULTS.write_text(report, encoding="utf-8")
    print(report)


if __name__ == "__main__":
    main()
