// Each mistake that students make loses marks, with a message that points to its cause.
#include <catch2/catch_test_macros.hpp>

#include "tests/labs/small_lab.hpp"

namespace scanlab::cli::test {
namespace {

struct mistake {
  std::string name;
  std::string lab;
  std::string part;
  std::vector<edit> edits;
  std::vector<std::string> phrases;
  std::vector<std::string> never = {};  ///< What would mislead.
};

const std::vector<mistake> mistakes{
    {"the pool's last node is never used",
     "trie",
     "one word",
     {{"fresh >= capacity", "fresh >= capacity - 1"}},
     {"n = 1"},
     {"hash of your file"}},
    {"one barrier a round",
     "hillis-steele",
     "any length",
     {{"__syncthreads();  // This round's", "//"}},
     {"[missing-barrier]", "n = 2", "work.cu:", "items[i] = combine(left, items[i]);"}},
    {"a barrier in a branch",
     "hillis-steele",
     "any length",
     {{"__syncthreads();  // This round's...items[i]);",
       "if (i >= distance) { __syncthreads(); items[i] = combine(left, items[i]); }"}},
     {"[divergent-barrier]"}},
    {"exclusive for inclusive",
     "hillis-steele",
     "any length",
     {{"if (i < n) out[i] = items[i];",
       "__syncthreads(); if (i < n) out[i] = i ? items[i - 1] : 0;"}},
     {"shifted by one to the right"}},
    {"inclusive for exclusive",
     "blelloch",
     "any length",
     {{"out[i] = tree[place(i)];", "out[i] = combine(tree[place(i)], in[i]);"}},
     {"shifted by one to the left"}},
    {"zero as padding",
     "hillis-steele",
     "maximum",
     {{"items[i - distance] : identity", "items[i - distance] : 0"}},
     {"Zero is not the identity"}},
    {"swapped operands",
     "hillis-steele",
     "operand order",
     {{"combine(left, items[i])", "combine(items[i], left)"}},
     {"swapped operands", "n = 2"}},
    {"swapped operands on the way down",
     "blelloch",
     "operand order",
     {{"combine(before, left_total)", "combine(left_total, before)"}},
     {"swapped operands"}},
    {"a tree on a ragged length",
     "blelloch",
     "any length",
     {{"size = capacity", "size = n"}},
     {"n = 3", "power of two"}},
    {"an early return leaves shared memory unset",
     "compaction",
     "count_kept",
     {{"const tile_prefix flags", "if (i >= n) return;\nconst tile_prefix flags"}},
     {"[unset-result]", "  tile_scan.cuh:"}},
    {"a chain of tiles",
     "look-back",
     "aggregates",
     {{"publish(&aggregates...;", ""}},
     {"form a chain", "unset"}},
    {"+ for combine",
     "hillis-steele",
     "maximum",
     {{"combine(left, items[i])", "left + items[i]"}},
     {"not + and 0"}},
    {"shift precedence in the padding",
     "blelloch",
     "powers of two",
     {{"i + (i >> 5)", "i + i >> 5"}},
     {"binds tighter"}},
    {"no padding", "blelloch", "bank conflicts", {{"i + (i >> 5)", "i"}}, {"bank_conflicts is"}},
    {"strides from pow",
     "blelloch",
     "powers of two",
     {{"for (int stride = 1; stride < size; stride *= 2) {",
       "for (int level = 0; level < 10; ++level) {\n"
       "const int stride = pow(sqrt(2.0F), 2.0F * level + (n < 0));"}},
     {"pow() rounds"}},
    {"threads chosen by a remainder",
     "blelloch",
     "work",
     {{"const int right = 2 * stride * (t + 1) - 1;",
       "const int right = (t + 1) % stride == 0 ? 2 * t + 1 : size;"},
      {"const int right = 2 * stride * (t + 1) - 1;",
       "const int right = (t + 1) % stride == 0 ? 2 * t + 1 : size;"},
      {"if (t == 0)", "__syncthreads(); if (t == 0)"}},
     {"shared_requests is"}},
    {"the wrong block's offset",
     "any-length",
     "many tiles",
     {{"offsets[blockIdx.x - 1]", "offsets[blockIdx.x]"}},
     {"n = 129", "wrong from the second block on"}},
    {"no guard on a ragged tile",
     "any-length",
     "one tile",
     {{"if (i < n) out[i]", "out[i]"}},
     {"[out-of-bounds]"}},
    {"a full mask in a branch",
     "warp-shuffles",
     "one warp",
     {{"const int left =...combine(left, value);",
       "if (lane >= distance) value = combine(__shfl_up_sync(all_lanes, value, distance), "
       "value);"}},
     {"mask"}},
    {"lockstep in a warp",
     "find-the-fault",
     "warp_sums",
     {{"__syncwarp();", ""}, {"__syncwarp();", ""}},
     {"[warp-lockstep]"}},
    {"shared memory used again with no barrier",
     "segments",
     "short segments",
     {{"__syncthreads();  // This round's reads", "//"}},
     {"[missing-barrier]"}},
    {"a count without the last flag",
     "compaction",
     "all kept",
     {{"if (threadIdx.x == 0) counts[blockIdx.x] = flags.total;",
       "if (i == min(n, (blockIdx.x + 1) * tile_size) - 1) counts[blockIdx.x] = flags.exclusive;"}},
     {"one short"}},
    {"scatter in place",
     "compaction",
     "many tiles",
     {{"if (item != 0) out[place] = item;",
       "if (item != 0) out[place] = ((int*)in)[place] = item;"}},
     {"[race-between-blocks]"}},
    {"no fence before a flag",
     "look-back",
     "many tiles",
     {{"__threadfence();  // Release", "//"}},
     {"fault: race", "*place = value;", "Hint: Each value needs a fence before its flag"}},
    {"no fence after a flag",
     "look-back",
     "many tiles",
     {{"__threadfence();  // Acquire", "//"}},
     {"[missing-acquire]", "Hint: Read the flag once"},
     {"fence before its flag"}},
    {"a flag read again after the fence",
     "look-back",
     "many tiles",
     {{"seen == has_prefix", "flags[earlier] == has_prefix"}},
     {"[missing-acquire]", "reads the flag\n        | if (flags[earlier] == has_prefix)"}},
    {"a prefix without the tile's own items",
     "look-back",
     "many tiles",
     {{"combine(carry, mine.total)", "carry"}},
     {"wrong item is prefixes[0]", "Hint: A tile's prefix is inclusive"},
     {"fence"}},
    {"a tile that waits for itself",
     "look-back",
     "many tiles",
     {{"publish(&aggregates...;", ""}, {"earlier = tile - 1", "earlier = tile"}},
     {"[hang]", "Hint: Every tile sets its flag before it waits"},
     {"fence"}},
    {"an early return before a look-back",
     "look-back",
     "aggregates",
     {{"const tile_prefix mine", "if (i >= n) return;\nconst tile_prefix mine"}},
     {"[unset-result]", "Hint: Every thread must call scan_tile"},
     {"fence", "chain"}},
    {"a fault that is not about the operator",
     "hillis-steele",
     "",
     {{"distance < n", "distance < n / 2"}},
     {"maximum"},
     {"Hint:"}},
    {"keys left in their order",
     "radix-sort",
     "small keys",
     {{"bit < 32", "bit < 0"}},
     {"their order is not"},
     {"clusive"}},
    {"the offset before the first",
     "any-length",
     "one tile",
     {{"blockIdx.x > 0 && ", ""}},
     {"block 0 reads offsets[", "index is -1"},
     {"cudaMalloc"}},
    {"places from the items, and not from their flags",
     "compaction",
     "one tile",
     {{"scan_tile(item != 0)", "scan_tile(item)"}},
     {"[out-of-bounds]", "-6  unset", "out: 20 bytes"},
     {"out: 8 bytes"}},
    {"tiles in blockIdx order",
     "look-back",
     "many tiles",
     {{"atomicAdd(ticket, 1)", "blockIdx.x"}},
     {"[launch-order]", "shuffled"}},
    {"aggregates collected backwards",
     "look-back",
     "operand order",
     {{"combine(aggregates[earlier], carry)", "combine(carry, aggregates[earlier])"}},
     {"that tile's carry"}},
    {"a look-back that never stops early",
     "look-back",
     "long look-back",
     {{"seen == has_prefix", "false"}},
     {"sectors_read is"}},
    {"float keys by their raw bits",
     "radix-sort",
     "float keys",
     {{"(bits & sign_bit) != 0 ? ~bits : bits ^ sign_bit", "bits"}},
     {"raw bits"}},
    {"a node published with no release",
     "trie",
     "many words",
     {{"memory_order_acq_rel", "memory_order_acquire"}},
     {"[missing-release]", "pool[fresh] = {};", "release order"},
     {"__syncwarp"}},
    {"a node followed with no acquire",
     "trie",
     "many words",
     {{"memory_order_acq_rel", "memory_order_release"}},
     {"[missing-acquire]", "reads the flag\n        | shared_int(link).compare_exchange",
      "also by a failed swap"}},
    {"a pool with no bound",
     "trie",
     "full pool",
     {{"if (fresh >= capacity) return no_node;", ""}},
     {"[out-of-bounds]"}},
    {"one thread",
     "hillis-steele",
     "",
     {{"for (int distance...out[i] = items[i];",
       "if (i == 0) for (int k = 0, sum = identity; k < n; ++k) out[k] = sum = combine(sum, "
       "in[k]);"}},
     {"does the work alone", "Score: 0 / 100"}},
    {"CUB's scan",
     "warp-shuffles",
     "",
     {{"#include", "#include <cub/warp/warp_scan.cuh>\n#include"},
      {"const int lane =...return value;",
       "__shared__ cub::WarpScan<int>::TempStorage room;\n"
       "cub::WarpScan<int>(room).InclusiveSum(value, value); return value;"}},
     {"belongs to cub", "Score: 0 / 100"}},
};

}  // namespace

TEST_CASE("a mistake loses marks, and the report names its cause") {
  const scratch_folder folder;
  for (const mistake& each : mistakes) {
    INFO(each.name);
    const std::string part = each.part.empty() ? "" : " --part '" + each.part + "'";
    const session ran =
        check(edited(solution_of(each.lab), each.edits), "--lab " + each.lab + part);
    expect(ran, 1, each.phrases);
    INFO(ran.out);
    for (const std::string& phrase : each.never) CHECK(ran.out.find(phrase) == std::string::npos);
  }
}

TEST_CASE("each planted fault is found, and the same file always gets the same report") {
  const scratch_folder folder;
  const std::string starter = project_file("labs/find-the-fault/starter.cu");
  const session first = check(starter, "--lab find-the-fault");
  expect(first, 1,
         {"[warp-lockstep]", "[out-of-bounds]", "[missing-barrier]", "[missing-release]",
          "[launch-order]"});
  CHECK(check(starter, "--lab find-the-fault").out == first.out);
}

TEST_CASE("a wrong item of a matrix is not shown beside the inputs at its index") {
  const scratch_folder folder;
  make_small_lab(R"json({"name": "row", "points": 1}, {"name": "square", "points": 1, "sizes": [4],
    "arrays": {"in": {"length": "n * n"}, "out": {"length": "n * n"}},
    "calls": ["twice<<<1, 32>>>(in, out, n * n)"],
    "reference": "expected<<<1, 1>>>(in, out, n * n)"})json");
  const std::string wrong = twice_with("if (i == 2) { out[i] = -1; return; }");
  expect(check(wrong, "--lab small --part row"), 1, {"out[2]", "\n    in  "});
  const session square = check(wrong, "--lab small --part square");
  expect(square, 1, {"out[2]"});
  CHECK(square.out.find("\n    in  ") == std::string::npos);
}

TEST_CASE("the model solution cannot be included") {
  const scratch_folder folder;
  expect(check("#include \"" + project_path("labs/compaction/solution.cu") + "\"\n",
               "--lab compaction"),
         1, {"must be its own text", "Score: 0 / 100"});
}

}  // namespace scanlab::cli::test
