// Reduce: the fold of all the items, left to right, written to out[0].
//
// With no items, the result is the initial value, or else the operator's identity. If there is
// neither, the call throws.
#pragma once

#include <concepts>
#include <type_traits>

#include "scan.hpp"

namespace scanlab {
namespace detail {

struct unchanged {
  template <class T>
  SCANLAB_HOST_DEVICE const T& operator()(const T& item) const {
    return item;  // NOLINT(bugprone-return-const-ref-from-parameter): used at once, and never kept
  }
};

/// Widens both factors first, so that int8 times int8 into an int32 does not wrap at 8 bits.
template <class Acc>
struct multiplies_as {
  template <class A, class B>
  SCANLAB_HOST_DEVICE Acc operator()(const A& a, const B& b) const {
    return multiplies{}(convert<Acc>(a), convert<Acc>(b));
  }
};

template <class Transform, class... In>
using transformed_t = std::remove_cvref_t<std::invoke_result_t<Transform, const item_t<In>&...>>;

template <class Multiply, class A, class B>
struct product_type {
  using type = transformed_t<Multiply, A, B>;
};

template <class A, class B>
struct product_type<multiplies, A, B> {
  using type = accumulator_t<item_t<A>, item_t<B>>;
};

/// All three algorithms are this one: fold `transform(in[i]...)`, over one input or two.
template <class Policy, class Out, class Op, class Acc, class Transform, class In, class... More>
void checked_reduce(const Policy& policy, Out out, Op op, maybe<Acc> init, Transform transform,
                    In in, More... more) {
#if defined(__CUDACC_EXTENDED_LAMBDA__) && !defined(__CUDA_ARCH__)
  // The host cannot see what such a lambda returns, and would launch a kernel that does not exist.
  static_assert(!__nv_is_extended_device_lambda_closure_type(Transform) ||
                    __nv_is_extended_device_lambda_with_preserved_return_type(Transform),
                "a __device__ lambda that transforms must name its return type");
#endif
  (require_same_length({"the first input", in}, {"the second", more}), ...);
  const Out result = single_output("the output", out, {{"the input", in}, {"the input", more}...});
  if (in.empty() && !init) {
    if constexpr (has_identity<Op, Acc>) {
      init = identity_of<Acc>(op);
    } else {
      throw argument_error(
          "no items to reduce, no initial value, and an operator with no identity");
    }
  }
  reduce(policy, result, op, init, transform, in, more...);
}

template <class Policy, class A, class B, class Out, class Op, class Multiply, class Acc>
void checked_inner_product(const Policy& policy, A a, B b, Out out, Op op, Multiply multiply,
                           maybe<Acc> init) {
  if constexpr (std::same_as<Multiply, multiplies>) {
    using factor = accumulator_t<typename product_type<multiplies, A, B>::type, Acc>;
    checked_reduce(policy, out, op, init, multiplies_as<factor>{}, a, b);
  } else {
    checked_reduce(policy, out, op, init, multiply, a, b);
  }
}

}  // namespace detail

/// out[0] = transform(in[0]) op transform(in[1]) op ...
template <execution_policy Policy, detail::input<Policy> In, detail::output<Policy> Out, class Op,
          class Transform>
void transform_reduce(const Policy& policy, const In& in, Out&& out, Op op, Transform transform) {
  using Acc = detail::accumulator_into_t<detail::transformed_t<Transform, In>, Out>;
  detail::checked_reduce(policy, detail::view(out), op, detail::maybe<Acc>{}, transform,
                         detail::const_view(in));
}

/// The same, after `init`.
template <execution_policy Policy, detail::input<Policy> In, detail::output<Policy> Out, class Op,
          class Transform, class Init>
void transform_reduce(const Policy& policy, const In& in, Out&& out, Op op, Transform transform,
                      Init init) {
  using Acc = detail::accumulator_into_t<detail::transformed_t<Transform, In>, Out, Init>;
  detail::checked_reduce(policy, detail::view(out), op, detail::maybe(detail::convert<Acc>(init)),
                         transform, detail::const_view(in));
}

/// out[0] = in[0] op in[1] op ...
template <execution_policy Policy, detail::input<Policy> In, detail::output<Policy> Out,
          class Op = plus>
void reduce(const Policy& policy, const In& in, Out&& out, Op op = {}) {
  scanlab::transform_reduce(policy, in, out, op, detail::unchanged{});
}

/// The same, after `init`.
template <execution_policy Policy, detail::input<Policy> In, detail::output<Policy> Out, class Op,
          class Init>
void reduce(const Policy& policy, const In& in, Out&& out, Op op, Init init) {
  scanlab::transform_reduce(policy, in, out, op, detail::unchanged{}, init);
}

/// out[0] = multiply(a[0], b[0]) op multiply(a[1], b[1]) op ...
template <execution_policy Policy, detail::input<Policy> A, detail::input<Policy> B,
          detail::output<Policy> Out, class Op = plus, class Multiply = multiplies>
void inner_product(const Policy& policy, const A& a, const B& b, Out&& out, Op op = {},
                   Multiply multiply = {}) {
  using Acc = detail::accumulator_into_t<typename detail::product_type<Multiply, A, B>::type, Out>;
  detail::checked_inner_product(policy, detail::const_view(a), detail::const_view(b),
                                detail::view(out), op, multiply, detail::maybe<Acc>{});
}

/// The same, after `init`.
template <execution_policy Policy, detail::input<Policy> A, detail::input<Policy> B,
          detail::output<Policy> Out, class Op, class Multiply, class Init>
void inner_product(const Policy& policy, const A& a, const B& b, Out&& out, Op op,
                   Multiply multiply, Init init) {
  using Acc =
      detail::accumulator_into_t<typename detail::product_type<Multiply, A, B>::type, Out, Init>;
  detail::checked_inner_product(policy, detail::const_view(a), detail::const_view(b),
                                detail::view(out), op, multiply,
                                detail::maybe(detail::convert<Acc>(init)));
}

}  // namespace scanlab
