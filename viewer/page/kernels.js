// The names and types of the tiers' arrays, which PTX does not keep.
//
// An array is listed under its kernel, by the name of a parameter or of a shared variable.
// "a.columns@16" is the pointer at byte 16 of the parameter `a`, and "in2" the second of a pack.
// A capital letter is a type variable: it is what an earlier launch stored in an array that this
// one reads, or else the type of the input's values (T) or keys (K).

/** @typedef {import("./cell_types.js").Shape} Shape @typedef {Record<string, Shape>} Arrays */

const flagged = { head: "bool", sum: "T" };
const numbered = { heads: "u64", sum: "T" };
const numberedInTile = { heads: "i32", sum: "T" };
const lengths = { heads: "u64", length: "u64" };
const standings = { better: "u64", within: "u64" };
const bracket = { low: "R", high: "R", better: "u64", narrow: "bool" };
const outputSize = { records: "u64", keys: "u64", values: "u64" };
const extent = { offset: "u64", size: "u64" };

/** The arrays of lookback.cuh. @param {Shape} carried */
const lookBack = (carried) => ({ "tiles@24": carried, seen: carried, prefix: carried });
/** @param {string} name */
const pairsIn = (name) => ({ [`${name}.keys`]: "K", [`${name}.values@16`]: "T" });
/** @param {string} name @param {number} at */
const recordsIn = (name, at = 0) => ({
  [`${name}.keys@${at}`]: "char", [`${name}.values@${at + 16}`]: "u64", [`${name}.index@${at + 32}`]: "record",
});
/** @param {Shape} total */
const runsOut = (total) => ({ "out.keys": "K", "out.totals@8": total, "out.count@24": "u64" });

const claims = { "claims.rows": "K", "claims.words@16": "hidden" };
const scanOfTile = { in: "T", partials: "T", totals: "T" };
const segmentedTile = { segments: "K", in: "T", items: "T", places: "u16", warp_totals: numberedInTile };
const matrix = { "a.offsets": "i32", "a.columns@16": "i32", "a.values@32": "T", x: "T", y: "T" };
const spmvPlan = {
  "plan.first_rows@16": "u64", "plan.carry_rows@32": "u64", "plan.carries@48": "T", "plan.bad_offsets@64": "hidden",
};
const trie = { "words.text": "char", "words.nodes@24": "node", "words.taken@40": "hidden" };
const mapTask = { "task.text": "char", "task.items@24": { begin: "u64", end: "u64", line: "u64" } };
const reduceTask = { ...recordsIn("task", 24), "task.groups@72": extent };
const emitted = { ends: outputSize, "out.keys": "char", "out.values@8": "u64", "out.index@16": "record" };

/** A kernel with several lists has the first that names all its arrays.
 * @type {Record<string, Arrays | Arrays[] | undefined>} */
export const kernelArrays = {
  scan_tiles_kernel: { ...scanOfTile, items: "T" },
  blelloch_tiles_kernel: { ...scanOfTile, tree: { value: "T", is_set: "bool" } },
  add_carries_kernel: { partials: "T", totals: "T", out: "T" },
  scan_kernel: { in: "T", items: "T", warp_totals: "T", out: "T", ...lookBack("T") },

  reduce_tiles_kernel: { in: "I", in2: "I", items: "T", totals: "T" },
  finish_kernel: { total: "T", out: "T" },
  reduce_kernel: {
    in: "T", in2: "T", items: "T", items2: "T", warp_totals: "T", out: "T",
    "plan.totals@32": "T", "plan.finished@40": "u32",
  },

  pair_kernel: { heads: "K", in: "T", pairs: { heads: "H", sum: "T" } },
  unpair_kernel: { heads: "K", sums: flagged, out: "T" },
  segmented_scan_kernel: { ...segmentedTile, marks: "K", warp_totals: flagged, out: "T", ...lookBack(flagged) },

  flag_kept_kernel: { in: "T", items: "T", flags: "u64" },
  scatter_kept_kernel: { items: "T", ranks: "u64", kept: "T", count: "u64" },
  split_kernel: { in: "T", items: "T", places: "u16", warp_totals: "i32", kept: "T", count: "u64", ...lookBack("u64") },

  flag_heads_kernel: { heads: "K", pairs: lengths },
  scatter_runs_kernel: { heads: "K", sums: numbered, ...runsOut("T") },
  run_length_kernel: {
    ...segmentedTile, keys: "K", warp_totals: { heads: "i32", length: "i32" }, ...runsOut("u64"), ...lookBack(lengths),
  },
  reduce_runs_kernel: { ...segmentedTile, keys: "K", ...runsOut("T"), ...lookBack(numbered) },

  scatter_rows_kernel: { heads: "K", sums: flagged, y: "T", ...claims },
  fixup_kernel: { ...segmentedTile, rows: "K", y: "T", ...lookBack(numbered), ...claims },
  atomic_fixup_kernel: { ...segmentedTile, rows: "K", y: "T", ...claims },
  claim_rows_kernel: { rows: "K", ...claims },

  clear_rows_kernel: matrix,
  products_kernel: { ...matrix, rows: "u64", products: "T" },
  split_path_kernel: { ...matrix, ...spmvPlan },
  spmv_kernel: { ...matrix, ...spmvPlan, products: "T", slots: "end_or_total", warp_totals: numberedInTile },

  flag_zeros_kernel: { keys: "K", flags: "u64" },
  scatter_split_kernel: { ...pairsIn("in"), zeros: "u64", ...pairsIn("out") },
  count_digits_kernel: { keys: "K", bins: "u32", counts: "u64" },
  onesweep_kernel: {
    ...pairsIn("in"), keys: "K", values: "T", starts: "u64", counters: "i32", storage: "hidden", places: "u16",
    "tiles@24": "u64", shifts: "i64", ...pairsIn("out"),
  },

  number_places_kernel: { places: "u64" },
  take_kernel: { in: "E", order: "P", out: "E" },
  open_bracket_kernel: { first: bracket },
  count_bracket_kernel: { in: "K", round: bracket, bins: "u32", counts: "u64" },
  narrow_bracket_kernel: { round: bracket, sums: "u64" },
  candidates_kernel: {
    in: "K", items: "K", last: bracket, warp_totals: { better: "i32", within: "i32" },
    "out.keys": "R", "out.values@16": "u64", ...lookBack(standings),
  },

  word_count_kernel: { text: "char", storage: "i32", count: "u64" },
  insert_words_kernel: trie,
  gather_words_kernel: { ...trie, slots: "slot" },
  count_below_kernel: trie,
  write_rows_kernel: { ...trie, table: { ...extent, count: "u64" } },

  count_output_kernel: [{ ...mapTask, sizes: outputSize }, { ...reduceTask, sizes: outputSize }],
  emit_output_kernel: [{ ...mapTask, ...emitted }, { ...reduceTask, ...emitted }],
  check_records_kernel: recordsIn("in"),
  compare_exchange_kernel: { ...recordsIn("in"), order: "u64" },
  sort_tiles_kernel: { ...recordsIn("order"), items: "handle", merged: "handle", out: "handle" },
  split_runs_kernel: { ...recordsIn("order"), in: "handle", splits: "u64" },
  merge_runs_kernel: {
    ...recordsIn("order"), in: "handle", splits: "u64", items: "handle", merged: "handle", out: "handle",
  },
  flag_boundaries_kernel: { ...recordsIn("sorted"), flags: "u64" },
  group_offsets_kernel: { numbers: "u64", groups: extent },
  group_sizes_kernel: { numbers: "u64", groups: extent, count: "u64" },
};
