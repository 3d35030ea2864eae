// The memory that a plan's outputs are written to, on the host or on the device.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "cli/solve/device_column.hpp"
#include "cli/solve/plan.hpp"

namespace scanlab::cli {

class host_outputs {
 public:
  explicit host_outputs(const plan& planned);

  [[nodiscard]] operands beside(const std::vector<column>& inputs);
  /// The result. Call it once.
  [[nodiscard]] std::vector<column> take();

 private:
  std::vector<column> columns_;
  std::size_t count_ = 0;
  bool counted_;
  std::span<const array> arrays_;
};

class device_outputs {
 public:
  /// Outputs with no start value are left unset.
  explicit device_outputs(const plan& planned);

  /// Restores the start values, and overwrites all else, so that no old result passes for new.
  void reset();

  [[nodiscard]] operands beside(const std::vector<device_column>& inputs);
  [[nodiscard]] const std::vector<device_column>& columns() const { return columns_; }
  /// How many items of an output are the result.
  [[nodiscard]] std::size_t length(std::size_t which) const;
  [[nodiscard]] std::vector<column> to_host() const;

 private:
  std::vector<device_column> columns_;
  std::vector<std::optional<scalar>> starts_;
  device_array<std::size_t> count_;
  std::span<const array> arrays_;
};

std::vector<device_column> to_device(const std::vector<column>& columns);

}  // namespace scanlab::cli
