// One phrase: its place in the taxonomy, its alternations and its contexts.

import { RELATIONS, ask, el, fill, number, section } from "./common.js";
import { Desk } from "./desk.js";
import { drawGraph } from "./graph.js";

const FIRST_ROWS = 6; // of each relation
const MORE_ROWS = 50;
const CONTEXTS = 12; // on each side

export async function phraseView({ phrase }, signal) {
  const [known, graph] = await Promise.all([ask("phrase", { phrase }), ask("graph", { phrase })]);
  const taxonomy = el("div", {}, drawGraph(graph, known.phrase));
  const redraw = async () => fill(taxonomy, drawGraph(await ask("graph", { phrase }), known.phrase));
  const desk = new Desk(signal, { subject: known.phrase, onChange: redraw });
  fill(
    desk.list,
    el("h1", { dir: "auto" }, known.phrase),
    el("p", { class: "quiet" }, facts(known)),
    taxonomy,
    section("Alternations", known.pairs.length ? byRelation(desk, known.pairs) : el("p", {}, "None was found.")),
    known.contexts.length && section("Contexts", contexts(known)),
  );
  return { title: known.phrase, nodes: desk.node, shown: () => desk.start(), onKey: desk.onKey };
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
