// The best pairs of one relation, as a queue to review.

import { RELATIONS, address, ask, el } from "./common.js";
import { Desk } from "./desk.js";

const STATUSES = ["verified", "inferred", "pending", "reviewed"];

export async function browseView(place, signal) {
  const { listed } = await ask("overview");
  const relation = place.relation ?? Object.keys(listed).find((name) => listed[name].length) ?? "equivalent";
  const status = place.status ?? listed[relation]?.[0] ?? "verified";
  const desk = new Desk(signal, { onEnd: () => more.isConnected && more.click() });
  const rows = el("ul");
  const more = el("button", { type: "button", class: "more", onclick: load }, "More");
  let after = "";

  async function load() {
    more.disabled = true;
    const page = await ask("best", { relation, status, after }).finally(() => (more.disabled = false));
    after = page.next;
    // A running crawl may score a pair anew, and so list it again.
    const name = (pair) => `${pair.phrase}\n${pair.alternative}`;
    const shown = new Set(desk.pairs.map(name));
    rows.append(...page.pairs.filter((pair) => !shown.has(name(pair))).map((pair) => desk.row(pair)));
    if (!after) more.remove();
  }

  desk.list.append(rows, more);
  await load();
  if (!desk.pairs.length) desk.list.append(el("p", { class: "quiet" }, `No ${status} pair is ${relation}.`));

  const tab = (name, current, target, kind) =>
    el("a", { href: address(target), class: kind, "aria-current": name === current && "true" }, name);
  const offered = STATUSES.filter((name) => [status, "reviewed", ...listed[relation]].includes(name));
  const tabs = el(
    "div",
    { class: "tabs" },
    el("nav", { "aria-label": "Relation" }, Object.keys(RELATIONS).map((name) => tab(name, relation, { relation: name }, name))),
    el("nav", { "aria-label": "Status", class: "statuses" }, offered.map((name) => tab(name, status, { relation, status: name }))),
  );
  const heading = el("h1", { class: "unseen" }, `The best ${relation} pairs`);
  return { title: relation, nodes: [heading, tabs, desk.node], shown: () => desk.start(), onKey: desk.onKey };
}
