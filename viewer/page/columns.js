// The tiers in columns, with the steps that they share in the same row. Below them, the two look-backs.
import { byId, html } from "./dom.js";
import { launches, lineElement, linesOf, page, textAt } from "./source.js";
import { helperFiles, sectionsOf, stepOf } from "./steps.js";

/** @typedef {import("./steps.js").Section} Section */
/** @typedef {{step: string, cells: SourceLine[][]}} StepRow */

const tierNames = ["CPU reference", "Naive", "Optimized", "On CUB's look-back"];
const protocols = { "Our look-back": "optimized/lookback.cuh", "CUB's look-back": "optimized/cub_protocol.cuh" };
/** The members of a protocol that stand in each row. */
const protocolRows = {
  Publish: ["publish"], "Look back": ["look_back", "callback"], Search: ["search", "guarded_state"],
};
const longestPreamble = 12;
const boilerplate = /^(#pragma once|#include|namespace|\} {2}\/\/ namespace)/;

/** A file's sections, with those of its helper after its opening comment. @param {string} file */
function allSections(file) {
  const [first, ...rest] = sectionsOf(file);
  const helper = helperFiles[file];
  if (!helper) return [first, ...rest];
  const opening = first.lines.findIndex((line) => !textAt(line).startsWith("//")) + 1;
  return [{ step: "", lines: first.lines.slice(0, opening) }, ...sectionsOf(helper),
    { step: "", lines: first.lines.slice(opening) }, ...rest];
}

/** A file's opening comment, what precedes its steps, the steps, and what follows them.
 * @param {string} file */
function partsOf(file) {
  /** @type {Section[]} */
  const steps = [];
  /** @type {SourceLine[]} */
  let loose = [];
  /** @type {SourceLine[] | undefined} */
  let before;
  for (const { step, lines } of allSections(file)) {
    if (!step) {
      loose.push(...lines);
      continue;
    }
    // Helpers and host code get a row of their own, or they would push the step out of line.
    if (before && loose.length > longestPreamble) steps.push({ step: "", lines: loose.splice(0) });
    steps.push({ step, lines: before ? [...loose, ...lines] : lines });
    before ??= loose;
    loose = [];
  }
  const head = before ?? loose;
  const idea = head.splice(0, head.findIndex((line) => !textAt(line).startsWith("//")));
  return { idea, head, steps, tail: before ? loose : [] };
}

/** @param {StepRow | undefined} left @param {Section | undefined} right */
const isPair = (left, right) => Boolean(left?.step) && left?.step === right?.step;

/** Adds a column of steps, keeping the order on each side and pairing as many as can be.
 * @param {StepRow[]} left @param {Section[]} right @param {number} column @returns {StepRow[]} */
function align(left, right, column) {
  const pairs = Array.from({ length: left.length + 1 }, () => Array(right.length + 1).fill(0));
  for (let i = left.length - 1; i >= 0; --i) {
    for (let j = right.length - 1; j >= 0; --j) {
      const same = isPair(left[i], right[j]);
      pairs[i][j] = same ? pairs[i + 1][j + 1] + 1 : Math.max(pairs[i + 1][j], pairs[i][j + 1]);
    }
  }
  const rows = [];
  for (let i = 0, j = 0; i < left.length || j < right.length;) {
    const same = isPair(left[i], right[j]);
    const takesRight = same || i === left.length || (j < right.length && pairs[i][j + 1] >= pairs[i + 1][j]);
    const ours = same || !takesRight ? left[i++] : undefined;
    const theirs = takesRight ? right[j++] : undefined;
    const cells = ours?.cells ?? Array.from({ length: column }, () => []);
    rows.push({ step: (ours ?? theirs)?.step ?? "", cells: [...cells, theirs?.lines ?? []] });
  }
  return rows;
}

/** The CPU tier is one loop, which stands beside the step that does the same work.
 * @param {StepRow[]} rows */
function rowOfTheLoop(rows) {
  const chores = ["Clear", "Open", "Split", "Find", "Load", "Store", "Look back", "Fix up", "Take", ""];
  const work = rows.filter(({ step }) => !chores.includes(step));
  return (
    work.find(({ cells }) => cells[2].some((line) => textAt(line).includes("CPU tier's loop"))) ??
    work.findLast(({ cells }) => cells[1].length > 0 && cells[2].length > 0) ??
    work[0]
  );
}

/** @param {SourceLine[]} lines */
function codeCell(lines) {
  const kept = lines.filter((line) => !boilerplate.test(textAt(line)));
  const isBlank = (/** @type {number} */ i) => !kept[i] || textAt(kept[i]) === "";
  const shown = kept.filter((_, i) => !isBlank(i) || !isBlank(i - 1));
  if (shown.length > 0 && textAt(shown[shown.length - 1]) === "") shown.pop();
  return html("div", { class: "code" }, ...shown.map((place) => {
    const element = lineElement(place);
    element.dataset.file = place.file;
    return element;
  }));
}

/** @param {string} name @param {SourceLine[][]} cells */
const row = (name, cells, attributes = {}) =>
  html("div", { class: "step", ...attributes }, html("h3", {}, name), ...cells.map(codeCell));

/** A file's opening comment as running text. An indented example keeps its lines. @param {string} file */
const ideaOf = (file) => partsOf(file).idea.map((line) => textAt(line).slice("//".length))
  .map((text) => (text.startsWith("   ") ? html("code", { class: "example" }, text) : text));

/** The names of some files, and the ideas that they open with. @param {string[]} names @param {string[]} files */
const headings = (names, files) => [
  html("div", { class: "step" }, html("h3"),
    ...files.map((file, i) => html("h3", {}, `${names[i]} `, html("small", {}, file)))),
  html("div", { class: "step" }, html("h3", {}, "Idea"), ...files.map((file) =>
    html("p", {}, ...ideaOf(file)))),
];

/** A class's member, with its comment and the blank line after it. @param {string} file @param {string} name */
function memberOf(file, name) {
  const lines = linesOf(file);
  const named = lines.findIndex((text) => new RegExp(`^ {2}[^ /].* ${name}(\\(| \\{)`).test(text));
  if (named < 0) return [];
  const begin = lines.findLastIndex((text, i) => i < named && /^$|:$/.test(text)) + 1;
  const end = lines.findIndex((text, i) => i > named && text.startsWith("  }")) + 2;
  return Array.from({ length: end - begin }, (_, i) => ({ file, line: begin + i + 1 }));
}

function drawProtocols() {
  const files = Object.values(protocols);
  byId("protocols").hidden = files.some((file) => linesOf(file).length === 0);
  byId("protocols").append(...headings(Object.keys(protocols), files),
    ...Object.entries(protocolRows).map(([name, members]) =>
      row(name, files.map((file) => members.flatMap((member) => memberOf(file, member))))));
}

/** The optimized tier hands some matrices to a kernel in another file, which then takes its column. */
function filesOfColumns() {
  const numbers = page.runs.find(({ name }) => name === "optimized")?.launches ?? [];
  const files = numbers.flatMap((number) => launches[number].sites[0]?.at(-1)?.file ?? [])
    .filter((file) => file.startsWith("optimized/"));
  const isElsewhere = page.width > 0 && files.length > 0 && !files.includes(page.columns[2]);
  return isElsewhere ? page.columns.with(2, files[0]) : page.columns;
}

export function drawColumns() {
  const files = filesOfColumns();
  const [cpu, ...others] = files.map(partsOf);
  const steps = others.reduce((rows, tier, i) => align(rows, tier.steps, i + 1), /** @type {StepRow[]} */ ([]));
  const setUp = { step: "", cells: [[], ...others.map(({ head }) => head)] };
  (rowOfTheLoop(steps) ?? setUp).cells[0] = [...cpu.head, ...cpu.steps.flatMap((s) => s.lines), ...cpu.tail];
  byId("columns").style.setProperty("--kernels", `${others.length}`);
  byId("columns").append(...headings(tierNames, files),
    row("Set-up", setUp.cells),
    ...steps.map(({ step, cells }) => row(step, cells, step ? { "data-step": step } : {})),
    row("The rest", [[], ...others.map(({ tail }) => tail)]));
  for (const empty of byId("columns").querySelectorAll(".step:has(.code):not(:has(.line))")) empty.remove();
  drawProtocols();
}

/** Lights the current line, and its step in every tier. @param {SourceLine[]} frames */
export function lightColumns(frames) {
  const step = stepOf(frames);
  for (const row of byId("columns").querySelectorAll(".step")) {
    row.classList.toggle("lit", row.getAttribute("data-step") === step);
  }
  for (const line of byId("read").querySelectorAll(".line")) {
    line.classList.toggle("now", frames.some((frame) =>
      frame.file === line.getAttribute("data-file") && `${frame.line}` === line.getAttribute("data-line")));
  }
}
