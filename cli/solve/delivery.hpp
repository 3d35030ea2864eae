// Takes the result of an algorithm that sizes and allocates its own arrays.
#pragma once

#include <cstddef>
#include <cstring>
#include <initializer_list>
#include <memory>
#include <vector>

#include "cli/solve/described.hpp"

namespace scanlab::cli {

/// Copies of a delivery share what it keeps.
class delivery {
 public:
  /// For `run`: the arrays are kept on the host.
  static delivery to_host();
  /// For `bench`: they stay in their memory, and go end to end into the one u32 output.
  static delivery to_output() { return {}; }

  /// The last two of the `operands` are that output and its count.
  void operator()(memory where, std::initializer_list<raw_array> arrays,
                  const std::vector<untyped_span>& operands) const {
    if (kept_) return keep(where, arrays);
    pack(where, arrays, operands.at(operands.size() - 2),
         static_cast<std::size_t*>(operands.back().data));
  }

  /// One of the arrays that were kept last.
  template <class T>
  [[nodiscard]] std::vector<T> kept(std::size_t which) const {
    const std::vector<std::byte>& bytes = kept_->at(which);
    std::vector<T> items(bytes.size() / sizeof(T));
    if (!items.empty()) std::memcpy(items.data(), bytes.data(), bytes.size());
    return items;
  }

 private:
  void keep(memory where, std::initializer_list<raw_array> arrays) const;
  static void pack(memory where, std::initializer_list<raw_array> arrays, untyped_span output,
                   std::size_t* count);

  std::shared_ptr<std::vector<std::vector<std::byte>>> kept_;
};

}  // namespace scanlab::cli
