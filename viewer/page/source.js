// The page's data, and the source text in it: its lines and their highlighting.
import { byId, entry, html } from "./dom.js";

/** @type {PageData} */
export const page = JSON.parse(byId("page-data").textContent ?? "");

/** @type {Launch[]} */
export const launches = page.launches.map(({ files, sites, events, ...header }) => {
  let next = 0;
  return {
    ...header,
    name: header.kernel.replace(/.*::/, ""),
    sites: sites.map((frames) => frames.map(([file, line]) => ({ file: files[file], line }))),
    events: events.map(([kind, block, warp, site, array, bytes, span, pieces]) => {
      next += pieces.length;
      return { kind, block, warp, site, array, bytes, span, pieces, first: next - pieces.length };
    }),
  };
});

/** @type {Map<string, string[]>} */
const splitFiles = new Map();

/** @param {string} file */
export function linesOf(file) {
  const text = Object.hasOwn(page.sources, file) ? page.sources[file] : undefined;
  return entry(splitFiles, file, () => text?.trimEnd().split(/\r?\n/) ?? []);
}

/** @param {SourceLine} place */
export function textAt(place) {
  return linesOf(place.file)[place.line - 1] ?? "";
}

/** The calls behind an event whose files the page has, innermost first.
 * @param {Launch} launch @param {WarpEvent} event */
export function framesOf(launch, event) {
  return (launch.sites[event.site] ?? []).filter((frame) => frame.line > 0 && linesOf(frame.file).length);
}

const keywords =
  "auto bool break case char class const constexpr continue do double else enum extern false " +
  "float for if inline int long namespace nullptr return sizeof static struct switch template " +
  "throw true typename unsigned using void volatile while __\\w+ threadIdx blockIdx blockDim gridDim";
const token = new RegExp(
  `(//.*|/\\*.*?\\*/)|("(?:\\\\.|[^"\\\\])*"|\\b\\d[\\w.]*)|\\b(${keywords.replaceAll(" ", "|")})\\b`,
);

/** @param {SourceLine} place */
export function lineElement(place) {
  // Splitting gives plain text, then the three groups, and so on.
  const kinds = ["", "comment", "number", "keyword"];
  const parts = textAt(place).split(token).flatMap((text, i) => {
    if (!text) return [];
    return [i % kinds.length ? html("span", { class: kinds[i % kinds.length] }, text) : text];
  });
  return html("div", { class: "line", "data-line": place.line }, html("code", {}, ...parts));
}

/** @type {Map<string, (string | undefined)[]>} */
const parameterLists = new Map();

/** The names of a kernel's parameters, if its declaration can be found. @param {Launch} launch */
export function parametersOf(launch) {
  return entry(parameterLists, launch.name, () => declaredParameters(launch.name.replace(/\W/g, "")));
}

/** @type {Map<string, RegExpExecArray | undefined>} */
const declarations = new Map();

/** The first match in any of the page's sources. @param {RegExp} pattern */
export const declarationOf = (pattern) => entry(declarations, pattern.source, () =>
  Object.values(page.sources).map((text) => pattern.exec(text ?? "")).find(Boolean) ?? undefined);

/** @param {string} name */
function declaredParameters(name) {
  let list = declarationOf(new RegExp(`__global__[^;{]*?\\b${name}\\s*\\(([^{;]*)\\)\\s*\\{`))?.[1];
  if (list === undefined) return [];
  const bracketed = /<[^<>]*>|\[[^\]]*\]|\/\*.*?\*\/|\/\/.*/g;
  while (list.match(bracketed)) list = list.replace(bracketed, " ");
  return list.split(",").map((parameter) => /(\w+)\s*$/.exec(parameter)?.[1]);
}
