#include "tests/properties/kit/workspace.hpp"

#include "tests/core/cuda_handles.hpp"
#include "tests/properties/kit/subject.hpp"
#include "verify/testing/detail/require.hpp"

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

void workspace::launch_graph_twice(const instance& target, const call& with) {
  const captured_graph graph(who_.settings.stream, [&] { target.run(who_.settings, with); });
  graph.launch();
  fault_of([&] { who_.settings.make<optimized_policy>().check(); });
  upload();
  graph.launch();
}

std::string workspace::run_for_fault(std::string_view algorithm, const call& with) {
  const instance* target = find_instance({algorithm, who_.tier, who_.algebra});
  if (target == nullptr) {
    throw std::logic_error("no instance of " + std::string(algorithm) + " for " +
                           std::string(who_.algebra->name) + " in the tier " +
                           std::string(traits_of(who_.tier).policy));
  }

  std::string fault;
  if (who_.tier == method::cpu) {
    fault = fault_of([&] { target->run(who_.settings, with); });
  } else {
    upload();
    if (who_.as_graph) {
      launch_graph_twice(*target, with);
    } else {
      target->run(who_.settings, with);
    }
    // check() is the same in every GPU policy.
    fault = fault_of([&] { who_.settings.make<optimized_policy>().check(); });
    download();
  }

  require_only_outputs_written();
  return fault;
}

void workspace::run(std::string_view algorithm, const call& with) {
  const std::string fault = run_for_fault(algorithm, with);
  require(fault.empty(), "the call faulted: " + fault);
}

}  // namespace scanlab::testing
