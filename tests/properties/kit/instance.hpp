// Kernels are slow to compile, so each is compiled once, in instances/, and no law is a template.
#pragma once

#include <cstddef>
#include <string>
#include <type_traits>
#include <vector>

#include "tests/properties/kit/algebras.hpp"

namespace scanlab::testing {

/// Every instance that is linked into this program.
std::vector<instance>& instances();

template <class Policy, std::size_t Index = 0>
constexpr method method_of() {
  if constexpr (std::is_same_v<Policy, policy_of<static_cast<method>(Index)>>) {
    return static_cast<method>(Index);
  } else {
    return method_of<Policy, Index + 1>();
  }
}

/// An object of this type, at namespace scope, compiles a description for each of the algebras in
/// each of the tiers, and adds them to `instances()`.
template <class Description>
class instantiate {
 public:
  template <class... Algebras, class... Policies>
  explicit instantiate(list_of<Algebras...> /*list*/, Policies... /*tiers*/) {
    (add<Policies, Algebras...>(), ...);
  }

 private:
  template <class Policy, class... Algebras>
  static void add() {
    (instances().push_back({Description::name, method_of<Policy>(), std::string(Algebras::name),
                            run_instance<Description, Algebras, Policy>}),
     ...);
  }
};

}  // namespace scanlab::testing
