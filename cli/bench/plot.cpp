// `scanlab plot`: draws one workload of the benchmarks' JSON as an SVG, against size. The left
// panel has the bandwidth, and the right one the speed as a multiple of the peer's.
//
// The background is transparent, and every colour is a middle tone that shows on white and on
// black.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <utility>

#include "cli/bench/measurement.hpp"
#include "cli/commands.hpp"
#include "verify/files/error.hpp"
#include "verify/files/output_file.hpp"

namespace scanlab::cli {
namespace {

constexpr double page_width = 880;
constexpr double panel_width = 350;
constexpr double panel_height = 260;
constexpr double panel_top = 62;
constexpr double panel_bottom = panel_top + panel_height;
constexpr std::array panel_lefts{60.0, 500.0};
constexpr double legend_top = panel_bottom + 68;
constexpr double line_height = 20;
constexpr const char* ink = "#7d838b";

struct pen {
  std::string_view name;
  const char* colour;
  const char* dashes;
  double width = 1.8;
};

/// The last serves any other name, such as a tiling's. Dashes tell the lines apart without colour.
constexpr std::array<pen, 9> pens{{{"optimized", "#2f81f7", "none", 3},
                                   {"cub", "#e8590c", "none"},
                                   {"cub-lookback", "#a371f7", "7 3"},
                                   {"atomics", "#1b9aaa", "2 3"},
                                   {"naive", "#2da44e", "9 3 2 3"},
                                   {"blelloch", "#bf8700", "4 3"},
                                   {"cpu", "#db61a2", "2 3"},
                                   {"copy", ink, "1 4"},
                                   {"", "#2f81f7", "3 3", 1}}};

std::string stroke_of(std::string_view name) {
  const pen& chosen = *std::ranges::find(pens.begin(), pens.end() - 1, name, &pen::name);
  return fmt::format(
      R"(fill="none" stroke="{}" stroke-width="{}" stroke-dasharray="{}" stroke-linecap="round")",
      chosen.colour, chosen.width, chosen.dashes);
}

std::string as_markup(std::string_view words) {
  std::string markup;
  for (const char letter : escape(words)) {
    const bool special = letter == '<' || letter == '>' || letter == '&';
    markup += special ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
  }
  return markup;
}

/// A power of two gets a raised exponent.
std::string size_markup(std::size_t items) {
  std::string label = size_label(items);
  if (!label.starts_with("2^")) return label;
  return fmt::format(R"(2<tspan dy="-5" font-size="10">{}</tspan>)", label.substr(2));
}

std::string text_at(double x, double y, const char* anchor, std::string_view markup) {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" text-anchor=\"{}\">{}</text>\n", x, y, anchor,
                     markup);
}

std::string path(const std::string& steps, const std::string& stroke) {
  return fmt::format("<path d=\"{}\" {}/>\n", steps, stroke);
}

/// 1, 2 or 5 times a power of ten, so that at most seven steps reach `top`.
double grid_step(double top) {
  constexpr double most_steps = 7;
  const double decade = std::pow(10, std::floor(std::log10(top / most_steps)));
  for (const double multiple : {1.0, 2.0, 5.0}) {
    if (multiple * decade * most_steps >= top) return multiple * decade;
  }
  return 10 * decade;
}

using figure_of = std::function<std::optional<double>(const measurement&, const entry&)>;

class panel {
 public:
  /// `sweep` is in order of size.
  panel(double left, const std::vector<measurement>& sweep, figure_of figure)
      : left_(left), sweep_(sweep), figure_(std::move(figure)) {
    double highest = 1;
    for (const measurement& measured : sweep_) {
      for (const entry& each : measured.entries) {
        highest = std::max(highest, figure_(measured, each).value_or(0));
      }
    }
    step_ = grid_step(highest);
    steps_ = static_cast<int>(std::ceil(highest / step_));
  }

  [[nodiscard]] std::string axes(std::string_view title) const {
    const std::string faint = fmt::format(R"(stroke="{}" stroke-opacity="0.3")", ink);
    std::string markup = text_at(left_, panel_top - 12, "start", title);
    for (int i = 0; i <= steps_; ++i) {
      const double y = y_of(i * step_);
      markup += path(fmt::format("M{} {:.1f}h{}", left_, y, panel_width), faint);
      markup += text_at(left_ - 8, y + 4, "end", fmt::format("{:g}", i * step_));
    }
    for (const measurement& measured : sweep_) {
      markup +=
          text_at(x_of(measured.items), panel_bottom + 20, "middle", size_markup(measured.items));
    }
    return markup + text_at(left_ + panel_width / 2, panel_bottom + 38, "middle", "items");
  }

  [[nodiscard]] std::string line(const std::string& name) const {
    std::string steps;
    for (const measurement& measured : sweep_) {
      const auto found = std::ranges::find(measured.entries, name, &entry::name);
      if (found == measured.entries.end()) continue;
      if (const auto value = figure_(measured, *found)) {
        steps += fmt::format("{}{:.1f} {:.1f}", steps.empty() ? 'M' : 'L', x_of(measured.items),
                             y_of(*value));
      }
    }
    return steps.empty() ? "" : path(steps, stroke_of(name));
  }

 private:
  [[nodiscard]] double x_of(std::size_t items) const {
    const auto doublings = [this](std::size_t size) {
      return std::log2(static_cast<double>(size) / static_cast<double>(sweep_.front().items));
    };
    return left_ + panel_width * doublings(items) / doublings(sweep_.back().items);
  }

  [[nodiscard]] double y_of(double value) const {
    return panel_bottom - panel_height * value / (steps_ * step_);
  }

  double left_;
  const std::vector<measurement>& sweep_;
  figure_of figure_;
  double step_;
  int steps_;
};

std::vector<std::string> timed_names(const std::vector<measurement>& sweep) {
  std::vector<std::string> names;
  for (const measurement& measured : sweep) {
    for (const entry& each : measured.entries) {
      if (each.time && std::ranges::find(names, each.name) == names.end())
        names.push_back(each.name);
    }
  }
  return names;
}

/// Its items flow like words on a page.
struct legend {
  void add(const std::string& name) {
    constexpr double sample_width = 26;
    constexpr double letter_width = 7.5;
    constexpr double gap = 6;
    const double width = sample_width + 4 * gap + letter_width * static_cast<double>(name.size());
    if (x + width > page_width) {
      x = panel_lefts[0];
      y += line_height;
    }
    markup += path(fmt::format("M{} {}h{}", x, y - 4, sample_width), stroke_of(name)) +
              text_at(x + sample_width + gap, y, "start", as_markup(name));
    x += width;
  }

  std::string markup;
  double x = panel_lefts[0];
  double y = legend_top;
};

std::string draw(const test_bed& bed, const std::vector<measurement>& sweep) {
  const panel bandwidth(panel_lefts[0], sweep, &measurement::gigabytes_per_second);
  const panel ratio(panel_lefts[1], sweep, [](const measurement& measured, const entry& each) {
    // Small inputs make these two many times as fast as any kernel, which would flatten the rest.
    const bool off_scale = each.name == "cpu" || each.name == copy_name;
    return off_scale ? std::nullopt : measured.speed_against(peer_name, each);
  });
  const std::string title = fmt::format("{} {} on {}, beside CUB {}", sweep[0].algorithm,
                                        sweep[0].workload, bed.device, bed.cub);
  std::string body = text_at(page_width / 2, line_height, "middle", as_markup(title)) +
                     bandwidth.axes("GB/s, read and written") +
                     ratio.axes("The peer's time over this one's (above 1 is faster)");
  legend key;
  for (const std::string& name : timed_names(sweep)) {
    body += bandwidth.line(name) + ratio.line(name);
    key.add(name);
  }
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" width="{0}" height="{1}" )"
      R"(font-family="sans-serif" font-size="13" fill="{2}">)"
      "\n{3}</svg>\n",
      page_width, key.y + line_height, ink, body + key.markup);
}

exit_status plot(const arguments& typed) {
  if (typed.words.size() != 1)
    throw input_error("plot takes one file, from `scanlab bench --json`");
  const std::string algorithm = typed.value("--algorithm").value_or("scan");
  const std::string workload = typed.value("--case").value_or("u32");
  results stored = read_results(typed.words[0]);
  std::erase_if(stored.all, [&](const measurement& each) {
    return each.algorithm != algorithm || each.workload != workload || each.items == 0;
  });
  std::ranges::stable_sort(stored.all, {}, &measurement::items);
  if (timed_names(stored.all).empty() || stored.all.front().items == stored.all.back().items) {
    throw input_error(fmt::format("{}: a plot needs times of {} {} at two sizes or more",
                                  escape(typed.words[0]), escape(algorithm), escape(workload)));
  }
  output_file page(typed.value("--output").value_or("-"));
  page.write(draw(stored.bed, stored.all));
  page.commit();
  return exit_status::fine;
}

}  // namespace

command plot_command() {
  return {.name = "plot",
          .summary = "Draw the JSON of `bench` as an SVG: speed against size",
          .words = "RESULTS",
          .options = {{"--algorithm", "NAME", "The default is scan"},
                      {"--case", "NAME", "The workload; the default is u32"},
                      {"--output", "FILE", "The default is standard output"}},
          .action = plot};
}

}  // namespace scanlab::cli
