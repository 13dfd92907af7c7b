// Chooses the view from the address, and handles the keys that work everywhere.

import { browseView } from "./browse.js";
import { allWritten, ask, chips, el, fill, notify, phraseLink } from "./common.js";
import { crawlView } from "./crawl.js";
import { phraseView } from "./phrase.js";
import { searchBox } from "./search.js";

const byId = (id) => document.getElementById(id);

// A view is { title, nodes, shown?, onKey? }. Its signal aborts when the user moves on.
let view = {};
let visit = new AbortController();

async function navigate() {
  visit.abort();
  visit = new AbortController();
  view = {};
  const { signal } = visit;
  const place = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const open = place.phrase ? phraseView : place.page === "crawl" ? crawlView : browseView;
  await allWritten();
  const opened = await open(place, signal).catch(faultView);
  if (signal.aborted) return;
  view = opened;
  document.title = `${view.title} · webmine`;
  byId("to-browse").ariaCurrent = open === browseView ? "page" : null;
  byId("to-crawl").ariaCurrent = open === crawlView ? "page" : null;
  fill(byId("page"), view.nodes);
  scrollTo(0, 0);
  if (document.activeElement !== byId("search")) byId("page").focus({ preventScroll: true });
  view.shown?.();
}

function faultView({ message, near }) {
  const links = near?.map((phrase) => phraseLink(phrase));
  const title = near ? "Not in this session" : "Something went wrong";
  const body = near?.length ? [el("p", {}, "Near matches:"), chips(links)] : el("p", {}, message);
  return { title, nodes: [el("h1", {}, title), body] };
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, dialog")) return;
  if (event.key === "/") byId("search").focus();
  else if (event.key === "?") byId("keys").showModal();
  else if (!view.onKey?.(event)) return;
  event.preventDefault();
}

addEventListener("hashchange", navigate);
addEventListener("keydown", onKey);
addEventListener("unhandledrejection", (event) => notify(event.reason.message, true));
byId("show-keys").addEventListener("click", () => byId("keys").showModal());
byId("hide-keys").addEventListener("click", () => byId("keys").close());
searchBox(byId("search"), byId("matches"));
navigate();
ask("overview").then(({ name }) => fill(byId("session"), name));
