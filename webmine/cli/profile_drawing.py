"""What `show` draws on a terminal. Whatever comes from a session goes through `_text`, so it stays text."""

from collections.abc import Iterable
from itertools import groupby

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from webmine.cli.output import printable
from webmine.explorer.highlighting import cropped, highlight, wording
from webmine.explorer.profiles import Finding, Profile
from webmine.explorer.tallies import filled_hits, label, silent_families
from webmine.records import DEFAULT_MIN_SCORE, Snippet
from webmine.session.frames import Frame
from webmine.session.lookup import Quote

COLOURS = {
    "equivalent": "green",
    "variant": "cyan",
    "broader": "blue",
    "narrower": "magenta",
    "sibling": "yellow",
    "opposite": "red",
    "unconfirmed": "default",
}
TEMPLATES, CONTEXTS, MEMBERS = 4, 8, 12  # the most to list in a phrase's view
PENDING = "Some queries failed or were not asked, so a zero may not be one."


def print_phrase(profile: Profile) -> None:
    parts: list[RenderableType] = [_title(profile.phrase, profile.occurrences)]
    parts += _section("senses", (f"{number}. {', '.join(names)}" for number, names in profile.senses.items()))
    for relation, findings in groupby(profile.findings, key=lambda finding: finding.relation):
        parts += [_heading(relation, COLOURS[relation]), *_relation(profile, list(findings))]
        if relation in profile.omitted:
            parts.append(_text(f"  and {profile.omitted[relation]:,} more (--limit)", "dim"))
    if not profile.findings:
        parts.append(_text("No alternation was found."))
    parts += _section("taxonomy", _places(profile))
    parts += _section("classes", (f"{name}: {_some(members)}" for _, name, members in profile.classes))
    forms = (f"{form.form}  ({form.kind} {form.rule}, borne out by {form.support:,} pairs)" for form in profile.forms)
    parts += _section("word forms", forms)
    parts += _section("frames", (f"{frame}  ({count:,}× as {slot})" for frame, slot, count in profile.fills))
    if profile.brackets:
        strengths = " ".join(f"{strength:.2f}" for strength in profile.brackets.strengths)
        parts += _section("constituents", [f"{profile.brackets.tree}  (boundaries {strengths})"])
    contexts = [f"{before} _ {after}".strip() for before, after, _ in profile.contexts[:CONTEXTS]]
    parts += _section("contexts", [" · ".join(contexts)] if contexts else [])
    if "unconfirmed" in profile.omitted and all(finding.relation != "unconfirmed" for finding in profile.findings):
        parts += ["", _text(f"Unconfirmed candidates: {profile.omitted['unconfirmed']:,} (--unconfirmed)", "dim")]
    Console().print(Group(*parts))


def print_pair(finding: Finding) -> None:
    relation = _text(finding.relation, f"bold {COLOURS[finding.relation]}")
    parts: list[RenderableType] = [
        Text.assemble(_text(f"{finding.phrase} → {finding.alternative}  ", "bold"), relation, _standing(finding))
    ]
    if finding.hits:
        parts += [_heading("hits per template"), *_all_hits(finding)]
    if finding.quotes:
        parts.append(_heading("quotes"))
        parts += (_indented(_quote(finding, quote), _text(label(quote), "dim italic")) for quote in finding.quotes)
    Console().print(Group(*parts))


def print_frame(frame: Frame) -> None:
    parts: list[RenderableType] = [_title(frame.frame, frame.occurrences)]
    parts += [_indented(_cited(frame.quote))] if frame.quote else []
    parts += [_heading("equivalent", COLOURS["equivalent"])] if frame.rules else []
    for rule in frame.rules:
        standing = _text(f"  {rule.score:.2f}, pairs of fillers seen in both: {rule.shared:,}", "dim")
        quotes = (_cited(quote) for quote in (rule.quote, rule.alternative_quote) if quote)
        parts.append(_indented(_text(rule.alternative, "bold") + standing, _indented(*quotes)))
    for name, kind, fillers in frame.slots:
        parts += _section(f"{name}: {kind}" if kind else name, [_some([filler.phrase for filler in fillers])])
    Console().print(Group(*parts, *_section("wordings", [" · ".join(frame.wordings)])))


def print_quoted(findings: list[Finding]) -> None:
    """Pairs of many phrases, each with one quote."""
    parts: list[RenderableType] = []
    for relation, group in groupby(findings, key=lambda finding: finding.relation):
        parts.append(_heading(relation, COLOURS[relation]))
        for finding in group:
            pair = _text(f"{finding.phrase} → {finding.alternative}", "bold") + _standing(finding)
            parts.append(_indented(pair, _indented(*_best_quotes(finding))))
    Console().print(Group(*parts))


def _relation(profile: Profile, findings: list[Finding]) -> Iterable[RenderableType]:
    """Weak findings share a line, unless the phrase has no others or one is its relation's best and verified."""

    def name(finding: Finding) -> str:
        return finding.alternative if finding.phrase == profile.phrase else f"{finding.phrase} → {finding.alternative}"

    strong = sum(finding.score >= DEFAULT_MIN_SCORE for finding in findings) or findings[0].status == "verified"
    full = strong if any(finding.score >= DEFAULT_MIN_SCORE for finding in profile.findings) else len(findings)
    yield from (_summary(name(finding), finding) for finding in findings[:full])
    if weak := [f"{name(finding)} {finding.score:.2f} {finding.status}" for finding in findings[full:]]:
        yield _indented(_text(f"weak: {' · '.join(weak)}", "dim"))


def _summary(name: str, finding: Finding) -> RenderableType:
    lines = []
    if hits := [f"{count:,}× {text}" for text, count in filled_hits(finding)]:
        more = [f"{len(hits) - TEMPLATES} more"] if len(hits) > TEMPLATES else []
        lines.append(_text(" · ".join(hits[:TEMPLATES] + more)))
    if finding.status == "pending":
        lines.append(_text(PENDING, "dim"))
    elif silent := silent_families(finding):
        lines.append(_text(f"0× {', '.join(silent)}", "dim"))
    lines += _best_quotes(finding)
    return _indented(_text(name, "bold") + _standing(finding), _indented(*lines))


def _places(profile: Profile) -> Iterable[str]:
    for sense, graph in profile.taxonomy.items():
        number = f"{sense}. " if profile.senses else ""
        for parent in (broader for broader, narrower in graph.edges if narrower == profile.phrase):
            above = ", ".join(broader for broader, narrower in graph.edges if narrower == parent)
            yield number + " > ".join(filter(None, (above, parent, profile.phrase)))
        if children := [narrower for broader, narrower in graph.edges if broader == profile.phrase]:
            yield f"{number}{profile.phrase} > {', '.join(children)}"


def _some(members: list[str]) -> str:
    return ", ".join(members[:MEMBERS]) + f" and {len(members) - MEMBERS:,} more" * (len(members) > MEMBERS)


def _all_hits(finding: Finding) -> Iterable[RenderableType]:
    """A table of the templates with hits, then those with none, by what they speak for."""
    table = Table(box=None, header_style="dim", pad_edge=False)
    for x in (finding.phrase, finding.alternative):
        table.add_column(_text(f"X = {x}"), justify="right")
    table.add_column("template", overflow="fold")
    table.add_column("speaks for")
    zeros: dict[str, list[str]] = {}
    for template in sorted(finding.hits, key=lambda template: -template.forward - template.backward):
        if template.forward or template.backward:
            cells = f"{template.forward:,}", f"{template.backward:,}", template.template, template.relation
            table.add_row(*map(_text, cells))
        else:
            zeros.setdefault(template.relation, []).append(wording(template.template))
    if table.row_count:
        yield _indented(table, "")
    for meaning, patterns in zeros.items():
        yield _indented(_text(f"0× for {meaning}: ") + _text(" · ".join(dict.fromkeys(patterns)), "dim"))
    if finding.status == "pending":
        yield _indented(_text(PENDING))


def _best_quotes(finding: Finding) -> Iterable[Text]:
    """A template's quote holds both phrases. A shared context takes a quote for each."""
    for best in finding.quotes[:1]:
        if best.kind != "template":
            yield _text(label(best))
        alike = [quote for quote in finding.quotes if quote.label == best.label]
        yield from (_quote(finding, quote) for quote in alike[: 1 if best.kind == "template" else 2])


def _quote(finding: Finding, quote: Quote) -> Text:
    pieces = cropped(highlight(quote.text, finding.phrase_forms, finding.alternative_forms))
    marked = (_text(text, f"bold {COLOURS[finding.relation]}" if role else "") for text, role in pieces)
    return _cited(quote, Text.assemble(*marked))


def _cited(quote: Quote | Snippet, marked: Text | None = None) -> Text:
    source = ", ".join(filter(None, (quote.title, quote.url)))
    return Text.assemble("“", marked or _text(quote.text), "”", _text(f" — {source}" if source else "", "dim"))


def _title(phrase: str, occurrences: int) -> Text:
    return _text(phrase, "bold") + _text(f"  seen {occurrences:,}×", "dim")


def _standing(finding: Finding) -> Text:
    standing = f"{finding.decision} on review" if finding.decision else f"{finding.score:.2f} {finding.status}"
    return _text(f"  {standing}" + f", sense {finding.sense}" * bool(finding.sense), "dim")


def _section(title: str, lines: Iterable[str]) -> list[RenderableType]:
    texts = [_text(line) for line in lines]
    return [_heading(title), _indented(*texts)] if texts else []


def _heading(title: str, colour: str = "default") -> Text:
    return Text.assemble("\n", _text(title.upper(), f"bold {colour}"))


def _indented(*lines: RenderableType) -> Padding:
    return Padding(Group(*lines), (0, 0, 0, 2), expand=False)


def _text(text: str, style: str = "") -> Text:
    return Text.assemble((printable(text), style))
