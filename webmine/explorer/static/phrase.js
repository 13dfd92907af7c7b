// One phrase: its senses, their place in the taxonomy and their alternations, and what else is known of it.

import { RELATIONS, address, ask, askLatest, chips, el, fill, number, phraseLink, section } from "./common.js";
import { Desk } from "./desk.js";
import { frameView } from "./frame.js";
import { drawGraph } from "./graph.js";

const FIRST_ROWS = 6; // of each relation
const MORE_ROWS = 50;
const MEMBERS = 30; // of a class
const CONTEXTS = 12; // on each side

export async function phraseView({ phrase, sense: wanted }, signal) {
  const known = await ask("phrase", { phrase });
  if (known.frame) return frameView(known.frame);
  const sense = Number(wanted ?? known.senses[0]?.[0] ?? 1);
  const pairs = known.pairs.filter((pair) => !known.senses.length || pair.sense === sense);
  const taxonomy = el("div");
  const askGraph = askLatest();
  const redraw = async () => fill(taxonomy, drawGraph(await askGraph("graph", { phrase, sense }), known.phrase));
  const desk = new Desk(signal, { subject: known.phrase, onChange: redraw });
  fill(
    desk.list,
    el("h1", { dir: "auto" }, known.phrase),
    el("p", { class: "quiet" }, facts(known)),
    known.senses.length && section("Senses", senseTabs(known, sense)),
    await redraw(),
    section("Alternations", pairs.length ? byRelation(desk, pairs) : el("p", {}, "None was found.")),
    known.classes.map(members),
    known.word_forms.length && section("Word forms", chips(known.word_forms.map(({ form, rule }) => phraseLink(form, { title: rule })))),
    known.fills.length && section("Frames that it fills", chips(known.fills.map(({ frame }) => phraseLink(frame)))),
    known.contexts.length && section("Contexts", contexts(known)),
  );
  return { title: known.phrase, nodes: desk.node, shown: () => desk.start(), onKey: desk.onKey };
}

/** Sense 0 holds the pairs that fit none, the rejected and the unconfirmed among them. */
function senseTabs({ phrase, senses, pairs }, current) {
  const tab = (sense, label) =>
    el("a", { href: address({ phrase, sense }), "aria-current": sense === current && "true" }, label);
  const tabs = senses.map(([sense, words]) => tab(sense, `${sense}. ${words.slice(0, 3).join(", ")}`));
  return el("nav", { class: "tabs senses", "aria-label": "Senses" }, tabs, pairs.some((pair) => !pair.sense) && tab(0, "the rest"));
}

function members({ name, members }) {
  const more = members.length > MEMBERS && el("p", { class: "quiet" }, `and ${number(members.length - MEMBERS)} more`);
  return section(`Class: ${name}`, chips(members.slice(0, MEMBERS).map((member) => phraseLink(member))), more);
}

function facts({ occurrences, forms }) {
  const seen = occurrences === 1 ? "Seen once" : `Seen ${number(occurrences)} times`;
  return forms.length ? `${seen}, also as ${forms.join(", ")}` : seen;
}

function byRelation(desk, pairs) {
  const groups = Map.groupBy(pairs, (pair) => pair.relation);
  return Object.keys(RELATIONS).map((relation) => groups.has(relation) && group(desk, relation, groups.get(relation)));
}

function group(desk, relation, pairs) {
  const rows = el("ul");
  const more = el("button", { type: "button", class: "more", onclick: () => desk.choose(extend(MORE_ROWS)) });

  function extend(count) {
    const added = pairs.slice(rows.children.length).slice(0, count).map((pair) => desk.row(pair));
    rows.append(...added);
    const left = pairs.length - rows.children.length;
    more.textContent = rows.children.length ? `${number(left)} more` : `Show ${number(left)}`;
    more.hidden = !left;
    return added[0];
  }

  extend(relation === "unconfirmed" ? 0 : FIRST_ROWS);
  return el("div", { class: `group ${relation}` }, el("h3", {}, relation), el("div", {}, rows, more));
}

function contexts({ phrase, contexts }) {
  const sides = Map.groupBy(contexts, ({ before, after }) => (!after ? "Left" : !before ? "Right" : "Both sides"));
  const line = ({ before, after, occurrences }) =>
    el("tr", {}, el("td", { dir: "auto" }, before, " ", el("span", { class: "gap" }, phrase), " ", after), el("td", {}, number(occurrences)));
  const table = (side) =>
    sides.has(side) && el("table", {}, el("caption", {}, side), el("tbody", {}, sides.get(side).slice(0, CONTEXTS).map(line)));
  return el("div", { class: "contexts" }, ["Left", "Right", "Both sides"].map(table));
}
