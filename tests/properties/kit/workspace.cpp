#include "tests/properties/kit/workspace.hpp"

#include "verify/testing/detail/require.hpp"
#include "tests/core/cuda_handles.hpp"
#include "tests/properties/kit/subject.hpp"

namespace scanlab::testing {
namespace {

template <class Action>
std::string fault_of(Action action) {
  try {
    action();
    return {};
  } catch (const data_error& fault) {
    return fault.what();
  }
}

}  // namespace

void workspace::launch_graph_twice(const instance& target, const void* call) {
  const captured_graph graph(who_.settings.stream, [&] { target.run(who_.settings, call); });
  graph.launch();
  fault_of([&] { who_.settings.make<optimized_policy>().check(); });
  upload();
  graph.launch();
}

std::string workspace::run_instance(std::string_view algorithm, const void* call) {
  const instance* target = find_instance({algorithm, who_.tier, who_.algebra});
  if (target == nullptr) {
    throw std::logic_error("no instance of " + std::string(algorithm) + " for " +
                           std::string(who_.algebra->name) + " in the tier " +
                           std::string(name_of(who_.tier)));
  }

  std::string fault;
  if (who_.tier == tier::cpu) {
    fault = fault_of([&] { target->run(who_.settings, call); });
  } else {
    upload();
    if (who_.as_graph) {
      launch_graph_twice(*target, call);
    } else {
      target->run(who_.settings, call);
    }
    // check() is the same in every GPU policy.
    fault = fault_of([&] { who_.settings.make<optimized_policy>().check(); });
    download();
  }

  require_only_outputs_written();
  return fault;
}

void workspace::require_no_fault(const std::string& fault) {
  require(fault.empty(), "the call faulted: " + fault);
}

}  // namespace scanlab::testing
