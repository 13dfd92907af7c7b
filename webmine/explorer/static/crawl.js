// A crawl's progress and yield, plotted as it runs.

import { ask, el, fill, number, section, svg } from "./common.js";

const POLL_MS = 1500;
const [WIDTH, HEIGHT, LEFT, BOTTOM, MARGIN] = [440, 250, 52, 40, 14];
const TOTALS = { queries: "queries", requests: "requests", visited: "phrases visited", verified: "verified pairs" };
const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;

export async function crawlView(place, signal) {
  const body = el("div");
  let drawn;

  async function refresh() {
    const { waves } = await ask("crawl");
    const latest = JSON.stringify(waves.at(-1) ?? null);
    if (latest !== drawn) fill(body, waves.length ? report(waves) : invitation());
    drawn = latest;
  }

  await refresh();
  const follow = () => setTimeout(() => signal.aborted || (document.hidden ? follow() : refresh().finally(follow)), POLL_MS);
  follow();
  return { title: "Crawl", nodes: [el("h1", {}, "Crawl"), body] };
}

const invitation = () =>
  el("p", {}, "Nothing has been crawled into this session. Start ", el("code", {}, "webmine crawl"), ", and this page will follow it.");

function report(waves) {
  const last = waves.at(-1);
  const total = ([name, label]) => el("div", {}, el("dt", {}, label), el("dd", { id: `total-${name}` }, number(last[name])));
  const seconds = waves.map((wave) => (Date.parse(wave.finished_at) - Date.parse(waves[0].finished_at)) / 1000);
  const [unit, size] = seconds.at(-1) > 7200 ? ["hours", 3600] : seconds.at(-1) > 180 ? ["minutes", 60] : ["seconds", 1];
  const progress = waves.map((wave, at) => [seconds[at] / size, wave.queries]);
  const harvest = [[0, 0], ...waves.map((wave) => [wave.queries, wave.verified])];
  return [
    el("p", { class: "quiet" }, `Last batch finished ${new Date(last.finished_at).toLocaleString()}. This page follows the crawl.`),
    el("dl", { class: "totals" }, Object.entries(TOTALS).map(total)),
    el(
      "div",
      { class: "plots" },
      section("Progress: queries asked", plot(progress, "queries", `${unit} since the first batch`)),
      section("Yield: verified pairs", plot(harvest, "verified pairs", "queries")),
    ),
  ];
}

/** Round numbers from 0 to at least `most`. */
function ticks(most) {
  const power = 10 ** Math.floor(Math.log10(Math.max(most, 4) / 4));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power * 5 >= most);
  return Array.from({ length: Math.max(1, Math.ceil(most / step)) + 1 }, (_, at) => at * step);
}

function plot(points, yName, xName) {
  const [xTicks, yTicks] = [0, 1].map((axis) => ticks(Math.max(...points.map((point) => point[axis]))));
  const x = (value) => LEFT + (value / xTicks.at(-1)) * (WIDTH - LEFT - MARGIN);
  const y = (value) => HEIGHT - BOTTOM - (value / yTicks.at(-1)) * (HEIGHT - BOTTOM - MARGIN);
  const [lastX, lastY] = points.at(-1);
  return svg(
    "svg",
    { class: "plot", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `${number(lastY)} ${yName} after ${short(lastX)} ${xName}` },
    yTicks.map((tick) => [
      svg("line", { x1: LEFT, x2: WIDTH - MARGIN, y1: y(tick), y2: y(tick) }),
      svg("text", { x: LEFT - 8, y: y(tick) + 4, "text-anchor": "end" }, short(tick)),
    ]),
    xTicks.map((tick) => svg("text", { x: x(tick), y: HEIGHT - BOTTOM + 17, "text-anchor": "middle" }, short(tick))),
    svg("text", { x: (LEFT + WIDTH - MARGIN) / 2, y: HEIGHT - 5, "text-anchor": "middle" }, xName),
    svg("polyline", { points: points.map(([across, up]) => `${x(across)},${y(up)}`).join(" ") }),
    svg("circle", { cx: x(lastX), cy: y(lastY), r: 4 }),
  );
}
