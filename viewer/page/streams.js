// The streams around a race between launches: a row for each, and the arrow that is missing.
import { html, shortened, svg } from "./dom.js";

const laneNameWidth = 230;
const taskPitch = 124;
const taskWidth = 100;
const lanePitch = 54;
const taskHeight = 36;

const waitHead = (/** @type {{x: number, y: number}} */ at) => svg("path", { d: `M${at.x} ${at.y} l-8 -5 v10 z` });

/** From the right end of one bar to the left end of a later one.
 * @param {{x: number, y: number}} from @param {{x: number, y: number}} to */
function waitArrow(from, to) {
  const start = from.x + taskWidth;
  const bend = to.x - (taskPitch - taskWidth) / 2;
  return svg("g", { class: "order" },
    svg("path", { class: "shaft", d: `M${start} ${from.y} H${bend} V${to.y} H${to.x - 6}` }),
    waitHead(to));
}

/** It runs between the rows, so that it is not taken for one.
 * @param {{x: number, y: number}} from @param {{x: number, y: number}} to */
function missingArrow(from, to) {
  const side = to.y < from.y ? -1 : 1;
  const between = from.y + side * lanePitch / 2;
  const start = `M${from.x + taskWidth / 2} ${from.y + side * taskHeight / 2}`;
  return svg("g", { class: "order missing" },
    svg("path", { class: "shaft", d: `${start} V${between} H${to.x - 18} V${to.y} h12` }), waitHead(to));
}

/** @param {StreamBar[]} bars */
export function drawStreams(bars) {
  const lanes = [...new Set(bars.map((bar) => bar.lane))];
  const middleOf = (/** @type {string} */ lane) => (lanes.indexOf(lane) + 0.5) * lanePitch;
  const places = bars.map((bar, i) => ({ x: laneNameWidth + i * taskPitch, y: middleOf(bar.lane) }));
  const width = laneNameWidth + bars.length * taskPitch;
  const [first, second] = places.filter((_, i) => bars[i].races);

  const rows = lanes.map((lane) => svg("g", {},
    svg("line", { x1: laneNameWidth - 8, x2: width, y1: middleOf(lane), y2: middleOf(lane) }),
    svg("text", { class: "label", x: laneNameWidth - 14, y: middleOf(lane) }, shortened(lane, 28))));
  const boxes = bars.map(({ label, line, text, races }, i) => {
    const { x, y } = places[i];
    return svg("g", { class: races ? "task races" : "task" },
      svg("title", {}, text ?? label),
      svg("rect", { x, y: y - taskHeight / 2, width: taskWidth, height: taskHeight, rx: 5 }),
      svg("text", { x: x + taskWidth / 2, y: line ? y - 7 : y }, shortened(label, 13)),
      svg("text", { x: x + taskWidth / 2, y: y + 8 }, line ? `line ${line}` : ""));
  });
  const waits = bars.flatMap((bar, i) => bar.follows.map((j) => waitArrow(places[j], places[i])));
  const picture = svg("svg", { width, height: lanes.length * lanePitch + 2, role: "img" },
    ...rows, ...waits, missingArrow(first, second), ...boxes);
  return html("figure", { class: "streams" }, picture,
    html("figcaption", {}, "The calls, from left to right. An arrow is a wait. The dashed one is missing."));
}
