// What every view uses. Text enters the page only as text nodes and attribute values, never as markup.

// Each relation with what it says of the alternative, in the order of the keys 1 to 6.
export const RELATIONS = {
  equivalent: "means the same as",
  variant: "is another form of",
  broader: "is more general than",
  narrower: "is more specific than",
  sibling: "is in the same set as",
  opposite: "is the contrary of",
  unconfirmed: "has no confirmed relation to",
};

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

/** Replace a node's children. Lists are flattened, and false, null, 0 and "" are left out. */
export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return node;
}

export const el = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const number = (value) => value.toLocaleString("en");

export const address = (place) => `#${new URLSearchParams(place)}`;

export const phraseLink = (phrase, attributes = {}) =>
  el("a", { href: address({ phrase }), dir: "auto", ...attributes }, phrase);

export const chips = (links) => el("ul", { class: "chips" }, links.map((link) => el("li", {}, link)));

export const section = (title, ...children) => el("section", {}, el("h2", {}, title), children);

export const ask = (question, query = {}) => request(`api/${question}?${new URLSearchParams(query)}`);

/** An `ask` whose answer never comes once it has been called again, so that an old answer cannot replace a newer. */
export function askLatest() {
  let calls = 0;
  return async (...question) => {
    const call = ++calls;
    const answer = ask(...question);
    await answer.catch(() => {});
    return call === calls ? answer : new Promise(() => {});
  };
}

let writes = Promise.resolve();
let unwritten = 0;

/** Send a write once those before it have ended. */
export function tell(question, body) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const answer = writes.then(() => request(`api/${question}`, options));
  unwritten++;
  writes = answer.catch(() => {}).then(() => unwritten--);
  return answer;
}

export const allWritten = () => writes;

addEventListener("beforeunload", (event) => unwritten && event.preventDefault());

async function request(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The explorer does not answer. Is `webmine serve` still running?");
  });
  if (response.ok) return response.json();
  const answer = await response.json().catch(() => ({ error: `The explorer answered ${response.status}.` }));
  throw Object.assign(new Error(answer.error), answer);
}

let fading;

/** Say what happened, also to a screen reader. A fault stays until the next notice. */
export function notify(message, fault = false) {
  const notice = document.getElementById("notice");
  notice.textContent = message;
  notice.className = fault ? "fault" : "";
  clearTimeout(fading);
  if (!fault) fading = setTimeout(() => (notice.className = "faded"), 3000);
}
