// The source beside the picture: the kernel's file at the current line, and the helper inside it.
import { byId, html, reveal } from "./dom.js";
import { lineElement, linesOf } from "./source.js";

/** @param {number} index From 0. */
export const badge = (index) => html("span", { class: "badge" }, `${index + 1}`);

/** A long file is listed only this far on each side of the lines that matter. */
const contextLines = 150;

/** @param {SourceLine[]} frames Innermost first.
 * @param {(SourceLine | undefined)[]} faults The lines of a fault's steps. */
export function showListing(frames, faults) {
  const atFault = frames.find((frame) => faults.some((each) => each?.file === frame.file));
  const file = (atFault ?? frames.at(-1) ?? faults.findLast(Boolean))?.file;
  const listing = byId("listing");
  byId("file").textContent = file ?? "No source line: no kernel ran, or it lacks -lineinfo";
  const linesIn = (/** @type {(SourceLine | undefined)[]} */ places) =>
    places.flatMap((place) => (place && place.file === file ? [place.line] : []));
  const current = linesIn(frames);
  const wanted = [...current, ...linesIn(faults)];

  listing.replaceChildren(...linesOf(file ?? "").flatMap((_, i) => {
    const line = i + 1;
    if (!file || wanted.every((each) => Math.abs(each - line) > contextLines)) return [];
    const element = lineElement({ file, line });
    element.classList.toggle("now", current.includes(line));
    faults.forEach((fault, index) => {
      if (fault?.file !== file || fault.line !== line) return;
      element.classList.add("at-fault");
      element.append(badge(index));
    });
    return [element];
  }));
  const focus = listing.querySelector(`[data-line="${wanted[0]}"]`);
  if (focus) reveal(listing, focus);

  const [inner] = frames;
  byId("inside").replaceChildren(
    ...(inner && inner.file !== file ? [html("b", {}, `in ${inner.file}`), lineElement(inner)] : []));
}
