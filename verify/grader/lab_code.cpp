#include "verify/grader/lab_code.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "verify/files/error.hpp"
#include "verify/files/work_folder.hpp"
#include "verify/files/write_text.hpp"
#include "verify/grader/arguments.hpp"
#include "verify/grader/child.hpp"
#include "verify/grader/compiler.hpp"
#include "verify/grader/inputs.hpp"
#include "verify/grader/installation.hpp"

namespace scanlab::grader {
namespace {

constexpr child_limits lab_code_limits{.seconds = 120, .megabytes = 1024};
constexpr std::size_t complaint_lines = 10;
constexpr std::uint32_t most_members = 64;

/// Finds the numbers in `lab_item`. Braces may be left out of an aggregate's initializer, so
/// item{spy, spy, ...} gives one spy to each number, however deep, and each spy notes the type that
/// it becomes. One spy at a time has its bytes set, which shows its offset.
///
/// `layout` gets the item's size and the count of its numbers, then for each, a scalar_type.
constexpr std::string_view layout_kernel = R"(
struct __half;
struct __nv_bfloat16;
namespace scanlab_layout {  // <cuda/std/type_traits> would take longer to compile than all the rest.
template <class T, class U> constexpr bool is_same = false;
template <class T> constexpr bool is_same<T, T> = true;
template <class T> constexpr bool is_number = is_same<T, __half> || is_same<T, __nv_bfloat16> ||
    __is_enum(T) || (!__is_class(T) && !__is_union(T) && requires(T x) { x * x; });
template <class T> __device__ int kind_of() {
  if constexpr (__is_class(T)) return is_same<T, __half> ? 3 : 4;
  else if constexpr (__is_enum(T)) return kind_of<__underlying_type(T)>();
  else return is_same<T, bool> ? 2 : T(0.5) != 0 ? 3 : T(-1) > 0 ? 1 : 0;
}
struct spy {
  int* note;
  bool is_set;
  template <class T> requires is_number<T> __device__ operator T() const {
    note[0] = kind_of<T>();
    note[1] = sizeof(T);
    T value;
    memset(&value, is_set, sizeof value);
    return value;
  }
};
struct anything { template <class T> __device__ operator T() const; };
template <class T, int... I> __device__ void describe(int* layout) {
  constexpr int count = sizeof...(I);
  if constexpr (!is_number<T> && count <= LAB_MOST && requires { T{spy{nullptr, I == 0}..., spy{}}; }) {
    describe<T, I..., count>(layout);
  } else if constexpr (!is_number<T> && requires { T{spy{nullptr, I == 0}..., anything{}}; }) {
    layout[1] = 0;  // A member that is no number, or too many.
  } else if constexpr (count <= LAB_MOST) {
    layout[1] = count;
    for (int k = 0; k < count; ++k) {
      T item;
      memset(&item, 0, sizeof item);
      if constexpr (is_number<T>) item = spy{layout + 2, true}.operator T();
      else new (&item) T{spy{layout + 2 + 3 * I, I == k}...};
      int& offset = layout[4 + 3 * k];
      while (offset < sizeof item && reinterpret_cast<char*>(&item)[offset] != 1) ++offset;
    }
  }
}
template <class T> __device__ void start(int* layout) {
  layout[0] = sizeof(T);
  if constexpr (is_number<T>) describe<T, 0>(layout);
  else if constexpr (__is_class(T) && __is_aggregate(T)) describe<T>(layout);
}
}
extern "C" __global__ void scanlab_describe(int* layout) { scanlab_layout::start<lab_item>(layout); }
)";

std::string layout_source(const manifest& lab, const std::string& type) {
  std::string text = "#include <stddef.h>\n#include <cstdint>\n";
  if (type == "half") text += "#include <cuda_fp16.h>\n";
  if (type == "nv_bfloat16") text += "#include <cuda_bf16.h>\n";
  for (const std::string& name : lab.given) text += fmt::format("#include <{}>\n", name);
  return fmt::format("{}#line 1 \"type\"\nusing lab_item = {};\n#define LAB_MOST {}\n{}", text,
                     type, most_members, layout_kernel);
}

item_type type_from_layout(const std::string& name, const item_list& layout) {
  const auto at = [&](std::size_t i) { return static_cast<std::uint32_t>(layout.whole(i)); };
  item_type type{.name = name, .bytes = at(0), .members = {}};
  std::uint32_t end = 0;
  bool is_plain = at(1) > 0;
  for (std::uint32_t i = 0; i < at(1); ++i) {
    const scalar_type member{static_cast<scalar_kind>(at(2 + 3 * i)), at(3 + 3 * i), at(4 + 3 * i)};
    is_plain = is_plain && member.bytes <= 8 && member.offset >= end;
    end = member.offset + member.bytes;
    type.members.push_back(member);
  }
  if (is_plain && end <= type.bytes) return type;
  throw input_error(fmt::format(
      "{} must be a number of at most 64 bits, or a struct of 1 to {} of them with no constructor, "
      "pointer, union or bit-field",
      quote(name), most_members));
}

}  // namespace

struct lab_code::tools {
  explicit tools(const manifest& lab) : compiler(lab) {}

  lab_compiler compiler;
  work_folder folder;
};

struct lab_code::kernel_run {
  std::vector<item_list> arrays;
  std::string printed;
  std::string trouble;  ///< Why it did not end well.
};

lab_code::lab_code(manifest lab) : lab_(std::move(lab)) {}
lab_code::~lab_code() = default;

lab_code::tools& lab_code::made_tools() {
  if (!tools_) tools_ = std::make_unique<tools>(lab_);
  return *tools_;
}

lab_code::kernel_run lab_code::run(const fs::path& source, const std::string& define, job task) {
  const built_program& program = made_tools().compiler.instructors_code(source, define);
  const std::string problem =
      program.problem.empty() ? bind_kernels(task, program.ptx) : program.problem;
  if (!problem.empty()) throw input_error(problem.substr(0, problem.find_last_not_of('\n') + 1));
  batch request{.program = program.file, .schedules = {"rising"}, .jobs = {std::move(task)}};
  batch_result result = run_batch(request, lab_code_limits);
  if (result.outcomes.empty()) return {{}, result.end.printed, result.end.obstacle + '\n'};
  outcome& ran = result.outcomes.front();
  return {std::move(ran.arrays), result.end.printed,
          ran.faults.empty() ? ran.cuda_error : ran.faults.front()};
}

item_type lab_code::type_named(const std::string& name, const std::string& define) {
  if (const auto common = common_type(name)) return *common;
  if (const auto known = types_.find({name, define}); known != types_.end()) return known->second;
  const std::string unknown = fmt::format(
      "{} is neither an arithmetic type as C++ spells it, such as \"unsigned char\", nor a struct "
      "of the \"given\" headers",
      quote(name));
  const auto is_of_a_type = [](char letter) {
    return is_name({&letter, 1}) || std::string_view(" <>,").find(letter) != std::string_view::npos;
  };
  if (!std::ranges::all_of(name, is_of_a_type)) throw input_error(unknown);
  if (name == "long double") throw input_error("a GPU has no long double");

  const fs::path source = made_tools().folder.path() / fmt::format("type{}.cu", types_.size());
  write_text(source, layout_source(lab_, name));
  if (made_tools().compiler.instructors_code(source, define).problem.find("\ntype(") !=
      std::string::npos) {
    throw input_error(unknown);
  }
  constexpr std::size_t length = 2 + 3 * most_members;
  const job_array layout{.name = "layout",
                         .allocated = length,
                         .initial = {4, std::string(4 * length, '\0')},
                         .returned = length};
  const job_call describe{.symbol = "scanlab_describe",
                          .grid = {1, 1, 1},
                          .block = {1, 1, 1},
                          .arguments = {{.is_array = true}}};
  const kernel_run ran = run(source, define, {.arrays = {layout}, .calls = {describe}});
  if (!ran.trouble.empty()) throw input_error(ran.trouble);
  return types_[{name, define}] = type_from_layout(name, ran.arrays.front());
}

void lab_code::make_inputs(const part& checked, std::uint32_t n, job& task) {
  const auto refuse = [&](const std::string& cause) {
    throw input_error(fmt::format("{}: the \"inputs\" of {} fail: {}", escape(checked.code_file),
                                  quote(checked.name), cause));
  };
  job making{.arrays = task.arrays, .calls = {make_call(with_seed(checked), checked.inputs, n)}};
  for (std::size_t i = 0; i < making.arrays.size(); ++i) {
    const bool is_made = checked.arrays[i].fill == fill_kind::inputs;
    making.arrays[i].returned = is_made ? making.arrays[i].initial.size() : 0;
    making.arrays[i].on_host = false;
  }
  kernel_run ran;
  try {
    ran = run(lab_file(lab_, checked.code_file), checked.define, std::move(making));
  } catch (const input_error& error) {
    ran.trouble = error.what();
  }
  if (!ran.trouble.empty()) refuse(ran.trouble);
  for (std::size_t i = 0; i < task.arrays.size(); ++i) {
    if (checked.arrays[i].fill == fill_kind::inputs)
      task.arrays[i].initial = std::move(ran.arrays[i]);
  }
}

lab_code::kernel_run lab_code::run_check(const part& checked, std::uint32_t n, const job& task,
                                         const answer& expected, const answer& actual) {
  // In the order of `check_arrays`: as the student left them, as expected, and as they began.
  job checking{.calls = {make_call(check_arrays(checked), checked.check, n)}};
  for (const answer* outputs : {&actual, &expected, static_cast<const answer*>(nullptr)}) {
    for (std::size_t i = 0; i < task.arrays.size(); ++i) {
      job_array& array = checking.arrays.emplace_back(task.arrays[i]);
      if (outputs != nullptr && checked.arrays[i].is_output) array.initial = (*outputs)[i];
      array.returned = 0;
      array.on_host = false;
    }
  }
  for (std::uint64_t i = 0; i < checking.arrays.size(); ++i) {
    const auto is_this = [&](const job_argument& each) { return each.is_array && each.value == i; };
    if (std::ranges::none_of(checking.calls[0].arguments, is_this)) checking.arrays[i] = {};
  }
  try {
    return run(lab_file(lab_, checked.code_file), checked.define, std::move(checking));
  } catch (const input_error& error) {
    throw input_error(fmt::format("{}: the \"check\" of {} fails: {}", escape(checked.code_file),
                                  quote(checked.name), error.what()));
  }
}

std::string lab_code::complaint(const part& checked, std::uint32_t n, const job& task,
                                const answer& expected, const answer& actual) {
  if (checked.check.function.empty()) return "";
  const kernel_run ran = run_check(checked, n, task, expected, actual);
  if (ran.printed.empty() && ran.trouble.empty()) return "";
  // A check that no answer can pass must cost no student any marks.
  const kernel_run model = run_check(checked, n, task, expected, expected);
  if (!model.printed.empty() || !model.trouble.empty()) {
    throw input_error(
        fmt::format("{}: with n = {}, the \"check\" of {} rejects the reference's own answer: {}",
                    escape(checked.code_file), n, quote(checked.name),
                    excerpt(model.printed + model.trouble, complaint_lines)));
  }
  if (ran.trouble.empty()) return excerpt(ran.printed, complaint_lines);
  return "The lab's check cannot follow your output. Is an index in it out of range?\n";
}

}  // namespace scanlab::grader
