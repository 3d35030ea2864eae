#include "verify/emulator/runtime/test_cases.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <span>

#include "verify/emulator/checkers/report.hpp"
#include "verify/emulator/runtime/context.hpp"
#include "verify/emulator/runtime/failed_cases.hpp"
#include "verify/emulator/runtime/program_file.hpp"

namespace scanlab::emulator::runtime {
namespace {

/// A function of a test framework, in a shared library or in the program itself. It may be null.
template <class Type>
Type* framework_function(const char* name) {
  static const auto& linked_in = *new auto(
      functions_of_program({"_ZN7testing", "_ZNK7testing", "_ZN5Catch16AssertionHandler"}));
  const auto found = linked_in.find(name);
  return reinterpret_cast<Type*>(found != linked_in.end() ? found->second
                                                          : dlsym(RTLD_DEFAULT, name));
}

/// The outermost function on the stack that has one of these in its mangled name; 0 if none has.
std::uintptr_t function_in(const call_stack& stack, std::initializer_list<const char*> marks) {
  for (std::size_t i = stack.depth; i-- > 0;) {
    const host_symbol& frame = symbol_at(stack.addresses[i]);
    const auto has = [&](const char* mark) { return frame.name.find(mark) != std::string::npos; };
    if (std::ranges::any_of(marks, has)) return frame.start;
  }
  return 0;
}

/// The body of the case that a call came from. The compiler may have left no frame of it.
std::uintptr_t case_of(const call_stack& stack) {
  return function_in(stack, {"CATCH2_INTERNAL_TE", "C_A_T_C_H_", "8TestBodyEv"});
}

/// More than enough for any of the frameworks' objects that we make.
struct alignas(std::max_align_t) foreign_object {
  std::array<std::byte, 512> bytes{};
};

struct google_test {
  void* (*unit_test)() = framework_function<void*()>("_ZN7testing8UnitTest11GetInstanceEv");
  void* (*current_test)(void*) =
      framework_function<void*(void*)>("_ZNK7testing8UnitTest17current_test_infoEv");
  void* (*listeners)(void*) = framework_function<void*(void*)>("_ZN7testing8UnitTest9listenersEv");
  void (*append)(void*, void*) = framework_function<void(void*, void*)>(
      "_ZN7testing18TestEventListeners6AppendEPNS_17TestEventListenerE");
  // What ADD_FAILURE_AT expands to.
  void (*make_message)(void*) = framework_function<void(void*)>("_ZN7testing7MessageC1Ev");
  void (*make_helper)(void*, int, const char*, int, const char*) =
      framework_function<void(void*, int, const char*, int, const char*)>(
          "_ZN7testing8internal12AssertHelperC1ENS_14TestPartResult4TypeEPKciS5_");
  void (*assign)(void*, void*) = framework_function<void(void*, void*)>(
      "_ZNK7testing8internal12AssertHelperaSERKNS_7MessageE");
  void (*destroy_helper)(void*) =
      framework_function<void(void*)>("_ZN7testing8internal12AssertHelperD1Ev");

  static const google_test& functions() {
    static const google_test found;
    return found;
  }

  [[nodiscard]] bool is_linked() const {
    return unit_test && current_test && make_message && make_helper && assign && destroy_helper;
  }

  /// 0 outside a case.
  [[nodiscard]] std::uintptr_t running_case() const {
    return is_linked() ? reinterpret_cast<std::uintptr_t>(current_test(unit_test())) : 0;
  }

  void fail(const case_failure& failure) const {
    constexpr int goes_on_afterwards = 1;  // kNonFatalFailure
    static void* const no_more_words = [&] {
      static foreign_object message;
      make_message(&message);
      return &message;
    }();
    const source_place& place = failure.place;
    foreign_object helper;
    make_helper(&helper, goes_on_afterwards, place.file.empty() ? nullptr : place.file.c_str(),
                place.file.empty() ? -1 : static_cast<int>(place.line), failure.message.c_str());
    assign(&helper, no_more_words);
    destroy_helper(&helper);
  }
};

/// What FAIL_CHECK expands to. Its two calls have changed how they take text.
struct catch2 {
  struct text {
    const char* start;
    std::size_t size;
  };
  struct line {
    const char* file;
    std::size_t number;
  };

  void (*begin)(void*, text, const line&, text, int) =
      framework_function<void(void*, text, const line&, text, int)>(
          "_ZN5Catch16AssertionHandlerC1ENS_9StringRefERKNS_14SourceLineInfoES1_NS_"
          "17ResultDisposition5FlagsE");
  void (*begin_in_v2)(void*, const text&, const line&, text, int) =
      framework_function<void(void*, const text&, const line&, text, int)>(
          "_ZN5Catch16AssertionHandlerC1ERKNS_9StringRefERKNS_14SourceLineInfoES1_NS_"
          "17ResultDisposition5FlagsE");
  void (*say)(void*, int, std::string&&) = framework_function<void(void*, int, std::string&&)>(
      "_ZN5Catch16AssertionHandler13handleMessageENS_9ResultWas6OfTypeEONSt7__cxx1112basic_"
      "stringIcSt11char_traitsIcESaIcEEE");
  void (*say_in_early_v3)(void*, int, text) = framework_function<void(void*, int, text)>(
      "_ZN5Catch16AssertionHandler13handleMessageENS_9ResultWas6OfTypeENS_9StringRefE");
  void (*say_in_v2)(void*, int, const text&) = framework_function<void(void*, int, const text&)>(
      "_ZN5Catch16AssertionHandler13handleMessageENS_9ResultWas6OfTypeERKNS_9StringRefE");

  static const catch2& functions() {
    static const catch2 found;
    return found;
  }

  [[nodiscard]] bool is_linked() const {
    return (begin && (say || say_in_early_v3)) || (begin_in_v2 && say_in_v2);
  }

  static bool is_in_case(const call_stack& stack) {
    return function_in(stack,
                       {"10RunContext14runCurrentTest", "10RunContext20invokeActiveTestCase"}) != 0;
  }

  void fail(const case_failure& failure) const {
    constexpr int goes_on_afterwards = 0x02;  // ContinueOnFailure
    constexpr int explicit_failure = 0x12;
    // Catch2 keeps the file's name without copying it.
    static auto& files = *new std::set<std::string>;
    const line place{files.insert(failure.place.file).first->c_str(), failure.place.line};
    const text nothing{"", 0};
    const text message{failure.message.data(), failure.message.size()};
    foreign_object handler;
    if (begin == nullptr) {
      begin_in_v2(&handler, nothing, place, nothing, goes_on_afterwards);
      return say_in_v2(&handler, explicit_failure, message);
    }
    begin(&handler, nothing, place, nothing, goes_on_afterwards);
    if (say == nullptr) return say_in_early_v3(&handler, explicit_failure, message);
    say(&handler, explicit_failure, std::string(failure.message));
  }
};

/// The GoogleTest case that has launched a kernel and has not ended.
std::atomic<std::uintptr_t> open_case = 0;

}  // namespace

void test_cases::hold_findings() {
  state_.report.hold(true);
  holder_ = call_stack::here();
  has_taken_ = false;
}

void test_cases::end_hold_of_other_case() {
  // To name a stack's functions is slow, and a property test holds afresh before each launch.
  if (!holder_ || !has_taken_) return;
  if (!catch2::functions().is_linked() && !google_test::functions().is_linked()) return;
  const std::uintptr_t holder = case_of(*holder_);
  const std::uintptr_t running = holder == 0 ? 0 : case_of(call_stack::here());
  if (running == 0 || running == holder) return;
  state_.work.run_what_can_run();
  holder_.reset();
  state_.report.hold(false);
  state_.replay.clear();
  state_.apply_options();
}

std::vector<finding> test_cases::take_findings() {
  std::vector<finding> untold;
  std::size_t i = 0;
  for (finding& found : state_.report.take()) {
    const bool is_answered =
        i < counts_.size() && counts_[i] == found.count && answered_.contains(identity_of(found));
    if (!is_answered) untold.push_back(std::move(found));
    ++i;
  }
  counts_.clear();
  answered_.clear();
  has_taken_ = true;
  return untold;
}

void test_cases::enter() {
  end_hold_of_other_case();
  if (open_case != 0 || state_.report.is_holding()) return;
  const google_test& framework = google_test::functions();
  open_case = framework.running_case();
  static bool is_listening = false;
  if (open_case == 0 || !framework.listeners || !framework.append) return;
  if (std::exchange(is_listening, true)) return;
  // The order of a listener's virtual functions differs between versions. So each of ours is the
  // same function, but for the two destructors that come first.
  static std::array<void (*)(void*, const void*), 32> virtual_functions;
  virtual_functions.fill(on_event);
  virtual_functions[0] = virtual_functions[1] = [](void*, const void*) {};
  static auto* listener = virtual_functions.data();
  framework.append(framework.listeners(framework.unit_test()), static_cast<void*>(&listener));
}

/// Of the events that are about a case which has begun, the only one left is its end.
void test_cases::on_event(void* /*listener*/, const void* about) {
  if (reinterpret_cast<std::uintptr_t>(about) != open_case || open_case == 0) return;
  after_queued_work([](context& state) { state.calls.report_ignored_errors(false); });
  host_call([](context& state) { state.cases.told_.clear(); });
  open_case = 0;
}

void test_cases::notice_faults(const call_stack* cause) {
  if (state_.report.is_holding()) return;  // The program takes its findings itself.
  const std::span<const finding> findings = state_.checkers.findings();
  counts_.resize(findings.size());
  for (std::size_t i = 0; i < findings.size(); ++i) {
    const finding& found = findings[i];
    if (std::exchange(counts_[i], found.count) == found.count || !found.fails()) continue;
    const bool has_catch2 = catch2::functions().is_linked();
    if (!has_catch2 && !google_test::functions().is_linked()) return;
    failures_.push_back({main_place(found), "scanlab: " + headline_of(found), identity_of(found),
                         has_catch2 && cause ? case_of(*cause) : 0});
  }
}

std::vector<case_failure> test_cases::take_failures() {
  if (failures_.empty()) return {};
  std::uintptr_t running = google_test::functions().running_case();
  if (running == 0) {
    const call_stack stack = call_stack::here();
    if (!catch2::functions().is_linked() || !catch2::is_in_case(stack)) {
      // The case may only be too far up the stack to see. A later call will tell.
      if (stack.depth < call_stack::capacity) failures_.clear();
      return {};
    }
    running = case_of(stack);
    // Work runs late, so it may be that of a case which never waited for it, and has ended.
    std::erase_if(failures_, [&](const case_failure& one) {
      return running != 0 && one.caused_in != 0 && one.caused_in != running;
    });
  }
  std::erase_if(failures_, [&](const case_failure& one) {
    return running != 0 && !told_.emplace(running, one.identity).second;
  });
  for (const case_failure& one : failures_) answered_.insert(one.identity);
  return std::exchange(failures_, {});
}

bool has_failed_case() {
  const auto unit_test = google_test::functions().unit_test;
  const auto failed = framework_function<bool(void*)>("_ZNK7testing8UnitTest6FailedEv");
  return unit_test != nullptr && failed != nullptr && failed(unit_test());
}

void fail_running_case(const case_failure& failure) {
  const google_test& framework = google_test::functions();
  framework.running_case() != 0 ? framework.fail(failure) : catch2::functions().fail(failure);
}

}  // namespace scanlab::emulator::runtime
