// The trie is a big-endian Patricia tree (Okasaki and Gill, "Fast Mergeable Integer Maps", 1998).
#include "verify/emulator/checkers/clock.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace scanlab::emulator {

struct vector_clock::node {
  std::uint64_t key = 0;    ///< A leaf's key, or the bits above `split` that a branch's keys share.
  std::uint64_t split = 0;  ///< The one bit that tells a branch's sides apart; 0 in a leaf.
};

namespace {

constexpr std::uint32_t lanes_in_leaf = 32;
/// Stands in a key for a warp's number: the leaf holds for every warp of its block.
constexpr std::uint32_t every_warp = 32;
constexpr int warp_key_bits = 6;

using node = vector_clock::node;
using tree = std::shared_ptr<const node>;

struct leaf : node {
  std::array<logical_time, lanes_in_leaf> times{};
};

struct branch : node {
  tree low;
  tree high;
};

const leaf& as_leaf(const node& any) { return static_cast<const leaf&>(any); }
const branch& as_branch(const node& any) { return static_cast<const branch&>(any); }

std::uint64_t key_of(std::uint32_t block, std::uint32_t warp) {
  return std::uint64_t{block} << warp_key_bits | warp;
}

std::uint64_t bits_above(std::uint64_t key, std::uint64_t split) { return key & ~(2 * split - 1); }

logical_time time_of(const node* at, std::uint64_t key, std::uint32_t lane) {
  while (at->split != 0) {
    at = (key & at->split) != 0 ? as_branch(*at).high.get() : as_branch(*at).low.get();
  }
  return at->key == key ? as_leaf(*at).times[lane] : 0;
}

tree make_branch(const node& head, tree low, tree high) {
  return std::make_shared<const branch>(branch{head, std::move(low), std::move(high)});
}

/// A branch over two trees whose keys have nothing in common.
tree link(const tree& a, const tree& b) {
  const std::uint64_t split = std::bit_floor(a->key ^ b->key);
  const node head{bits_above(a->key, split), split};
  return (a->key & split) != 0 ? make_branch(head, b, a) : make_branch(head, a, b);
}

bool has_sides(const tree& parent, const tree& low, const tree& high) {
  return as_branch(*parent).low == low && as_branch(*parent).high == high;
}

tree join_leaves(const tree& a, const tree& b) {
  leaf both = as_leaf(*a);
  for (std::uint32_t lane = 0; lane < lanes_in_leaf; ++lane) {
    both.times[lane] = std::max(both.times[lane], as_leaf(*b).times[lane]);
  }
  if (both.times == as_leaf(*a).times) return a;
  if (both.times == as_leaf(*b).times) return b;
  return std::make_shared<const leaf>(both);
}

/// Returns an argument itself whenever it can, so that later joins stop early at shared nodes.
tree join_trees(const tree& a, const tree& b) {
  if (a == b) return a;
  // Among equal nodes the lower address wins, so that copies made apart merge again.
  if (a->split < b->split || (a->split == b->split && b < a)) return join_trees(b, a);
  if (a->split == 0) return a->key == b->key ? join_leaves(a, b) : link(a, b);
  if (bits_above(b->key, a->split) != a->key) return link(a, b);

  tree low = as_branch(*a).low;
  tree high = as_branch(*a).high;
  if (a->split == b->split) {
    low = join_trees(low, as_branch(*b).low);
    high = join_trees(high, as_branch(*b).high);
    if (!has_sides(a, low, high) && has_sides(b, low, high)) return b;
  } else {
    tree& side = (b->key & a->split) != 0 ? high : low;
    side = join_trees(side, b);
  }
  return has_sides(a, low, high) ? a : make_branch(*a, std::move(low), std::move(high));
}

}  // namespace

vector_clock vector_clock::of_block(std::uint32_t block, logical_time time) {
  return of_lanes(block, every_warp, ~0U, time);
}

vector_clock vector_clock::of_lanes(std::uint32_t block, std::uint32_t warp, std::uint32_t lanes,
                                    logical_time time) {
  leaf made{{key_of(block, warp)}};
  for (std::uint32_t lane = 0; lane < lanes_in_leaf; ++lane) {
    made.times[lane] = (lanes >> lane & 1) != 0 ? time : 0;
  }
  vector_clock clock;
  clock.root_ = std::make_shared<const leaf>(made);
  return clock;
}

bool vector_clock::covers(std::uint32_t block, std::uint32_t thread, logical_time time) const {
  if (empty()) return false;
  const std::uint32_t lane = thread % lanes_in_leaf;
  return time < time_of(root_.get(), key_of(block, every_warp), lane) ||
         time < time_of(root_.get(), key_of(block, thread / lanes_in_leaf), lane);
}

void vector_clock::join(const vector_clock& other) {
  if (!other.empty()) root_ = empty() ? other.root_ : join_trees(root_, other.root_);
}

}  // namespace scanlab::emulator
