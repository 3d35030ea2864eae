#include "tests/properties/kit/workspace.hpp"

#include "tests/core/cuda_handles.hpp"

namespace scanlab::testing {
namespace {

template <class Action>
fault_message fault_of(Action action) {
  try {
    action();
    return {};
  } catch (const data_error& fault) {
    return fault.what();
  }
}

}  // namespace

fault_message workspace::run(std::string_view algorithm, const call& with) {
  const instance* target = find_instance({algorithm, who_.tier, who_.algebra});
  if (target == nullptr) {
    throw std::logic_error("no instance of " + std::string(algorithm) + " for " +
                           std::string(who_.algebra->name) + " in the tier " +
                           std::string(traits_of(who_.tier).policy));
  }
  policy_settings settings = who_.settings;
  const auto make_call = [&] { target->run(settings, with); };
  // check() is the same in every GPU policy.
  const auto wait = [&] { return fault_of([&] { optimized.on(settings.stream).check(); }); };
  const auto on_device = [&] {
    std::optional<scratch_pool> pool;
    if (settings.pool == nullptr) settings.pool = &pool.emplace();
    upload();
    std::optional<captured_graph> graph;
    if (who_.as_graph) {
      graph.emplace(settings.stream, make_call).launch();
      wait();
      upload();
    }
    graph ? graph->launch() : make_call();
    fault_message fault = wait();
    download();
    return fault;
  };
  fault_message fault =
      who_.tier == method::cpu ? fault_of(make_call) : checked(on_device, who_.order, notes::fail);
  require_only_outputs_written();
  return fault;
}

}  // namespace scanlab::testing
