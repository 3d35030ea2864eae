#include "cli/run/agreement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "verify/algorithms/parts/rounding.hpp"
#include "verify/files/error.hpp"

namespace scanlab::cli {
namespace {

enum class standing : std::uint8_t { within_bound, left_the_range, wrong };

/// Says how far a float may be from the wide result.
class error_model {
 public:
  error_model(const audit& arithmetic, std::size_t items)
      : limits_(limits_of(arithmetic.chosen.type)),
        tiles_(arithmetic.tiles),
        is_product_(arithmetic.chosen.op == operation::product),
        items_(items) {}

  [[nodiscard]] wide bound(method by, const wide_fold& truth) const {
    // A product rounds once for each factor in any order, and a factor may be a rounded product.
    const std::size_t roundings =
        is_product_ ? 2 * truth.terms : roundings_in_sum(by, truth.terms, items_, tiles_);
    const wide relative = relative_error(by, roundings, truth.terms, limits_.roundoff);
    const wide scale = is_product_ ? std::abs(truth.value) : truth.sum_of_sizes;
    return relative * (scale + truth.product_error) + truth.product_error +
           truth.terms * limits_.smallest;
  }

  [[nodiscard]] standing assess(method by, wide value, const wide_fold& truth) const {
    const wide allowed = bound(by, truth);
    if (std::isfinite(value) && std::isfinite(truth.value)) {
      if (std::abs(value - truth.value) <= allowed) return standing::within_bound;
    } else if (value == truth.value || (std::isnan(value) && std::isnan(truth.value))) {
      return standing::within_bound;
    }
    // An overflow leaves an infinity or a NaN for good. An underflow can leave anything.
    const wide peak = is_product_ ? 2 * truth.largest_product
                                  : std::fmax(truth.sum_of_sizes + allowed, 2 * truth.largest_sum);
    if (!std::isfinite(value) && peak > limits_.largest) return standing::left_the_range;
    if (truth.smallest_product < limits_.smallest_normal) return standing::left_the_range;
    return standing::wrong;
  }

 private:
  float_limits limits_;
  tile_limits tiles_;
  bool is_product_;
  std::size_t items_;
};

std::string show(const column& numbers, std::size_t place) {
  return std::visit([place](const auto& items) { return fmt::to_string(items[place]); }, numbers);
}

class comparison {
 public:
  comparison(const problem& solved, const std::vector<solution>& solutions)
      : solved_(solved), solutions_(solutions), last_(solutions[0].outputs.size() - 1) {}

  verdict judge() {
    found_.disagreement = different_lengths();
    if (found_.disagreement) return found_;
    excused_.resize(size_of(result()));
    if (const auto& arithmetic = solved_.arithmetic) {
      if (is_floating(arithmetic->chosen.type)) {
        excuse_rounding(*arithmetic);
      } else {
        look_for_wrapping(*arithmetic);
      }
    }
    found_.disagreement = first_difference();
    return found_;
  }

 private:
  [[nodiscard]] const column& result() const { return solutions_[0].outputs[last_]; }

  [[nodiscard]] std::optional<std::string> different_lengths() const {
    for (const solution& each : solutions_) {
      const std::size_t length = size_of(each.outputs[last_]);
      if (length == size_of(result())) continue;
      return fmt::format("in the number of rows: {} gives {}, and {} gives {}",
                         name_of(solutions_[0].by), size_of(result()), name_of(each.by), length);
    }
    return std::nullopt;
  }

  [[nodiscard]] bool same_at(std::size_t output, std::size_t place) const {
    const wide first = widen(solutions_[0].outputs[output], place);
    return std::ranges::all_of(solutions_, [&](const solution& each) {
      const wide value = widen(each.outputs[output], place);
      if (std::isnan(value) || std::isnan(first)) return std::isnan(value) && std::isnan(first);
      // The peer reorders operands, so it may pick the other of two zeros.
      return value == first &&
             (std::signbit(value) == std::signbit(first) || each.by == method::cub);
    });
  }

  [[nodiscard]] std::string name_of_place(std::size_t place) const {
    const auto& shape = solved_.result_matrix;
    if (!shape) return fmt::format("row {} of the result (from 0)", place);
    return fmt::format("row {}, column {} of the result (from 0)", place / shape->width,
                       place % shape->width);
  }

  [[nodiscard]] std::string values_at(std::size_t output, std::size_t place) const {
    std::string text;
    for (const solution& each : solutions_) {
      text += fmt::format("{}{} gives {}", text.empty() ? "" : ", ", name_of(each.by),
                          show(each.outputs[output], place));
    }
    return fmt::format("{}: {}", name_of_place(place), text);
  }

  [[nodiscard]] std::optional<std::string> first_difference() const {
    if (solutions_.size() == 1) return std::nullopt;
    for (std::size_t place = 0; place < excused_.size(); ++place) {
      for (std::size_t output = 0; output <= last_; ++output) {
        if (same_at(output, place) || (output == last_ && excused_[place])) continue;
        const bool explained = output == last_ && place == first_wrong_place_;
        return "first at " + values_at(output, place) + (explained ? first_wrong_bound_ : "");
      }
    }
    return std::nullopt;
  }

  void retrace(const audit& arithmetic, const auditor::judge& at_each_place) const {
    auditor sums(arithmetic.chosen, [&](std::size_t place, const wide_fold& truth) {
      if (place < excused_.size()) at_each_place(place, truth);
    });
    arithmetic.retrace(solved_.inputs, sums);
  }

  void excuse_rounding(const audit& arithmetic) {
    const operation op = arithmetic.chosen.op;
    if (solutions_.size() == 1 || op == operation::min || op == operation::max) return;
    const error_model model(arithmetic, solved_.items());
    retrace(arithmetic, [&](std::size_t place, const wide_fold& truth) {
      if (!same_at(last_, place)) excused_[place] = assess_all(model, place, truth);
    });
  }

  bool assess_all(const error_model& model, std::size_t place, const wide_fold& truth) {
    bool left_the_range = false;
    for (const solution& each : solutions_) {
      const standing stands = model.assess(each.by, widen(each.outputs[last_], place), truth);
      if (stands == standing::left_the_range) left_the_range = true;
      if (stands != standing::wrong) continue;
      if (place < first_wrong_place_) {
        first_wrong_place_ = place;
        first_wrong_bound_ =
            fmt::format("; {} should be within {:.3g} of {:.17g}", name_of(each.by),
                        model.bound(each.by, truth), truth.value);
      }
      return false;
    }
    found_.rounded = true;
    if (left_the_range && !found_.left_the_range) {
      found_.left_the_range = true;
      found_.warnings.push_back(
          "the order of the operations decides whether a float overflows or underflows, first at " +
          values_at(last_, place));
    }
    return true;
  }

  /// A total that wrapped is off by a multiple of 2^bits, far more than `wide` ever rounds. The
  /// least or greatest of products that wrapped may be off by anything.
  void look_for_wrapping(const audit& arithmetic) {
    const number_type type = arithmetic.chosen.type;
    const operation op = arithmetic.chosen.op;
    const wide half_range = std::ldexp(wide{1}, static_cast<int>(8 * width_of(type) - 1));
    const wide leeway = op == operation::min || op == operation::max ? 0 : half_range;
    retrace(arithmetic, [&](std::size_t place, const wide_fold& truth) {
      if (!found_.warnings.empty() || !truth.overflow_row) return;
      if (!std::isgreater(std::abs(widen(result(), place) - truth.value), leeway)) return;
      if (arithmetic.must_fit) {
        throw input_error(fmt::format(
            "{}: the result overflows {} from here on; give --type f64 to round, or --type {} to "
            "wrap",
            arithmetic.must_fit->describe(*truth.overflow_row), name_of(type), name_of(type)));
      }
      found_.warnings.push_back(
          fmt::format("integer overflow: {} does not fit {}, and wrapped to {}; "
                      "try --type {}",
                      name_of_place(place), name_of(type), show(result(), place),
                      width_of(type) == 4 ? "i64 or f64" : "f64"));
    });
  }

  const problem& solved_;
  const std::vector<solution>& solutions_;
  std::size_t last_;           ///< The output that holds the arithmetic's results.
  std::vector<bool> excused_;  ///< Places in it where rounding explains the difference.
  std::size_t first_wrong_place_ = std::numeric_limits<std::size_t>::max();
  std::string first_wrong_bound_;
  verdict found_;
};

}  // namespace

verdict judge(const problem& solved, const std::vector<solution>& solutions) {
  return comparison(solved, solutions).judge();
}

}  // namespace scanlab::cli
