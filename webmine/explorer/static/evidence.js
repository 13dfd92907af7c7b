// The evidence on one pair: its verdict, the buttons that review it, quotes, and hits per template.

import { RELATIONS, el, number, phraseLink, section } from "./common.js";

const TEMPLATES_OF = { narrower: "broader", variant: "equivalent" };
const STATUSES = {
  verified: "The quotes support it.",
  inferred: "Only contexts and neighbours support it.",
  pending: "Some queries failed or were not asked, so a zero may not be one.",
};

/** A pair's decision, or else its score. */
export function standing({ relation, score, status, decision }) {
  if (decision) return el("span", { class: "decision" }, decision === "relabelled" ? `now ${relation}` : decision);
  const bar = el("span", { class: "bar", "aria-hidden": "true" });
  bar.style.setProperty("--score", score);
  return el("span", { class: "score" }, status !== "verified" && el("i", {}, status), bar, score.toFixed(2));
}

export function evidence({ pair, verdict, hits, quotes }, review) {
  const claim = el(
    "h2",
    { class: `claim ${pair.relation} ${pair.decision ?? ""}` },
    phraseLink(pair.alternative, { class: "alternative" }),
    el("span", {}, ` ${RELATIONS[pair.relation]} `),
    phraseLink(pair.phrase, { class: "phrase" }),
  );
  const mined = verdict
    ? `Judged ${verdict.relation}, ${verdict.score.toFixed(2)}, ${verdict.status}. ${statusNote(verdict)}`
    : "The session has no verdict on this pair.";
  return [
    claim,
    el("p", { class: "quiet" }, pair.decision && el("strong", {}, `You ${pair.decision} this. `), mined),
    buttons(pair, review),
    quotes.length && section("Quotes", el("ul", { class: "quotes" }, quotes.map(quote))),
    hits.length && section("Hits per template", hitTables(pair, hits)),
  ];
}

const statusNote = ({ relation, status }) =>
  relation === "unconfirmed" && status !== "pending" ? "" : STATUSES[status];

function buttons(pair, review) {
  const button = (key, label, attributes, ...action) =>
    el("button", { type: "button", onclick: () => review(...action), ...attributes }, el("kbd", {}, key), " ", label);
  const relabel = (relation, at) =>
    button(`${at + 1}`, relation, { class: relation, "aria-pressed": `${relation === pair.relation}` }, "accept", relation);
  return [
    el(
      "div",
      { class: "actions" },
      button("a", "Accept", { class: "accept", disabled: pair.relation === "unconfirmed" }, "accept"),
      button("r", "Reject", { class: "reject" }, "reject"),
      button("u", "Undo", { disabled: !pair.decision }, "undo"),
    ),
    el("div", { class: "actions labels", role: "group", "aria-label": "Relabel" }, Object.keys(RELATIONS).slice(0, 6).map(relabel)),
  ];
}

export function quote({ text, title, url, label }) {
  const marked = text.map(([piece, role]) => (role ? el("mark", { class: role }, piece) : piece));
  const source = /^https?:\/\//i.test(url)
    ? el("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, title || url)
    : el("span", { title: url }, title || url);
  return el("li", {}, el("blockquote", { dir: "auto" }, marked), el("footer", {}, source, el("code", {}, label)));
}

/** The templates with hits, then the zeros by what they speak for. Those of the pair's own relation are unfolded. */
function hitTables(pair, hits) {
  const total = (row) => row.forward + row.backward;
  const found = hits.filter(total).sort((a, b) => total(b) - total(a));
  const zeros = Map.groupBy(hits.filter((row) => !total(row)), (row) => row.relation);
  const own = TEMPLATES_OF[pair.relation] ?? pair.relation;
  const folded = ([meaning, rows]) =>
    el(
      "details",
      { open: meaning === own },
      el("summary", {}, `No hits: ${rows.length} for “${meaning}”`),
      hitTable(pair, rows),
    );
  return [found.length && hitTable(pair, found), [...zeros].sort(([a], [b]) => (b === own) - (a === own)).map(folded)];
}

function hitTable({ phrase, alternative }, rows) {
  const head = (name, role) => el("th", { scope: "col" }, "X = ", el("mark", { class: role }, name));
  const count = (value) => el("td", { class: value ? "hit" : "zero" }, number(value));
  const line = (row) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, el("code", { title: row.template }, row.wording), " ", el("span", { class: `tag ${row.relation}` }, row.relation)),
      count(row.forward),
      count(row.backward),
    );
  const heads = el("tr", {}, el("th", { scope: "col" }, "Template"), head(phrase, "phrase"), head(alternative, "alternative"));
  return el("table", { class: "hits" }, el("thead", {}, heads), el("tbody", {}, rows.map(line)));
}
