#include "tests/emulator/search/memory_model.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <cstddef>

namespace scanlab::emulator::litmus {
namespace {

constexpr std::size_t most_operations = 32;

/// A set of pairs of operations: bit b of row a.
struct relation {
  std::array<std::bitset<most_operations>, most_operations> rows{};
  std::size_t size = 0;

  relation operator|(relation other) const {
    for (std::size_t a = 0; a < size; ++a) other.rows[a] |= rows[a];
    return other;
  }
  relation operator&(relation other) const {
    for (std::size_t a = 0; a < size; ++a) other.rows[a] &= rows[a];
    return other;
  }
  /// One step of this, and then one of `next`.
  [[nodiscard]] relation then(const relation& next) const {
    relation both{.size = size};
    for (std::size_t a = 0; a < size; ++a) {
      for (std::size_t b = 0; b < size; ++b) {
        if (rows[a][b]) both.rows[a] |= next.rows[b];
      }
    }
    return both;
  }
  /// One step or more.
  [[nodiscard]] relation repeated() const {
    relation all = *this;
    for (std::size_t b = 0; b < size; ++b) {
      for (std::size_t a = 0; a < size; ++a) {
        if (all.rows[a][b]) all.rows[a] |= all.rows[b];
      }
    }
    return all;
  }
  [[nodiscard]] bool has_loop() const {
    for (std::size_t a = 0; a < size; ++a) {
      if (rows[a][a]) return true;
    }
    return false;
  }
};

class execution {
 public:
  execution(const program& operations, const outcome& values) : all_(operations), values_(values) {
    for (int i = 0; i < std::ssize(all_); ++i) {
      if (all_[i].how == strength::sequential) fences_.push_back(i);
      if (!all_[i].writes()) continue;
      writes_.resize(std::max<std::size_t>(writes_.size(), all_[i].word + 1));
      writes_[all_[i].word].push_back(i);
    }
  }

  bool is_allowed() {
    const auto next_order = [](std::vector<int>& order) {
      return std::ranges::next_permutation(order).found;
    };
    do {
      if (keeps_axioms()) return true;
    } while (next_order(fences_) || std::ranges::any_of(writes_, next_order));
    return false;
  }

 private:
  template <class Holds>
  [[nodiscard]] relation where(Holds holds) const {
    relation pairs{.size = all_.size()};
    for (int a = 0; a < std::ssize(all_); ++a) {
      for (int b = 0; b < std::ssize(all_); ++b) pairs.rows[a][b] = holds(a, b);
    }
    return pairs;
  }

  [[nodiscard]] relation in_order(const std::vector<int>& order) const {
    relation pairs{.size = all_.size()};
    for (auto a = order.begin(); a != order.end(); ++a) {
      for (auto b = a + 1; b != order.end(); ++b) pairs.rows[*a][*b] = true;
    }
    return pairs;
  }

  /// A release pattern leads from `end` to a strong write, and an acquire pattern from a strong
  /// read to `end`.
  [[nodiscard]] bool forms_pattern(int end, int access, bool is_release) const {
    const operation& first = all_[end];
    const bool in_turn = is_release ? end <= access : access <= end;
    const bool has_kind = is_release ? first.writes() : first.reads();
    return first.how >= strength::ordered && first.thread == all_[access].thread && in_turn &&
           (first.does == action::fence || (has_kind && first.word == all_[access].word));
  }

  [[nodiscard]] relation morally_strong() const {
    return where([&](int a, int b) {
      const operation& one = all_[a];
      const operation& other = all_[b];
      const bool in_scope =
          one.thread / 2 == other.thread / 2 || (!one.block_scope && !other.block_scope);
      return one.thread == other.thread ||
             (in_scope && std::min(one.how, other.how) != strength::weak);
    });
  }

  /// From a write to a read of its value, from a write to a later one, and from a read to each
  /// write that is later than the one that it read.
  [[nodiscard]] relation communication() const {
    relation coherence{.size = all_.size()};
    for (const std::vector<int>& order : writes_) coherence = coherence | in_order(order);
    return coherence | where([&](int a, int b) {
             const bool misses = a != b && all_[a].reads() && all_[b].writes() &&
                                 all_[a].word == all_[b].word &&
                                 (values_[a] == 0 || coherence.rows[values_[a] - 1][b]);
             return misses || values_[b] == a + 1;
           });
  }

  [[nodiscard]] bool keeps_axioms() const {
    const relation program_order =
        where([&](int a, int b) { return a < b && all_[a].thread == all_[b].thread; });
    const relation same_word =
        where([&](int a, int b) { return all_[a].word == all_[b].word && all_[a].word >= 0; });
    const relation strong = morally_strong();
    const relation observation =
        (where([&](int a, int b) { return values_[b] == a + 1; }) & strong).repeated();
    const relation synchronises =
        where([&](int a, int b) { return forms_pattern(a, b, true); })
            .then(observation)
            .then(where([&](int a, int b) { return forms_pattern(b, a, false); }));
    const relation base =
        (program_order | ((synchronises | in_order(fences_)) & strong)).repeated();
    const relation causality = base | observation.then(base);
    const relation communicates = communication();

    const bool breaks_fence_sc = base.has_loop();
    const bool breaks_coherence_or_causality = communicates.then(causality).has_loop();
    const bool breaks_order_per_location =
        ((communicates & strong) | (program_order & same_word)).repeated().has_loop();
    return !breaks_fence_sc && !breaks_coherence_or_causality && !breaks_order_per_location;
  }

  const program& all_;
  const outcome& values_;
  std::vector<int> fences_;               ///< The sequential ones, in Fence-SC order.
  std::vector<std::vector<int>> writes_;  ///< Of each word, in coherence order.
};

}  // namespace

bool is_allowed(const program& operations, const outcome& values) {
  return execution(operations, values).is_allowed();
}

}  // namespace scanlab::emulator::litmus
