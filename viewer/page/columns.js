// The three tiers in three columns, with the steps that they share in the same row.
import { byId, html } from "./dom.js";
import { lineElement, page, textAt } from "./source.js";
import { helperFiles, sectionsOf, stepOf } from "./steps.js";

/** @typedef {import("./steps.js").Section} Section */
/** @typedef {{step: string, cells: SourceLine[][]}} StepRow */

const tierNames = ["CPU reference", "Naive", "Optimized"];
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

/** @param {Section | undefined} left @param {Section | undefined} right */
const isPair = (left, right) => Boolean(left?.step) && left?.step === right?.step;

/** Merges two lists of steps, keeping the order of each and pairing as many as can be.
 * @param {Section[]} left @param {Section[]} right @returns {StepRow[]} */
function align(left, right) {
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
    rows.push({ step: (ours ?? theirs)?.step ?? "", cells: [[], ours?.lines ?? [], theirs?.lines ?? []] });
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

export function drawColumns() {
  const tiers = page.columns.map(partsOf);
  const [cpu, naive, optimized] = tiers;
  const steps = align(naive.steps, optimized.steps);
  const setUp = { step: "", cells: [[], naive.head, optimized.head] };
  (rowOfTheLoop(steps) ?? setUp).cells[0] = [...cpu.head, ...cpu.steps.flatMap((s) => s.lines), ...cpu.tail];
  const row = (/** @type {string} */ name, /** @type {SourceLine[][]} */ cells, attributes = {}) =>
    html("div", { class: "step", ...attributes }, html("h3", {}, name), ...cells.map(codeCell));
  byId("columns").append(
    html("div", { class: "step" }, html("h3"),
      ...page.columns.map((file, i) => html("h3", {}, `${tierNames[i]} `, html("small", {}, file)))),
    html("div", { class: "step" }, html("h3", {}, "Idea"), ...tiers.map(({ idea }) =>
      html("p", {}, idea.map((line) => textAt(line).slice("//".length)).join("")))),
    row("Set-up", setUp.cells),
    ...steps.map(({ step, cells }) => row(step, cells, step ? { "data-step": step } : {})),
    row("The rest", [[], naive.tail, optimized.tail]));
  for (const empty of byId("columns").querySelectorAll(".step:has(.code):not(:has(.line))")) empty.remove();
}

/** Lights the current line, and its step in every tier. @param {SourceLine[]} frames */
export function lightColumns(frames) {
  const step = stepOf(frames);
  for (const row of byId("columns").querySelectorAll(".step")) {
    row.classList.toggle("lit", row.getAttribute("data-step") === step);
  }
  for (const line of byId("columns").querySelectorAll(".line")) {
    line.classList.toggle("now", frames.some((frame) =>
      frame.file === line.getAttribute("data-file") && `${frame.line}` === line.getAttribute("data-line")));
  }
}
