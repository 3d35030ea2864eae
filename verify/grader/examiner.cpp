#include "verify/grader/examiner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "verify/files/error.hpp"
#include "verify/grader/inputs.hpp"
#include "verify/grader/rules.hpp"

namespace scanlab::grader {
namespace {

/// Counters are read under this schedule, which is the one most like a GPU's.
constexpr const char* usual_schedule = "rising";
constexpr std::uint32_t longest_shrunk = 100'000;
constexpr std::size_t faults_shown = 2;
constexpr std::size_t finding_lines = 40;
constexpr std::size_t printed_lines = 20;
constexpr child_limits reference_limits{.seconds = 120, .megabytes = 1024};

/// The runner holds a student's code, so its reply is not taken on trust.
bool has_shape_of(const answer& expected, const answer& actual) {
  const auto same_size = [](const words& one, const words& other) {
    return one.size() == other.size();
  };
  return std::ranges::equal(expected, actual, same_size);
}

/// The kind and the first source line of a finding.
std::string cause_in(const std::string& fault) {
  return fault.substr(0, fault.find(": ", fault.find('\n')));
}

failure plain_failure(failure_kind kind, std::uint32_t n, const std::string& text) {
  return {kind, n, text, fmt::format("With n = {}: {}", n, text)};
}

}  // namespace

examiner::examiner(const manifest& lab, const part& checked, lab_compiler& compiler,
                   const built_program& program, std::string replay)
    : lab_(lab),
      part_(checked),
      compiler_(compiler),
      program_(program),
      replay_(std::move(replay)) {}

std::vector<answer> examiner::expected_answers(sizes lengths, bool swapped) const {
  const auto refuse = [&](const std::string& cause) {
    throw input_error(fmt::format("the reference of {} fails: {}", quote(part_.name), cause));
  };
  const built_program& reference = compiler_.reference(part_, swapped);
  batch request{.program = reference.file, .schedules = {usual_schedule}};
  for (const std::uint32_t n : lengths) {
    job& task = request.jobs.emplace_back(make_job(part_, {&part_.reference, 1}, n));
    if (const std::string problem = bind_kernels(task, reference.ptx); !problem.empty()) {
      refuse(problem);
    }
  }
  batch_result result = run_batch(request, reference_limits);
  if (!result.end.obstacle.empty())
    refuse(result.end.obstacle + "\n" + excerpt(result.end.printed, printed_lines));

  std::vector<answer> answers;
  for (outcome& ran : result.outcomes) {
    if (!ran.faults.empty()) refuse(ran.faults.front());
    answer& expected = answers.emplace_back(std::move(ran.arrays));
    for (std::size_t i = 0; i < expected.size(); ++i) {
      if (part_.arrays[i].counted_by.empty()) continue;
      const words& count = expected[part_.array_named(part_.arrays[i].counted_by)];
      if (!count.empty() && count[0] < expected[i].size()) expected[i].resize(count[0]);
    }
    for (std::size_t i = 0; i < expected.size(); ++i) {
      if (expected[i].empty() || expected[i].back() != poison) continue;
      refuse("it does not fill " + quote(part_.arrays[i].name));
    }
  }
  return answers;
}

failure examiner::explain_wrong(const evidence& run) const {
  failure found{.n = run.n, .schedule = run.schedule};
  std::string& text = found.explanation;
  text = fmt::format("It fails with n = {}", run.n);
  text += run.schedule == usual_schedule ? ".\n" : ", under the " + run.schedule + " schedule.\n";

  const auto where = first_difference(part_, run.expected, run.ran.arrays);
  const bool left_unset =
      !run.ran.faults.empty() && run.ran.faults.front().find("[unset-result]") != std::string::npos;
  const bool was_cut_short = !run.ran.faults.empty() && !left_unset && !run.ran.cuda_error.empty();
  if (where && !was_cut_short) {
    answer shown = run.ran.arrays;
    const std::string unwritten =
        fmt::format("{}[{}] was never written", part_.arrays[where->array].name, where->index);
    if (left_unset && run.ran.faults.front().find(unwritten) != std::string::npos)
      shown[where->array][where->index] = poison;
    text += show_difference(part_, run.task, run.expected, shown, *where);
    // A finding knows the cause, where a shape only suggests one.
    if (run.ran.faults.empty()) {
      found.cause = known_shape(part_, run.task, run.expected, run.ran.arrays, *where,
                                [&] { return expected_answers({&run.n, 1}, true).front(); });
      text += found.cause;
      found.cause += fmt::format("n = {}, array {}, item {}", run.n, where->array, where->index);
    }
  } else {
    if (!was_cut_short) text += "The output happens to be right, but a checker found a fault.\n";
    text += show_inputs(part_, run.task);
  }
  if (!run.ran.cuda_error.empty() && (left_unset || run.ran.faults.empty())) {
    text += fmt::format(
        "A CUDA call or launch failed unnoticed, with {}. A launch needs 1 or more blocks of at "
        "most 1024 threads; cudaGetLastError() tells.\n",
        quote(run.ran.cuda_error));
  }
  for (std::size_t i = 0; i < std::min(faults_shown, run.ran.faults.size()); ++i) {
    if (i == 0) found.cause = cause_in(run.ran.faults[i]);
    text += excerpt(compiler_.with_short_paths(run.ran.faults[i]), finding_lines);
  }
  return found;
}

std::optional<failure> examiner::judge(const evidence& run, bool on_gpu) const {
  if (!has_shape_of(run.expected, run.ran.arrays)) {
    return plain_failure(failure_kind::stopped, run.n, "It damaged the grader's memory.\n");
  }
  if (const std::string reason = borrowed_kernel(lab_, run.ran); !reason.empty()) {
    return plain_failure(failure_kind::unfair, run.n, reason);
  }
  if (!run.ran.faults.empty() || first_difference(part_, run.expected, run.ran.arrays)) {
    return explain_wrong(run);
  }
  if (on_gpu || run.schedule != usual_schedule) return std::nullopt;
  if (const std::string reason = serial_work(part_, run.n, run.ran); !reason.empty()) {
    return plain_failure(failure_kind::unfair, run.n, reason);
  }
  if (const std::string reason = exceeded_limits(part_, run.n, run.ran); !reason.empty()) {
    return plain_failure(failure_kind::costly, run.n, reason);
  }
  return std::nullopt;
}

std::optional<failure> examiner::first_failure(sizes lengths, bool on_gpu, watcher* watching,
                                               const std::string& schedule) const {
  batch request{.program = program_.file,
                .has_host_code = part_.has_host_code(),
                .checks = part_.checks,
                .seed = part_.seed,
                .step_limit = part_.steps,
                .replay = replay_,
                .schedules = {usual_schedule}};
  if (part_.checks && !on_gpu) {
    request.schedules = {usual_schedule, "shuffled", "stalling"};
  }
  const std::vector<answer> expected = expected_answers(lengths, false);
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    job& task = request.jobs.emplace_back(make_job(part_, part_.calls, lengths[i]));
    for (std::size_t k = 0; k < task.arrays.size(); ++k) {
      task.arrays[k].returned = expected[i][k].size();
    }
    const std::string problem = part_.has_host_code() ? "" : bind_kernels(task, program_.ptx);
    if (!problem.empty()) return failure{failure_kind::stopped, lengths[i], problem, problem};
  }

  if (watching != nullptr) {
    request.schedules = {schedule.empty() ? usual_schedule : schedule};
    watching->begin();  // Only now, to leave the reference's kernels out.
  }
  const batch_result result = run_batch(request, {part_.seconds, part_.megabytes}, on_gpu);
  const std::string obstacle = result.end.obstacle.empty() ? "" : result.end.obstacle + '\n';
  const std::size_t schedules = request.schedules.size();
  for (std::size_t run = 0; run < lengths.size() * schedules; ++run) {
    const std::size_t i = run / schedules;
    std::optional<failure> failed;
    if (run < result.outcomes.size()) {
      const outcome& ran = result.outcomes[run];
      failed =
          judge({lengths[i], request.schedules[run % schedules], request.jobs[i], expected[i], ran},
                on_gpu);
      if (!failed) continue;
      if (failed->kind == failure_kind::wrong && result.end.status == 0) {
        failed->explanation += obstacle;
      }
    } else {
      failed = plain_failure(failure_kind::stopped, lengths[i], obstacle);
    }
    if (!result.end.printed.empty() && (lengths.size() == 1 || run >= result.outcomes.size())) {
      failed->explanation += "It printed:\n" + excerpt(result.end.printed, printed_lines);
    }
    return failed;
  }
  return std::nullopt;
}

/// Bisects between the failing size and the last one that passed.
failure examiner::shrink(failure known) const {
  const auto failing = std::ranges::lower_bound(part_.sizes, known.n);
  std::uint32_t passing = failing == part_.sizes.begin() ? 0 : *(failing - 1);
  if (!part_.shrinks || known.n > longest_shrunk) return known;
  // Once more alone, so that what the code prints belongs to this input.
  for (std::uint32_t n = known.n; n > passing; n = passing + (known.n - passing) / 2) {
    std::optional<failure> failed = first_failure({&n, 1});
    if (failed && failed->kind == failure_kind::wrong) {
      known = std::move(*failed);
    } else {
      passing = n;
    }
  }
  return known;
}

std::optional<failure> examiner::examine() const {
  if (!program_.problem.empty()) {
    return failure{failure_kind::stopped, 0, program_.problem, program_.problem};
  }
  std::optional<failure> failed = first_failure(part_.sizes);
  if (!failed) return failed;
  if (failed->kind == failure_kind::wrong) failed = shrink(*failed);
  // The hint of a part with limits is about cost, which does not help a wrong answer.
  const bool hint_applies = part_.at_most.empty() || failed->kind == failure_kind::costly;
  if (!part_.hint.empty() && hint_applies) failed->explanation += "Hint: " + part_.hint + '\n';
  return failed;
}

void examiner::replay(const std::optional<failure>& failed, watcher& watching) const {
  constexpr std::uint32_t worth_watching = 8;
  const auto short_one = std::ranges::lower_bound(part_.sizes, worth_watching);
  const std::uint32_t n = failed ? failed->n : *std::min(short_one, part_.sizes.end() - 1);
  const std::optional<failure> again =
      first_failure({&n, 1}, false, &watching, failed ? failed->schedule : "");
  watching.end(part_.name, fmt::format("With n = {}, it {}.", n, again ? "fails" : "passes"),
               again ? again->explanation : "");
}

std::string examiner::trouble_on_gpu() const {
  const std::optional<failure> failed = first_failure(part_.sizes, true);
  return failed ? failed->explanation : "";
}

}  // namespace scanlab::grader
