// The figure above the memory, for the algorithms whose idea a picture of arrays does not show.
import { byId, reveal, svg } from "./dom.js";
import { drawAlongAxis } from "./figure_axis.js";
import { drawProduct } from "./figure_matrix.js";
import { drawRecords } from "./figure_records.js";
import { drawSelection } from "./figure_select.js";
import { drawGroups, drawPasses } from "./figure_sort.js";
import { drawTrie } from "./figure_trie.js";
import { Sketch } from "./sketch.js";
import { page } from "./source.js";

/** @typedef {import("./model.js").Model} Model */

/** By the name of the tiers' files. @type {Record<string, ((sketch: Sketch, model: Model) => void) | undefined>} */
const figures = {
  sort: drawPasses, top_k: drawSelection, group: drawGroups, spmv: drawProduct,
  word_frequency: drawTrie, mapreduce: drawRecords, sort_records: drawRecords,
};

/** A figure is scaled to fit, but scrolls once its unit would be less than this many rem. */
const smallestUnit = 0.048;
const largestUnit = 0.1;
/** A figure as tall as this gets so many times the room of the memory below it. */
const tallFigure = 230;
const largestShare = 1.25;

/** @param {Model} model @param {number} position */
export function showFigure(model, position) {
  const draw = page.width > 0 ? drawAlongAxis : figures[/\/(\w+)/.exec(page.columns[0] ?? "")?.[1] ?? ""];
  byId("figure").hidden = !draw || model.steps.length === 0;
  if (!draw || model.steps.length === 0) return;
  const sketch = new Sketch(position);
  draw(sketch, model);
  // Its size is that of the last step, so that nothing jumps.
  const finished = new Sketch(model.steps.length + 1);
  draw(finished, model);
  const [width, height] = [Math.max(finished.width, sketch.width), Math.max(finished.height, sketch.height)];
  const picture = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-labelledby": "caption" },
    sketch.back, sketch.front);
  Object.assign(picture.style, {
    minWidth: `${smallestUnit * width}rem`,
    minHeight: `${smallestUnit * height}rem`,
    maxHeight: `${largestUnit * height}rem`,
  });
  byId("figure").style.flexGrow = `${Math.min(1, height / tallFigure) * largestShare}`;
  byId("caption").textContent = sketch.caption;
  byId("drawing").replaceChildren(picture);
  const latest = picture.querySelector(".cell.written") ?? [...picture.querySelectorAll(".cell:not(.future)")].at(-1);
  if (latest) reveal(byId("drawing"), latest);
}
