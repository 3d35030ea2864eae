// Reads an algorithm's result off the picture, in the rows and fields in which `scanlab run` prints it.
import { tab } from "./browser.js";

/** What the memory's picture now shows in an array, by index. Of two launches, the later counts. */
export async function cellsOf(array) {
  const shown = await tab.locator(`#network .cell[data-array="${array}"]:not(.future, .old)`)
    .evaluateAll((cells) => cells.map((cell) => [cell.firstChild.textContent, cell.lastChild.textContent]));
  const cells = [];
  for (const [title, text] of shown) cells[/\[(\d+)\]/.exec(title)[1]] = text;
  return cells;
}

const boxes = (kind = "") => tab.locator(`#figure .result${kind}:not(.future) text`).allTextContents();
const sideBySide = (columns) => Array.from(columns[0], (_, row) => columns.map((column) => column[row]));
const inMemory = (...arrays) => async () => sideBySide(await Promise.all(arrays.map(cellsOf)));
const inFigure = (separator) => async () => (await boxes()).map((text) => text.split(separator));
const commonestFirst = (rows) => rows.sort((a, b) => b[1] - a[1]);

const resultReaders = {
  reduce: async () => [[(await cellsOf("out"))[0]]],
  // The keys beside the totals are the input's own.
  "segmented-scan": async () =>
    sideBySide([[...await cellsOf("heads"), ...await cellsOf("segments")], await cellsOf("out")]),
  recurrence: async () => sideBySide([[...await cellsOf("x"), ...await cellsOf("all_x")]]),
  compact: inMemory("kept"),
  "run-length": inMemory("out.keys", "out.totals"),
  "reduce-by-key": inMemory("out.keys", "out.totals"),
  // No kernel touches a row that has no items.
  fixup: async () => Array.from(await cellsOf("y"), (text) => [text ?? "0"]),
  spmv: inFigure("|"),
  sort: inFigure("|"),
  "top-k": async () => (await inFigure("|")()).map((row) => row.reverse()),
  group: async () => sideBySide([await boxes(".key"), await boxes(".count"), await boxes(".total")]),
  "word-count": async () => [[...await cellsOf("out"), ...await cellsOf("count")]],
  "word-freq": async () => commonestFirst(await inFigure(/ ×|:/)()),
  "inverted-index": async () =>
    (await inFigure(/[:,]/)()).map(([word, ...lines]) => [word, ...lines.map((line) => `-:${line}`)]),
};

/** Along an axis, the figure has the result. */
export async function drawnMatrix(algorithm) {
  const spots = await tab.locator("#figure .result:not(.future) text")
    .evaluateAll((all) => all.map((text) => ({ y: Number(text.getAttribute("y")), text: text.textContent })));
  const rows = [...new Set(spots.map(({ y }) => y))]
    .map((y) => spots.filter((each) => each.y === y).map(({ text }) => text));
  if (algorithm === "top-k") return rows.flatMap((row, number) => row.map((text) => [`${number}`, ...text.split("|")]));
  return algorithm === "reduce" ? rows.flat().map((text) => [text]) : rows;
}

/** Most algorithms leave their result in an array `out`. */
export const drawnResult = (algorithm) => (resultReaders[algorithm] ?? inMemory("out"))();
