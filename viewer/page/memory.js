// Global memory at any step, byte by byte, as far as the recorded accesses tell.
import { bytesOf, countIn, spelled } from "./cell_types.js";
import { entry } from "./dom.js";
import { textIn } from "./regions.js";
import { page } from "./source.js";

/** @typedef {import("./regions.js").Region} Region */

export class Memory {
  constructor() {
    /** @type {Map<number, [since: number, byte: number][]>} By address. */
    this.history = new Map();
  }

  /** What a load finds, and no store accounts for, the host wrote before the launch.
   * @param {Region} region @param {WarpEvent} event @param {number} position @param {number} launched */
  note(region, { kind, pieces, bytes }, position, launched) {
    for (const [, offset, bits] of pieces) {
      bytesOf(bits, bytes).forEach((byte, i) => {
        const past = entry(this.history, region.address + offset + i, () => []);
        if (kind !== "load") past.push([position, byte]);
        else if (past.at(-1)?.[1] !== byte) past.push([past.length === 0 ? 0 : launched + 1, byte]);
      });
    }
  }

  /** @param {number} address @param {number} size @param {number} position */
  bytes(address, size, position) {
    return Array.from({ length: size }, (_, i) =>
      this.history.get(address + i)?.findLast(([since]) => since <= position)?.[1]);
  }

  /** @param {Region} region @param {number} index @param {number} position */
  cell(region, index, position) {
    return this.bytes(region.address + region.start + index * region.stride, region.stride, position);
  }

  /** "" if nothing is known of the cell.
   * @param {Region | undefined} region @param {number} index @param {number} position */
  text(region, index, position) {
    const bytes = region ? this.cell(region, index, position) : [];
    return region && bytes.some(Number.isInteger) ? textIn(region, bytes) : "";
  }

  /** The cells of an array that never changes, up to the first that is unknown.
   * @param {Region | undefined} region */
  texts(region) {
    const texts = [];
    for (let text; (text = this.text(region, texts.length, Infinity)); ) texts.push(text);
    return texts;
  }

  /** The key of a record. A comparison stops at the first difference, so of a key that lies in the
   * input, the kernels may never have read the rest.
   * @param {Region | undefined} pool @param {import("./cell_types.js").Bytes} record */
  key(pool, record) {
    const [offset, size] = [countIn(record), countIn(record, 8)];
    const read = this.bytes((pool?.address ?? 0) + offset, Math.min(size, page.text.length), Infinity);
    return spelled(read.map((byte, i) => byte ?? page.text[offset + i]));
  }
}
