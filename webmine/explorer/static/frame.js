// A phrase with slots: what fills them, and the frames that can stand for it.

import { chips, el, number, phraseLink, section } from "./common.js";
import { quote } from "./evidence.js";

export function frameView({ frame, occurrences, wordings, slots, rules, quote: example }) {
  const quotes = (...snippets) =>
    el("ul", { class: "quotes" }, snippets.filter(Boolean).map((snippet) => quote({ ...snippet, text: [[snippet.text]] })));
  const slot = ({ name, kind, fillers }) =>
    section(kind ? `${name}: ${kind}` : name, chips(fillers.map(({ phrase }) => phraseLink(phrase))));
  const rule = ({ alternative, score, shared, quote: ours, alternative_quote: theirs }) => [
    el("h3", { class: "words" }, phraseLink(alternative)),
    el("p", { class: "quiet" }, `Score ${score.toFixed(2)}. Pairs of fillers seen in both: ${number(shared)}.`),
    quotes(ours, theirs),
  ];
  const about = el(
    "div",
    {},
    el("h1", { dir: "auto" }, frame),
    el("p", { class: "quiet" }, `Seen ${number(occurrences)} times, as ${wordings.join("; ")}`),
    quotes(example),
    slots.map(slot),
  );
  return { title: frame, nodes: el("div", { class: "desk" }, about, rules.length && section("Can stand for it", rules.map(rule))) };
}
