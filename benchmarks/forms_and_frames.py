"""Draw random samples of variants and of frame rules, and count their labels. Saves three files in results/.

python benchmarks/forms_and_frames.py run.db

Rows that are in a sample already keep their label. Fill in `model_label` for the others, and run it again.
"""

import argparse
import csv
import random
from collections.abc import Sequence
from pathlib import Path

import webmine
from webmine.session import Session
from webmine.session.frames import find_frame
from webmine.structure.frames.paraphrases import LEAST_SCORE

ROOT = Path(__file__).parent.parent
VARIANTS, FRAMES, COMMON, TOP = 100, 40, 200, 5
SURE = 0.5

REPORT = """# Word forms and frames

From `benchmarks/forms_and_frames.py`, on a session mined from the whole corpus. Both samples are model-labelled.

| Sample | Right | Share | Target |
|---|---|---|---|
| [Variants](variants_sample.tsv) | {variants_right} of {variants} | {variants_share:.0%} | 95% |
| [The top five places of 40 frames](frame_rules_sample.tsv) | {rules_right} of 200 | {strict_share:.0%} | 70% |
| The rules that are listed in those places | {rules_right} of {rules} | {rules_share:.0%} | |
| Those of them with a score of {sure_score} | {sure_right} of {sure} | {sure_share:.0%} | |

The variants are drawn from the {exported:,} `variant` rows of the default export. One is right if the two are spellings
or inflections of one word or name, or if one abbreviates the other in some field.

The frames are drawn from the 200 commonest with two slots, without those that the weights were fitted on. A rule is
right if, with typical fillers, one frame follows from the other and says nearly the same; related events, such as
competing and winning, are wrong. Only rules with a score of {least} are listed: {full} frames have five, and {none}
none. An empty place counts as wrong.
"""


def labels(name: str, columns: Sequence[str], rows: Sequence[tuple[str, ...]]) -> list[str]:
    """Write a sample over the last one, and give each row's label: right, wrong or none."""
    path, known = ROOT / "results" / name, {}
    if path.exists():
        known = {tuple(row[:2]): row[-1] for row in read(path)}
    found = [known.get(row[:2], "") for row in rows]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, dialect="excel-tab", lineterminator="\n")
        writer.writerows([[*columns, "model_label"], *([*row, label] for row, label in zip(rows, found, strict=True))])
    return found


def read(path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, dialect="excel-tab"))[1:]


def draw_frames(session: Session) -> list[list[tuple[str, str, str]]]:
    fitted = (find_frame(session, frame) for frame in {row[0] for row in read(ROOT / "fitting" / "frame_rules.tsv")})
    seen = {frame.frame for frame in fitted if frame}
    query = "SELECT frame FROM frames WHERE slots = 2 ORDER BY count DESC, frame LIMIT ?"
    common = sorted(frame for (frame,) in session.db.execute(query, [COMMON]) if frame not in seen)
    drawn = (find_frame(session, frame) for frame in sorted(random.Random(0).sample(common, FRAMES)))
    return [[(frame.frame, rule.alternative, f"{rule.score:.2f}") for rule in frame.rules[:TOP]] for frame in drawn]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("session")
    path = parser.parse_args().session
    exported = sorted(tuple(row[:2]) for row in webmine.export(path, relations=["variant"]))
    variants = labels("variants_sample.tsv", ["phrase", "alternative"], random.Random(0).sample(exported, VARIANTS))
    with Session(path) as session:
        frames = draw_frames(session)
    listed = [rule for frame in frames for rule in frame]
    rules = labels("frame_rules_sample.tsv", ["frame", "alternative", "score"], listed)
    sure = [label for rule, label in zip(listed, rules, strict=True) if float(rule[2]) >= SURE]
    if missing := (variants + rules).count(""):
        raise SystemExit(f"{missing} rows in results/*_sample.tsv need a label.")
    report = REPORT.format(
        exported=len(exported),
        variants=len(variants),
        variants_right=variants.count("right"),
        variants_share=variants.count("right") / len(variants),
        rules=len(rules),
        rules_right=rules.count("right"),
        rules_share=rules.count("right") / len(rules),
        strict_share=rules.count("right") / (FRAMES * TOP),
        sure_score=SURE,
        sure=len(sure),
        sure_right=sure.count("right"),
        sure_share=sure.count("right") / len(sure),
        least=LEAST_SCORE,
        full=sum(len(frame) == TOP for frame in frames),
        none=frames.count([]),
    )
    (ROOT / "results" / "forms-and-frames.md").write_text(report, encoding="utf-8")
    print(report)


if __name__ == "__main__":
    main()
