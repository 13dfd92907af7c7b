// A phrase's neighbourhood in the taxonomy. The browser lays out the terms; the lines are drawn to follow them.

import { el, fill, phraseLink, section, svg } from "./common.js";

export function drawGraph({ columns, edges }, centre) {
  if (!edges.length) return null;
  const terms = new Map(columns.flat().map((term) => [term, phraseLink(term, { class: term === centre && "centre" })]));
  const lines = svg("svg", { "aria-hidden": "true" });
  const lists = columns.map((column) => el("ul", {}, column.map((term) => el("li", {}, terms.get(term)))));
  const graph = el("div", { class: "graph", role: "group", "aria-label": "Terms, from broad to narrow" }, lines, lists);
  for (const [term, link] of terms) {
    const above = edges.filter(([, narrower]) => narrower === term).map(([broader]) => broader);
    if (above.length) link.title = `under ${above.join(", ")}`;
  }

  function line(edge) {
    const [from, to] = edge.map((term) => terms.get(term));
    const [x1, y1] = [from.offsetLeft + from.offsetWidth, from.offsetTop + from.offsetHeight / 2];
    const [x2, y2] = [to.offsetLeft, to.offsetTop + to.offsetHeight / 2];
    const column = from.closest("ul");
    const turn = column.offsetLeft + column.offsetWidth; // Go straight until clear of longer terms.
    const middle = (turn + x2) / 2;
    const d = `M${x1},${y1} H${turn} C${middle},${y1} ${middle},${y2} ${x2},${y2}`;
    return svg("path", { d, class: edge.includes(centre) && "near" });
  }

  new ResizeObserver(() => fill(lines, edges.map(line))).observe(graph);
  return section("Taxonomy, broad to narrow", graph);
}
