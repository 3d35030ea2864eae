// Cuts the tiers' files into steps, which is how the columns are aligned and lit together.
//
// A step starts at a comment such as "// Load." that opens a paragraph of a function.
import { entry } from "./dom.js";
import { linesOf, page } from "./source.js";

/** The files that a tier's file has its first steps in. @type {Record<string, string | undefined>} */
export const helperFiles = {
  "naive/segmented_scan.cuh": "naive/segments.cuh",
  "naive/segmented_reduce.cuh": "naive/segments.cuh",
  "naive/column_scan.cuh": "naive/segments.cuh",
  "naive/word_frequency.cuh": "naive/trie_kernel.cuh",
  "naive/mapreduce.cuh": "core/steps/mapreduce_steps.cuh",
  "optimized/mapreduce.cuh": "core/steps/mapreduce_steps.cuh",
};

/** A kernel of another algorithm is all one step of this one. @type {[RegExp, string][]} */
const borrowedSteps = [
  [/\/scan(_cub_lookback)?\./, "Scan"], [/\/sort(_records)?\./, "Sort"], [/\/reduce\./, "Reduce"],
  [/\/fixup(_cub_lookback)?\./, "Fix up"],
];

/** @typedef {{step: string, lines: SourceLine[]}} Section `step` is "" between the steps. */

/** In a branch, only these start a step. */
const innerStepComment = /^ {4}\/\/ (Reduce|Look back|Scan|Store)\./;
const stepComment = /^ {2}\/\/ (Look back|Fix up|Up-sweep|Down-sweep|[A-Z][a-z]+)(?:[.:,]| (?:and|it|the|this)\b)/;

/** The step that each line of a function starts, if any. A kernel with no step comments is one
 * step, named by its first word. @param {string[]} body */
function stepStarts(body) {
  const starts = body.map((text, i) => {
    const opensParagraph = /^$|\{$/.test(body[i - 1] ?? "x");
    return opensParagraph ? (stepComment.exec(text) ?? innerStepComment.exec(text))?.[1] : undefined;
  });
  const verb = /__global__[^;{]*?\b([a-z]+)\w*_kernel\(/.exec(body.join(" "))?.[1];
  if (verb && !starts.some(Boolean)) starts[0] = verb[0].toUpperCase() + verb.slice(1);
  return starts;
}

/** @type {Map<string, Section[]>} */
const sectionedFiles = new Map();

/** Cuts a file where its steps start, and where the functions that have steps end.
 * @param {string} file */
export function sectionsOf(file) {
  return entry(sectionedFiles, file, () => {
    const lines = linesOf(file);
    /** @type {Section[]} */
    const sections = [{ step: "", lines: [] }];
    for (let begin = 0, end; begin < lines.length; begin = end) {
      // The next paragraph at the top level, with all that is indented under it.
      for (end = begin + 1; end < lines.length; ++end) {
        if (lines[end - 1] === "" && /^\S/.test(lines[end])) break;
      }
      if (sections[sections.length - 1].step) sections.push({ step: "", lines: [] });
      stepStarts(lines.slice(begin, end)).forEach((step, i) => {
        if (step) sections.push({ step, lines: [] });
        sections[sections.length - 1].lines.push({ file, line: begin + i + 1 });
      });
    }
    return sections;
  });
}

/** The step of the outermost call that lies in one. @param {SourceLine[]} frames */
export function stepOf(frames) {
  const kernelFile = frames.at(-1)?.file ?? "";
  const borrowed = borrowedSteps.find(([pattern]) => pattern.test(kernelFile) && !pattern.test(page.columns[0]));
  if (borrowed) return borrowed[1];
  const steps = frames.map(({ file, line }) =>
    sectionsOf(file).find((section) => section.lines.some((each) => each.line === line))?.step);
  return steps.findLast(Boolean) ?? "";
}
