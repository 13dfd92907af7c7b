// Rows of pairs beside the evidence on the chosen one, and the keys that review them.

import { RELATIONS, address, askLatest, el, fill, notify, tell } from "./common.js";
import { evidence, standing } from "./evidence.js";

const NARROW = matchMedia("(max-width: 52rem)"); // as in style.css
const AHEAD = 10; // rows
const LABELS = Object.keys(RELATIONS).slice(0, 6);

export class Desk {
  pane = el("aside", { class: "evidence", "aria-label": "Evidence" });
  list = el("div", { class: "pairs" });
  node = el("div", { class: "desk" }, this.list);
  #pairs = new Map(); // row -> pair
  #chosen = null;
  #decided = []; // rows, latest last
  #ask = askLatest();

  /** Rows leave `subject` unsaid. `onChange` hears of each decision, `onEnd` that the last row is near. */
  constructor(signal, { subject, onChange, onEnd }) {
    Object.assign(this, { subject, onChange, onEnd });
    NARROW.addEventListener("change", () => this.#placePane(), { signal });
  }

  get pairs() {
    return [...this.#pairs.values()];
  }

  row(pair) {
    const button = el("button", { type: "button", class: "pair", tabindex: -1, onclick: () => this.choose(row) });
    const row = el("li", {}, button);
    this.#draw(row, pair);
    return row;
  }

  /** Choose the first row, unless the evidence would push the list off a small screen. */
  start() {
    const [first] = this.#rows();
    if (first) first.firstChild.tabIndex = 0;
    if (first && !NARROW.matches) this.choose(first, { focus: false });
  }

  choose(row, { focus = true } = {}) {
    for (const button of this.list.querySelectorAll('.pair[tabindex="0"]')) {
      Object.assign(button, { tabIndex: -1, ariaCurrent: null });
    }
    this.#chosen = row;
    Object.assign(row.firstChild, { tabIndex: 0, ariaCurrent: "true" });
    this.#placePane();
    if (focus) row.firstChild.focus();
    this.#showEvidence(row);
  }

  /** Act on a key, and say whether it was one of ours. */
  onKey = ({ key, target, repeat }) => {
    const inList = !target.closest(".evidence") && (target.closest(".pair") || !NARROW.matches);
    const step = { j: 1, k: -1, ...(inList && { ArrowDown: 1, ArrowUp: -1 }) }[key];
    const pair = this.#pairs.get(this.#chosen);
    if (step) this.#move(step);
    else if (!pair || repeat) return false; // A key held down decides one pair, not a run of them.
    else if (key === "a") this.#review("accept");
    else if (key === "r") this.#review("reject");
    else if (key === "u") this.#review("undo");
    else if (LABELS[key - 1]) this.#review("accept", LABELS[key - 1]);
    else if (key === "o") location.hash = address({ phrase: pair.alternative });
    else if (key === "p") location.hash = address({ phrase: pair.phrase });
    else return false;
    return true;
  };

  #rows = () => [...this.list.querySelectorAll("li:has(> .pair)")];

  #move(step) {
    const rows = this.#rows();
    const next = rows[this.#chosen ? rows.indexOf(this.#chosen) + step : 0];
    if (next) this.choose(next);
    if (rows.slice(-AHEAD).includes(this.#chosen)) this.onEnd?.();
  }

  #placePane() {
    const parent = NARROW.matches ? this.#chosen : this.node;
    if (this.#chosen && this.pane.parentNode !== parent) parent.append(this.pane);
  }

  #draw(row, pair) {
    this.#pairs.set(row, pair);
    row.className = `${pair.relation} ${pair.decision ?? pair.status}`;
    const sign = { broader: "→", narrower: "←", opposite: "≠", equivalent: "=", variant: "≈" }[pair.relation] ?? "·";
    const phrase = pair.phrase !== this.subject && [el("bdi", {}, pair.phrase), el("span", { class: "sign" }, ` ${sign} `)];
    fill(row.firstChild, el("span", { class: "words" }, phrase, el("bdi", {}, pair.alternative)), standing(pair));
  }

  async #showEvidence(row) {
    const { phrase, alternative } = this.#pairs.get(row);
    const answer = await this.#ask("pair", { phrase, alternative }).catch((error) => ({ error }));
    const review = (action, relation) => this.#review(action, relation);
    fill(this.pane, answer.error ? el("p", {}, answer.error.message) : evidence(answer, review));
    this.pane.scrollTop = 0;
    if (document.activeElement === row.firstChild) row.firstChild.scrollIntoView({ block: "nearest" });
  }

  /** Move on at once and write in order, so that quick fingers lose nothing. */
  #review(action, relation) {
    let row = this.#chosen;
    if (action === "undo") {
      if (!this.#pairs.get(row).decision && !this.#decided.includes(row)) row = this.#decided.at(-1);
      if (!row) return notify("Nothing to undo.");
    }
    this.#decided = this.#decided.filter((other) => other !== row).concat(action === "undo" ? [] : row);
    action === "undo" ? this.choose(row) : this.#move(1);
    this.#write(row, action, relation).catch((error) => {
      row.classList.add("unsaved");
      notify(`Not saved. ${error.message}`, true);
    });
  }

  async #write(row, action, relation) {
    const before = this.#pairs.get(row);
    const { phrase, alternative } = before;
    const { pair } = await tell("review", { phrase, alternative, action, relation });
    this.#draw(row, pair ?? { ...before, relation: "unconfirmed", score: 0, status: "pending", decision: null });
    notify(`${phrase}, ${alternative}: ${pair?.decision ?? "undone"}`);
    if (row === this.#chosen) this.choose(row, { focus: this.node.contains(document.activeElement) });
    this.onChange?.();
  }
}
