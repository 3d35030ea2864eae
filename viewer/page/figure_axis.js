// Work along an axis: the input as the matrix that it is, cut into its tiles, and the result beside it.
import { boxHeight, storedIn, widthFor } from "./sketch.js";
import { page } from "./source.js";

/** @typedef {import("./model.js").Model} Model @typedef {import("./sketch.js").Sketch} Sketch */
/** @typedef {import("./sketch.js").Spot} Spot @typedef {{text: string, born?: number}} Box */

/** What the kernels call each input, and the result. */
const inputNames = page.algorithm === "recurrence"
  ? { a: ["a", "all_a", "in.a"], b: ["b", "all_b", "in.b"] }
  : { input: ["in", "in.keys", "keys"] };
const placeNames = page.algorithm === "top-k" ? ["places"] : [];
const resultNames = ["out", "out.keys", "totals", "x", "all_x", "best"];

const goesDown = page.columns[0]?.includes("column_scan");

const gap = 6;
const rowPitch = boxHeight + gap;
const margin = 44;

/** An input's items, each with the tile that loads it. @param {Model} model @param {string[]} names */
function inputOf(model, names) {
  const isInput = (/** @type {{name: string} | undefined} */ region) => names.includes(region?.name ?? "");
  const pass = model.passes.find(({ regions }) => regions.some(isInput));
  const items = model.memory.texts(pass?.regions.find(isInput)).map((text) => ({ text, tile: -1 }));
  for (const { event, touched } of pass?.steps.filter(({ region }) => isInput(region)) ?? []) {
    for (const { index } of touched.flat()) if (items[index]?.tile < 0) items[index].tile = event.block;
  }
  return items;
}

/** The result is the array that is stored last, and several launches may each store a part of it.
 * @param {Model} model @param {string[]} names */
function resultOf(model, names) {
  const stores = model.passes.flatMap((pass) => names.flatMap((name) => storedIn(pass, name)))
    .filter(({ row }) => !row.region.shared);
  const last = stores.at(-1)?.row.region;
  /** @type {Box[]} */
  const items = [];
  for (const { row: { region }, index, text, born } of stores) {
    if (region.address === last?.address && region.start === last.start) items[index] = { text, born };
  }
  return items;
}

/** Returns where each item stands. @param {Sketch} sketch @param {string} name @param {Box[]} items
 * @param {number} columns @param {Spot} corner @param {number} width Of a box. */
function drawGrid(sketch, name, items, columns, corner, width, kind = "") {
  const at = (/** @type {number} */ i) => ({
    x: corner.x + ((i % columns) + 0.5) * (width + gap),
    y: corner.y + (Math.floor(i / columns) + 0.5) * rowPitch,
  });
  sketch.text({ x: corner.x + (columns * (width + gap)) / 2, y: corner.y - 12 }, name, "bucket");
  items.forEach(({ text, born }, i) => sketch.box(at(i), width, text, born, kind));
  return at;
}

/** A line between neighbours that different blocks load.
 * @param {Sketch} sketch @param {{tile: number}[]} items @param {(i: number) => Spot} at @param {number} width */
function drawBorders(sketch, items, at, width) {
  const [across, down] = [(width + gap) / 2, rowPitch / 2];
  items.forEach(({ tile }, i) => {
    const { x, y } = at(i);
    const corner = { x: x + across, y: y + down };
    // Along rows, a tile goes on from the end of one row to the start of the next.
    const right = goesDown && (i + 1) % page.width === 0 ? undefined : items[i + 1];
    const below = goesDown ? items[i + page.width] : undefined;
    if (right && right.tile !== tile) sketch.line([{ x: x + across, y: y - down }, corner], "bracket");
    if (below && below.tile !== tile) sketch.line([{ x: x - across, y: y + down }, corner], "bracket");
  });
}

/** @param {Sketch} sketch @param {Model} model */
export function drawAlongAxis(sketch, model) {
  sketch.caption = "Memory holds one row after another. The lines part the items that different blocks load.";
  const inputs = Object.entries(inputNames).map(([name, names]) => ({ name, items: inputOf(model, names) }));
  const places = resultOf(model, placeNames);
  const result = resultOf(model, resultNames).map(({ text, born = 0 }, i) =>
    (places[i] ? { text: `${places[i].text}|${text}`, born: Math.max(born, places[i].born ?? 0) } : { text, born }));

  const corner = { x: gap, y: 24 };
  for (const { name, items } of inputs) {
    const width = widthFor(items.map(({ text }) => text));
    drawBorders(sketch, items, drawGrid(sketch, name, items, page.width, corner, width), width);
    corner.x = sketch.width + margin;
  }
  const rows = inputs[0].items.length / page.width;
  const columns = goesDown ? page.width : result.length / rows;
  const width = widthFor(result.flatMap(({ text }) => text));
  drawGrid(sketch, places.length > 0 ? "index|value" : "result", result, columns, corner, width, "result chosen");
}
