// Describes the sparse matrix-vector product.
#pragma once

#include <array>
#include <scanlab/core/interface/spmv.hpp>
#include <string_view>

#include "parts/program_types.hpp"

namespace scanlab::detail::described {

struct spmv_call {
  static constexpr std::string_view name = "spmv";
  static constexpr std::array arrays{
      array{"offsets", role::input, holds::key}, array{"columns", role::input, holds::key},
      array{"values", role::input, holds::in}, array{"x", role::input, holds::in},
      array{"y", role::output, holds::in}};
  using program_types =
      list_of<algebra_of<float, plus, std::int32_t>, algebra_of<double, plus, std::int32_t>>;

  template <class A>
  static void run(const auto& policy, const call& with) {
    const auto [offsets, columns, values, x, y] =
        with.as<typename A::key, typename A::key, typename A::in, typename A::in, typename A::in>(
            policy);
    scanlab::spmv(policy, csr(offsets, columns, values), x, y);
  }
};

using spmv_calls = list_of<spmv_call>;

}  // namespace scanlab::detail::described
