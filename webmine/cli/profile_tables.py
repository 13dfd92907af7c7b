"""What `show` writes in a pipe."""

from collections.abc import Iterator

from webmine.cli.output import note, print_table
from webmine.explorer.profiles import Finding, Profile
from webmine.explorer.tallies import filled_hits, silent_families
from webmine.session.frames import Frame
from webmine.session.lookup import Quote

VERDICT = ("phrase", "alternative", "relation", "score", "status", "decision")
QUOTE = ("quote", "title", "url")
NO_QUOTE = Quote("", "", "", "", "")


def print_phrase(profile: Profile) -> None:
    """A row for each alternation, with its best quote."""
    print_table((*VERDICT, "sense", "hits", "no_hits", *QUOTE), map(_summary, profile.findings))
    if not profile.findings:
        note(f"No alternation of {profile.phrase!r} was found.")


def print_pair(finding: Finding) -> None:
    """A row for each template and for each quote."""
    rows = list(_evidence(finding)) or [[""] * 7]
    verdict = finding[: len(VERDICT)]
    print_table((*VERDICT, "kind", "label", "hits", "hits_swapped", *QUOTE), ([*verdict, *row] for row in rows))


def print_frame(frame: Frame) -> None:
    """A row for each rule. Rules rest on shared fillers, not on templates, so they are inferred."""
    rows = (
        [frame.frame, other, "equivalent", score, "inferred", shared, *(quote and quote.text for quote in quotes)]
        for other, score, shared, *quotes in frame.rules
    )
    print_table((*VERDICT[:5], "shared", "quote", "alternative_quote"), rows)
    if not frame.rules:
        note(f"No frame was found to stand for {frame.frame!r}. --text shows its fillers.")


def print_quoted(findings: list[Finding]) -> None:
    """A short row for each alternation."""
    rows = ([*finding[:5], next(iter(finding.quotes), NO_QUOTE).text] for finding in findings)
    print_table((*VERDICT[:5], "quote"), rows)


def _summary(finding: Finding) -> list[object]:
    hits = "; ".join(f"{text} = {count}" for text, count in filled_hits(finding))
    quote = next(iter(finding.quotes), NO_QUOTE)
    return [*finding[: len(VERDICT)], finding.sense, hits, "; ".join(silent_families(finding)), *quote[: len(QUOTE)]]


def _evidence(finding: Finding) -> Iterator[list[object]]:
    for template in sorted(finding.hits, key=lambda template: -template.forward - template.backward):
        yield ["template", template.template, template.forward, template.backward, *NO_QUOTE[: len(QUOTE)]]
    for quote in finding.quotes:
        yield ["quote", quote.label, "", "", *quote[: len(QUOTE)]]
