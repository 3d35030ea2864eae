#include "verify/grader/arguments.hpp"

#include <cxxabi.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <memory>
#include <tuple>

#include "verify/files/choice.hpp"

namespace scanlab::grader {
namespace {

struct kernel_parameter {
  std::string name = "other";
  bool takes_array = false;
  std::optional<item_type> number;
  std::string item = {};  ///< What a pointer points to.
};

/// With no "(anonymous namespace)::", whose brackets would pass for a list of parameters.
std::string demangled(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, decltype(&std::free)> plain(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), &std::free);
  std::string text = plain ? plain.get() : symbol;
  constexpr std::string_view unnamed = "(anonymous namespace)::";
  for (std::size_t at = 0; (at = text.find(unnamed)) != text.npos;) text.erase(at, unnamed.size());
  return text;
}

/// "f(int const*, pair<int, int>*)" gives its two types. An extern "C" kernel gives none.
std::vector<std::string> declared_types(const std::string& symbol) {
  std::vector<std::string> types;
  int depth = 0;
  for (const char letter : demangled(symbol)) {
    if (letter == ')' || letter == '>') --depth;
    if ((letter == '(' && depth == 0) || (letter == ',' && depth == 1 && !types.empty())) {
      types.emplace_back();
    } else if (depth > 0 && !types.empty() && (letter != ' ' || !types.back().empty())) {
      types.back() += letter;
    }
    if (letter == '(' || letter == '<') ++depth;
  }
  return types;
}

/// PTX does not tell a pointer from a size_t, nor a bool from a char, so the C++ type comes first.
kernel_parameter parameter_from(std::string_view ptx, const std::string& declared) {
  if (const std::size_t star = declared.find('*'); star != std::string::npos)
    return {"pointer", true, {}, declared.substr(0, std::min(star, declared.find(" const")))};
  if (const auto type = common_type(declared)) return {declared, false, type};
  constexpr auto by_ptx = std::to_array<std::pair<const char*, const char*>>({{".u8 ", "char"},
                                                                              {".u16 ", "short"},
                                                                              {".u32 ", "int"},
                                                                              {".u64 ", "long"},
                                                                              {".f32 ", "float"},
                                                                              {".f64 ", "double"}});
  for (const auto& [mark, name] : by_ptx) {
    if (ptx.find(mark) == ptx.npos) continue;
    const bool may_be_pointer = declared.empty() && name == std::string_view("long");
    return {may_be_pointer ? "pointer or long" : name, may_be_pointer, common_type(name)};
  }
  if (declared.empty() && ptx.find("[2]") != ptx.npos)
    return {"__half", false, common_type("__half")};
  return {};
}

std::vector<kernel_parameter> parameters_of(const std::string& symbol, std::string_view list) {
  if (list.find(".param") == list.npos) return {};
  const std::vector<std::string> in_ptx = split_at(',', list);
  std::vector<std::string> declared = declared_types(symbol);
  declared.resize(in_ptx.size());
  std::vector<kernel_parameter> parameters(in_ptx.size());
  std::ranges::transform(in_ptx, declared, parameters.begin(), parameter_from);
  return parameters;
}

bool accepts(const kernel_parameter& parameter, const job_argument& argument) {
  if (argument.is_array) return parameter.takes_array;
  if (!parameter.number) return false;
  const double value = std::bit_cast<double>(argument.value);
  return !argument.is_fraction || !parameter.number->members[0].is_whole() ||
         scalar_type{.bytes = 8}.holds(value);
}

std::string mismatch(const std::string& name, const std::vector<kernel_parameter>& parameters,
                     const job_call& call) {
  std::vector<std::string_view> found;
  std::vector<std::string_view> wanted;
  std::ranges::transform(parameters, std::back_inserter(found),
                         [](const kernel_parameter& each) { return std::string_view(each.name); });
  std::ranges::transform(call.arguments, std::back_inserter(wanted), [](const job_argument& each) {
    return each.is_array ? "pointer" : each.is_fraction ? "float" : "int";
  });
  // A parameter that is in order has the same name in both lists.
  for (std::size_t i = 0; i < std::min(found.size(), wanted.size()); ++i) {
    if (accepts(parameters[i], call.arguments[i])) wanted[i] = found[i];
  }
  return fmt::format("{} takes ({}), but it must take ({}).\n", name, fmt::join(found, ", "),
                     fmt::join(wanted, ", "));
}

struct kernel_entry {
  std::string symbol;
  std::vector<kernel_parameter> parameters;
  bool is_plain = false;  ///< Neither a template nor in a named namespace.
};

std::vector<kernel_entry> kernels_named(const std::string& name, std::string_view ptx) {
  constexpr std::string_view mark = ".entry ";
  std::vector<kernel_entry> found;
  for (std::size_t at = 0; (at = ptx.find(mark, at)) != ptx.npos;) {
    at += mark.size();
    const std::size_t open = ptx.find('(', at);
    if (open == ptx.npos) break;
    const std::string symbol(ptx.substr(at, open - at));
    // Such as "scan(int*)" or "void mine::scan<4>(int*)".
    const std::string whole = demangled(symbol);
    const std::string head = whole.substr(0, whole.find_first_of("<("));
    if (head.substr(head.find_last_of(": ") + 1) != name && head != name) continue;
    found.push_back({symbol, parameters_of(symbol, ptx.substr(open, ptx.find(')', open) - open)),
                     head == name});
  }
  return found;
}

/// Greater is better: it takes the arguments, its pointers have the arrays' types, it is plain.
std::tuple<bool, int, bool> fit_of(const kernel_entry& kernel, const job_call& call,
                                   const job& task) {
  if (!std::ranges::equal(kernel.parameters, call.arguments, accepts)) return {};
  int same_types = 0;
  for (std::size_t i = 0; i < call.arguments.size(); ++i) {
    const job_argument& argument = call.arguments[i];
    if (argument.is_array && task.arrays[argument.value].type == kernel.parameters[i].item)
      ++same_types;
  }
  return {true, same_types, kernel.is_plain};
}

}  // namespace

bool has_kernel(const std::string& ptx, const std::string& name) {
  return !kernels_named(name, ptx).empty();
}

std::string bind_kernels(job& task, const std::string& ptx) {
  for (job_call& each : task.calls) {
    const std::string name = each.symbol;
    const std::vector<kernel_entry> kernels = kernels_named(name, ptx);
    if (kernels.empty()) return fmt::format("There is no __global__ function named {}.\n", name);
    const kernel_entry& best = *std::ranges::max_element(
        kernels, {}, [&](const kernel_entry& kernel) { return fit_of(kernel, each, task); });
    each.symbol = best.symbol;

    const std::vector<kernel_parameter>& parameters = best.parameters;
    if (!std::ranges::equal(parameters, each.arguments, accepts)) {
      return mismatch(name, parameters, each);
    }
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      job_argument& argument = each.arguments[i];
      const std::optional<item_type>& type = parameters[i].number;
      if (argument.is_array || !type) continue;
      any_number value = static_cast<std::int64_t>(argument.value);
      if (argument.is_fraction) value = std::bit_cast<double>(argument.value);
      type->members[0].store(value, reinterpret_cast<char*>(&argument.value));
    }
  }
  return "";
}

std::string unpack_argument(const part& checked, const std::string& argument, std::size_t place) {
  std::string type = "int";
  if (const std::size_t array = checked.array_named(argument); array < checked.arrays.size()) {
    type = checked.arrays[array].type.name + '*';
  } else {
    for (const std::uint32_t n : checked.sizes) {
      const formula_value number = evaluate_number(argument, checked.values, n);
      if (!scalar_type{}.holds(number.value)) type = "long long";
      if (number.is_fraction) type = "double";
    }
  }
  return fmt::format("*static_cast<{}*>(arguments[{}])", type, place);
}

}  // namespace scanlab::grader
