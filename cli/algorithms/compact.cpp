// The command compact, and the test that --keep names.
#include <algorithm>
#include <cmath>
#include <concepts>
#include <limits>

#include "cli/algorithms/algorithm.hpp"
#include "cli/algorithms/reading.hpp"
#include "cli/bench/data.hpp"
#include "verify/algorithms/compact.hpp"
#include "verify/files/error.hpp"

namespace scanlab::cli {
namespace {

/// Which numbers pass: those below the threshold, the threshold itself, those above it.
struct comparison {
  std::string_view sign;
  bool below;
  bool equal;
  bool above;
};

/// A sign comes before those that it starts with.
constexpr std::array<comparison, 7> comparisons{{{"<=", true, true, false},
                                                 {">=", false, true, true},
                                                 {"==", false, true, false},
                                                 {"!=", true, false, true},
                                                 {"<", true, false, false},
                                                 {">", false, false, true},
                                                 {"=", false, true, false}}};

struct condition {
  comparison passes;
  std::string threshold;
};

condition read_condition(const arguments& typed) {
  const std::string given = typed.value("--keep").value_or("nonzero");
  std::string text = given == "nonzero" ? "!=0" : given;
  text.erase(0, text.find_first_not_of(' '));
  for (const comparison& each : comparisons) {
    if (!text.starts_with(each.sign)) continue;
    text.erase(0, text.find_first_not_of(' ', each.sign.size()));
    return {each, text};
  }
  throw input_error("--keep: expected nonzero, or one of < <= == != >= > and a number, not " +
                    quote(given));
}

/// Floats are compared in their own type, so that '==0.1' finds 0.1. Integers are compared with
/// the threshold as it was written, so that '>2.5' and '>-1' mean what they say.
wide read_threshold(const std::string& text, number_type type) {
  try {
    return widen(parse_scalar(text, type, "--keep"));
  } catch (const input_error&) {
    if (is_floating(type)) throw;
    return widen(parse_scalar(text, number_type::f64, "--keep"));
  }
}

/// The nearest T to `threshold` in a direction (+1 or -1), which may lie outside T's range.
template <class T>
wide nearest(wide threshold, int direction, bool may_equal) {
  if constexpr (std::floating_point<T>) {
    if (may_equal) return threshold;
    const T far = direction * std::numeric_limits<T>::infinity();
    if (threshold == far) return std::numeric_limits<wide>::quiet_NaN();
    return std::nextafter(static_cast<T>(threshold), far);
  } else {
    const wide ahead = direction * threshold;
    return direction * (may_equal ? std::ceil(ahead) : std::floor(ahead) + 1);
  }
}

template <class T>
interval_test make_test(comparison passes, wide threshold) {
  const bool outside = passes.below && passes.above;
  if (outside) passes = {.equal = true};
  const wide least = maximum::identity<T>();
  const wide most = minimum::identity<T>();
  wide low = passes.below ? least : maximum{}(least, nearest<T>(threshold, +1, passes.equal));
  wide high = passes.above ? most : minimum{}(most, nearest<T>(threshold, -1, passes.equal));
  if (!std::islessequal(low, high)) {  // No T passes, and the ends may be no T.
    low = 1;
    high = 0;
  }
  return {meaning_of(number_type_of<T>), bits_of(static_cast<T>(low)),
          bits_of(static_cast<T>(high)), outside};
}

problem read_compact(const arguments& typed) {
  const condition keep = read_condition(typed);
  input table = read_columns(typed, input_shape::values);
  const column& values = table.values[0];
  const number_type type = type_of(values);
  const interval_test test = with_number_type(type, [&]<class T>(T /*type*/) {
    return make_test<T>(keep.passes, read_threshold(keep.threshold, type));
  });
  choices keeps = by_function(test);
  keeps.algebras = {algebra_name(word_for(type), "any")};
  problem read{.planned = make_plan<compact_call>(keeps, {{type, size_of(values)}}),
               .description = describe(values)};
  read.inputs = std::move(table.values);
  return read;
}

workload keeping(const std::string& name, int percent, std::vector<int> powers) {
  return {name, std::move(powers), [percent](std::size_t size) {
            return benchmark_problem{columns_of(partly_nonzero(percent, size)),
                                     make_plan<compact_call>({{algebra_name("u32", "plain")}},
                                                             {{number_type::u32, size}})};
          }};
}

}  // namespace

std::vector<algorithm> compact_commands() {
  const option keep{"--keep", "TEST",
                    "nonzero (the default), '>V', '>=V', '<V', '<=V', '==V' or '!=V'"};
  return {{.name = "compact",
           .summary = "The values that pass a test",
           .options = with_table_options(input_shape::values, {keep}),
           .methods = methods_of(compact_call::name),
           .read = read_compact,
           .workloads = {keeping("u32-half-kept", 50, small_and_large()),
                         keeping("u32-none-kept", 0, large_only()),
                         keeping("u32-all-kept", 100, large_only())},
           .variants = {{"--keep", ">2"}, {"--keep", "<=1"}, {"--keep", "==3"}},
           .example = [](arguments& /*typed*/) { return "3 0 4 0 0 9 2 6 0 3 0 8 0 0 9 3\n"; }}};
}

}  // namespace scanlab::cli
