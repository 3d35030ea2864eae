// Grades one file: runs each part, and explains each failure on the smallest input that shows it.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "verify/grader/manifest.hpp"
#include "verify/grader/watcher.hpp"

namespace scanlab::grader {

struct part_mark {
  std::string name;
  std::string visibility;
  double points = 0;
  bool passed = false;
  std::string explanation;
  std::string cause;  ///< The same for two parts that fail for one reason.
};

enum class grade_status { graded, missing, cannot_grade };

struct grade_sheet {
  grade_status status = grade_status::graded;
  std::string remark;  ///< What concerns the whole file.
  std::vector<part_mark> parts;
  std::string gpu_report;  ///< It never changes the score.
  bool gpu_disagrees = false;

  [[nodiscard]] double score() const;
  [[nodiscard]] double full_score() const;
};

struct grade_options {
  bool also_on_gpu = false;
  std::string command;          ///< What the user typed, for the line that repeats a part.
  watcher* watching = nullptr;  ///< It gets the first part that fails, or else the last.
  std::uint64_t seed = 0;       ///< Added to each part's own, for other inputs and schedules.
  /// Gets the marks so far, and the place of the part that is about to be compiled and run.
  std::function<void(const grade_sheet&, std::size_t)> before_part = {};
  /// All that the student handed in, which no include may leave. Empty for the file's own folder.
  fs::path own = {};
};

/// Tells the file guard of all that grading `work` reads. Throws input_error.
void guard_submission(const manifest& lab, const fs::path& work);

/// `work` is the file, or a folder that holds it. Throws input_error if the lab is at fault.
grade_sheet grade(const manifest& lab, const fs::path& work, const grade_options& options);

}  // namespace scanlab::grader
