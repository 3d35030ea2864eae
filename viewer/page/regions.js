// From a launch's accesses to named, typed arrays: by kernels.js in the tiers, else by guessing.
import { bytesOf, cellText, countIn, scalarOf, sizeOf, structOf } from "./cell_types.js";
import { distinct, entry } from "./dom.js";
import { guessType, scalarSizes } from "./guess.js";
import { kernelArrays } from "./kernels.js";
import { framesOf, page, parametersOf, textAt } from "./source.js";

/** @typedef {import("./cell_types.js").CellType} CellType @typedef {import("./cell_types.js").Shape} Shape */
/** @typedef {import("./cell_types.js").Bytes} Bytes @typedef {import("./kernels.js").Arrays} Arrays */
/**
 * @typedef {object} Region An array, as one launch uses it.
 * @property {string} name
 * @property {"cells" | "status" | "tally" | "ticket"} role The last three are look-back's.
 * @property {boolean} shared
 * @property {boolean} inTile It is one of the arrays into which dynamic shared memory is cut.
 * @property {boolean} sparse Only the cells that matter are drawn.
 * @property {number} address Of the allocation or variable that it is part of.
 * @property {number} start Its offset in that.
 * @property {number} stride The bytes of a cell.
 * @property {Shape | undefined} shape As kernels.js lists it.
 * @property {CellType} type Of a status, the type of its value.
 * @property {WarpEvent[]} events
 */

/** The optimized tier cuts its dynamic shared memory into arrays at multiples of this. */
const tileAlignment = 256;
const tileArrayNaming =
  /(\w+) = [^;]*\bload<|(\w+)\[[^=]*\](?:\.\w+)? = |(?:\.list\(|tile_segments |\.merge\(items, )(\w+)/;

/** @param {Launch} launch @param {WarpEvent} event @returns {Region["role"]} */
function roleOf(launch, event) {
  const [place] = framesOf(launch, event);
  if (place?.file === "optimized/lookback.cuh" && /\bticket\b/.test(textAt(place))) return "ticket";
  if (launch.arrays[event.array].shared) return "cells";
  if (place?.file === "optimized/tile_status.cuh") return "status";
  return place?.file === "optimized/column_lookback.cuh" ? "tally" : "cells";
}

/** @param {string} name @param {string[]} taken */
function unusedName(name, taken) {
  let unused = name;
  for (let number = 2; taken.includes(unused); ++number) unused = `${name}${number}`;
  return unused;
}

/** The name of each array of a launch, and where in its allocation it starts.
 * @param {Launch} launch @param {Arrays} listed */
function namesOf(launch, listed) {
  const parameters = parametersOf(launch);
  const parameter = (/** @type {number} */ i) =>
    parameters[i] ?? `${parameters.at(-1) ?? "argument"}${i - parameters.length + 2}`;
  /** @type {string[]} */
  const taken = [];
  return launch.arrays.map(({ name, pointers, address }) => {
    for (const [argument, member, start] of pointers) {
      const key = Object.keys(listed).find((each) =>
        each.split(/[.@]/)[0] === parameter(argument) && Number(each.split("@")[1] ?? 0) === member);
      if (key) return { name: key.split("@")[0], start, shape: listed[key] };
    }
    // The compiler may make a variable of each field of a shared struct.
    const parts = distinct(launch.arrays.filter((each) => each.name === name).map((each) => each.address));
    if (parts.length > 1 && typeof listed[name] === "object") {
      const [field, shape] = Object.entries(listed[name])[parts.indexOf(address)] ?? [];
      return { name: `${name}.${field}`, start: 0, shape };
    }
    const own = unusedName(parameters[pointers[0]?.[0]] ?? name, taken);
    taken.push(own);
    return { name: own, start: 0, shape: pointers.length > 0 ? undefined : listed[own] };
  });
}

/** @param {Launch} launch */
function arraysListedFor(launch) {
  const lists = page.algorithm ? [kernelArrays[launch.name] ?? {}].flat() : [{}];
  return lists.find((each) => namesOf(launch, each).every(({ shape }) => shape)) ?? lists[0];
}

/** An array in a tile is named by the line that first writes it.
 * @param {Launch} launch @param {WarpEvent} event @param {Map<number, string>} named Those of its block. */
function nameInTile(launch, event, named) {
  return entry(named, Math.floor(event.pieces[0][1] / tileAlignment), () => {
    const found = framesOf(launch, event).map((frame) => tileArrayNaming.exec(textAt(frame))).findLast(Boolean);
    return unusedName(found?.slice(1).find(Boolean) ?? "items", [...named.values()]);
  });
}

/** The type variables of kernels.js, before any launch has said otherwise. */
function inputTypes() {
  const isText = page.types[0] === "text";
  const [keys, values] = isText ? ["u64", "u64"] : [page.types[0], page.types[page.types.length - 1]];
  const countsRuns = ["reduce-by-key", "group"].includes(page.algorithm);
  return new Map(Object.entries({
    K: keys, T: values,
    R: `x${keys.slice(1)}`, // A key's rank.
    I: isText ? "char" : values, // An item of a reduction.
    E: isText ? "record" : values, // What is taken in a sorted order,
    P: "u64", // and a place in that order.
    H: countsRuns ? "u64" : "bool", // The heads of a `segment_sum`.
  }).map(([letter, kind]) => [letter, scalarOf(kind)]));
}

/** @param {Region[]} regions @param {Map<number, CellType>} stored By address, from earlier launches. */
function variablesOf(regions, stored) {
  const variables = inputTypes();
  for (const { shape, address, shared, role, events } of regions) {
    const found = stored.get(address);
    if (!shape || !found || shared || role !== "cells" || events[0].kind !== "load") continue;
    if (typeof shape === "string") {
      if (variables.has(shape)) variables.set(shape, found);
    } else {
      Object.values(shape).forEach((kind, i) => {
        if (variables.has(kind) && found.fields[i]) variables.set(kind, scalarOf(found.fields[i].kind));
      });
    }
  }
  return variables;
}

/** @param {Shape} shape @param {Map<string, CellType>} variables @param {WarpEvent[]} events */
function typeOf(shape, variables, events) {
  if (typeof shape !== "string") {
    return structOf(Object.entries(shape).map(([name, kind]) => [name, variables.get(kind)?.fields[0].kind ?? kind]));
  }
  const type = variables.get(shape) ?? scalarOf(shape);
  // The caller chooses how wide a run's length is.
  const isNarrowed = type.fields.length === 1 && type.fields[0].kind === "u64" && `${scalarSizes(events)}` === "4";
  return isNarrowed ? scalarOf("u32") : type;
}

/** The layout of lookback.cuh: the ticket has the room of one tile's statuses, and they follow.
 * @param {Launch} launch @param {Region} region */
function layOut(launch, region) {
  region.stride = region.type.size;
  if (region.role === "status") {
    region.start = region.stride = Math.min(...region.events.flatMap((e) => e.pieces.map((piece) => piece[1])));
  } else if (region.role === "tally") {
    region.start = launch.block[0] * sizeOf("u64");
  }
  region.sparse ||= region.type.fields[0].kind === "node";
}

/** The region that each access of a launch touches. Adds the types that it stores to `stored`.
 * @param {Launch} launch @param {Map<number, CellType>} stored */
export function regionsOf(launch, stored) {
  const listed = arraysListedFor(launch);
  const names = namesOf(launch, listed);
  /** @type {Map<number, Map<number, string>>} */
  const tileNames = new Map();
  /** @type {Map<string, Region>} */
  const regions = new Map();
  /** @type {Map<WarpEvent, Region>} */
  const regionOf = new Map();
  for (const event of launch.events.filter((each) => each.pieces.length > 0)) {
    const { shared, address, table } = launch.arrays[event.array];
    const { start, shape, name: whole } = names[event.array];
    const inTile = page.algorithm !== "" && whole === "tile_memory";
    const name = inTile ? nameInTile(launch, event, entry(tileNames, event.block, () => new Map())) : whole;
    const role = page.algorithm ? roleOf(launch, event) : "cells";
    const region = entry(regions, `${event.array} ${name} ${role}`, () => ({
      name, role, shared, inTile, sparse: table && !inTile, address, start, stride: 0,
      shape: inTile ? listed[name] : shape, type: scalarOf("hidden"), events: [],
    }));
    region.events.push(event);
    regionOf.set(event, region);
  }
  const variables = page.algorithm ? variablesOf([...regions.values()], stored) : new Map();
  for (const region of regions.values()) {
    const { shape, events } = region;
    region.type = shape ? typeOf(shape, variables, events) : guessType(events, launch.floats);
    layOut(launch, region);
    if (!region.shared && region.role === "cells" && events.some(({ kind }) => kind !== "load")) {
      stored.set(region.address, region.type);
    }
  }
  return regionOf;
}

/** The cells that a piece covers, each with its bytes by their offsets in it.
 * @param {Region} region @param {Piece} piece @param {number} size */
export function cellsOf(region, [, offset, bits], size) {
  /** @type {Map<number, [number, number][]>} */
  const cells = new Map();
  bytesOf(bits, size).forEach((byte, i) => {
    const at = (region.inTile ? offset % tileAlignment : offset - region.start) + i;
    const index = Math.floor(at / region.stride);
    entry(cells, index, () => []).push([at - index * region.stride, byte]);
  });
  return [...cells];
}

/** @param {Region | undefined} region */
export const isStatus = (region) => region?.role === "status" || region?.role === "tally";

export const statusNames = ["not ready", "aggregate", "prefix"];

/** The layouts of tile_status.cuh and column_lookback.cuh. @param {Region} region @param {Bytes} bytes */
export function statusIn(region, bytes) {
  if (region.role === "tally") return { flag: countIn(bytes) % 4, value: `${Math.floor(countIn(bytes) / 4)}` };
  const halves = Array.from(bytes).filter((_, i) => i % 8 < 4);
  return { flag: bytes[4] ?? 0, value: cellText(region.type, halves) };
}

/** @param {Region} region @param {Bytes} bytes */
export function textIn(region, bytes) {
  if (!isStatus(region)) return cellText(region.type, bytes);
  const { flag, value } = statusIn(region, bytes);
  return flag === 0 ? "·" : `${flag === 1 ? "A" : "P"} ${value}`;
}
