// Search as you type.

import { address, ask, el, fill } from "./common.js";

export function searchBox(input, list) {
  let matches = [];
  let chosen = -1; // none: Enter opens what was typed

  function draw() {
    const option = (phrase, at) =>
      el(
        "li",
        { id: `match-${at}`, role: "option", dir: "auto", "aria-selected": `${at === chosen}`, onclick: () => go(phrase) },
        phrase,
      );
    fill(list, matches.map(option));
    list.hidden = !matches.length;
    input.ariaExpanded = `${!list.hidden}`;
    input.setAttribute("aria-activedescendant", chosen < 0 ? "" : `match-${chosen}`);
  }

  /** A match that was chosen stays chosen when a later answer comes. */
  function offer(phrases) {
    [matches, chosen] = [phrases, phrases.indexOf(matches[chosen])];
    draw();
  }

  function go(phrase) {
    input.value = "";
    input.blur();
    location.hash = address({ phrase });
  }

  input.addEventListener("input", async () => {
    const text = input.value;
    chosen = -1;
    const answer = await ask("search", { text });
    if (text === input.value && document.activeElement === input) offer(answer.matches);
  });

  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step) {
      event.preventDefault();
      chosen = Math.max(-1, Math.min(matches.length - 1, chosen + step));
      draw();
    } else if (event.key === "Enter" && input.value.trim()) go(matches[chosen] ?? input.value);
    else if (event.key === "Escape") input.blur();
  });

  input.addEventListener("blur", () => offer([]));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // The box keeps the focus until the click.
}
