// What a benchmark found, and the forms in which it is shown.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace scanlab::cli {

struct timing {
  double median_ms = 0;
  double lower_quartile_ms = 0;
  double upper_quartile_ms = 0;
  std::size_t samples = 0;
};

enum class check_result : std::uint8_t {
  right,      ///< Its result has the reference's bits.
  reference,  ///< The others were checked against it.
  yardstick,  ///< The copy, which has no result.
  wrong,
  skipped,
};

struct repeatability {
  std::size_t runs = 0;
  bool same_bits = true;
};

/// One method's row.
struct entry {
  std::string name;
  check_result checked = check_result::skipped;
  std::string note;  ///< Why it is wrong or skipped.
  std::optional<timing> time;
  std::optional<std::size_t> scratch_bytes;
  std::optional<repeatability> repeats;
};

inline constexpr std::string_view peer_name = "cub";
inline constexpr std::string_view copy_name = "copy";

/// One workload at one size.
struct measurement {
  std::string algorithm;
  std::string workload;
  std::size_t items = 0;
  std::size_t bytes = 0;  ///< The inputs and the result: the least that any method moves.
  std::vector<entry> entries;
  std::optional<std::size_t> width = {};  ///< If the items are a matrix.

  /// The time of the entry called `other`, over that of `own`. Above 1, `own` is faster.
  [[nodiscard]] std::optional<double> speed_against(std::string_view other, const entry& own) const;
  [[nodiscard]] std::optional<double> gigabytes_per_second(const entry& own) const;
};

struct test_bed {
  std::string device;
  std::string compute_capability;
  std::string cuda_runtime;
  std::string cuda_driver;
  std::string cub;
};

std::string table_heading(const test_bed& bed);
std::string table_rows(const measurement& measured);

/// Adding a field does not change it.
inline constexpr int results_version = 1;

std::string to_json(const test_bed& bed, const std::vector<measurement>& all);

struct results {
  test_bed bed;
  std::vector<measurement> all;
};

/// The names, sizes and times in what to_json wrote. Throws input_error.
results read_results(const std::string& path);

/// "2^20", or plain digits.
std::string size_label(std::size_t items);

}  // namespace scanlab::cli
