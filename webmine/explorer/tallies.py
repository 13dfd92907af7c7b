"""A finding's evidence, in few words."""

from webmine.explorer.highlighting import wording
from webmine.explorer.profiles import Finding
from webmine.session.lookup import Quote

# Templates are written for one side of a directed relation, and variants are introduced as equivalents are.
TEMPLATES_OF = {"narrower": "broader", "variant": "equivalent"}


def label(quote: Quote) -> str:
    """What a quote is an instance of."""
    return wording(quote.label) if quote.kind == "template" else f"{quote.kind}: {quote.label}"


def filled_hits(finding: Finding) -> list[tuple[str, int]]:
    """Each template that has hits, in its first wording: those of the finding's relation first, then by hits."""
    x, y = finding.phrase, finding.alternative
    wanted = TEMPLATES_OF.get(finding.relation, finding.relation)
    found = [
        (template.relation != wanted, -count, wording(template.template, *slots))
        for template in finding.hits
        if template.forward or template.backward
        for slots, count in (((x, y), template.forward), ((y, x), template.backward))
        if count
    ]
    return [(text, -count) for _, count, text in sorted(found)]


def silent_families(finding: Finding) -> list[str]:
    """The families of templates that speak to the finding's relation and have no hit."""
    wanted = TEMPLATES_OF.get(finding.relation, finding.relation)
    heard = {template.family for template in finding.hits if template.forward or template.backward}
    own = {template.family: None for template in finding.hits if wanted in (template.relation, "unconfirmed")}
    return [family for family in own if family not in heard]
