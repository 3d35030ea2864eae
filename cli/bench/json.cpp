// Writes the benchmarks' results as JSON, and reads them back for a plot.
#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>

#include "cli/bench/measurement.hpp"
#include "verify/files/error.hpp"
#include "verify/files/json_file.hpp"

namespace scanlab::cli {
namespace {

using json = nlohmann::ordered_json;

/// In the order of `check_result`.
constexpr std::array outcome_names{"right", "reference", "yardstick", "wrong", "skipped"};

json entry_json(const measurement& measured, const entry& each) {
  json row{{"method", each.name},
           {"result", outcome_names.at(static_cast<std::size_t>(each.checked))}};
  const auto add = [&row](const char* name, const auto& value) {
    if (value) row[name] = *value;
  };
  if (!each.note.empty()) row["note"] = each.note;
  if (const auto& time = each.time) {
    row["median_ms"] = time->median_ms;
    row["lower_quartile_ms"] = time->lower_quartile_ms;
    row["upper_quartile_ms"] = time->upper_quartile_ms;
    row["samples"] = time->samples;
  }
  add("gb_per_s", measured.gigabytes_per_second(each));
  add("peer_ratio", measured.speed_against(peer_name, each));
  add("copy_share", measured.speed_against(copy_name, each));
  add("scratch_bytes", each.scratch_bytes);
  if (const auto& repeats = each.repeats) {
    row["same_bits"] = repeats->same_bits;
    row["runs_compared"] = repeats->runs;
  }
  return row;
}

/// A figure outside these bounds is no measurement, and would overflow the scales of a plot.
double figure_at(const json& object, const char* name, double least, const std::string& path) {
  constexpr double most = 1e15;
  const json& value = object.at(name);
  if (value.is_number() && value >= least && value <= most) return value;
  throw input_error(fmt::format("{}: \"{}\" must be a number from {:g} to {:g}", escape(path), name,
                                least, most));
}

measurement read_measurement(const json& stored, const std::string& path) {
  constexpr double shortest_ms = 1e-9;
  measurement measured{stored.at("algorithm"), stored.at("workload"),
                       static_cast<std::size_t>(figure_at(stored, "items", 0, path)),
                       static_cast<std::size_t>(figure_at(stored, "bytes", 0, path))};
  for (const json& row : stored.at("methods")) {
    entry each{.name = row.at("method")};
    if (row.value("median_ms", json(0)) != 0) {
      each.time = timing{.median_ms = figure_at(row, "median_ms", shortest_ms, path)};
    }
    measured.entries.push_back(each);
  }
  return measured;
}

}  // namespace

std::string to_json(const test_bed& bed, const std::vector<measurement>& all) {
  json document{{"version", results_version},
                {"scanlab", SCANLAB_VERSION},
                {"device", bed.device},
                {"compute_capability", bed.compute_capability},
                {"cuda_runtime", bed.cuda_runtime},
                {"cuda_driver", bed.cuda_driver},
                {"cub", bed.cub},
                {"cases", json::array()}};
  for (const measurement& measured : all) {
    json methods = json::array();
    for (const entry& each : measured.entries) methods.push_back(entry_json(measured, each));
    document["cases"].push_back({{"algorithm", measured.algorithm},
                                 {"workload", measured.workload},
                                 {"items", measured.items},
                                 {"bytes", measured.bytes},
                                 {"methods", methods}});
    if (measured.width) document["cases"].back()["width"] = measured.width.value_or(0);
  }
  return document.dump(1) + '\n';
}

results read_results(const std::string& path) {
  constexpr std::size_t most_mebibytes = 16;
  const json document = read_json(path, most_mebibytes);
  try {
    if (const double version = figure_at(document, "version", 0, path);
        version != results_version) {
      throw input_error(
          fmt::format("{}: these results have version {}, and this program reads version {}",
                      escape(path), version, results_version));
    }
    results stored{.bed = {.device = document.at("device"), .cub = document.at("cub")}};
    for (const json& each : document.at("cases"))
      stored.all.push_back(read_measurement(each, path));
    return stored;
  } catch (const json::exception& error) {
    throw input_error(escape(path) + ": not the JSON of `scanlab bench`: " + json_complaint(error));
  }
}

}  // namespace scanlab::cli
