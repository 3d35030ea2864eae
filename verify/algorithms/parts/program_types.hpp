// Lists of algebras, from which a description says what the program compiles it for.
//
// Words serve every type and operator. Plain types are for the benchmarks, so that no tier pays for
// a switch and the peer gets its tuned path. The program takes a plain instance if there is one.
#pragma once

#include <cstdint>

#include "call.hpp"
#include "methods.hpp"
#include "words.hpp"

struct __nv_bfloat16;  // NOLINT(bugprone-reserved-identifier): CUDA's, from a slow header

namespace scanlab::detail::described {

using u32 = std::uint32_t;
using u64 = std::uint64_t;

template <class List, method... Methods>
struct only_in {};

template <class List, method Method>
struct not_in {};

template <class... T>
using sums = list_of<algebra_of<T, plus>...>;

/// The reference and the optimized tier promise more of floats than of words, and so see them.
template <class Key = u32>
using any_fold =
    list_of<only_in<list_of<algebra_of<float, plus, Key>, algebra_of<double, plus, Key>>,
                    method::cpu, method::optimized>,
            only_in<algebra_of<float, multiplies, Key>, method::cpu>,
            not_in<list_of<algebra_of<word32, chosen_operator, Key>,
                           algebra_of<word64, chosen_operator, Key>>,
                   method::atomics>>;

/// The peer is slow to compile. Along an axis it has only what the benchmarks time, and only in a
/// build for a real GPU.
template <class... Lists>
using without_peer = not_in<list_of<Lists...>, method::cub>;

template <class List>
struct only_in_timed_peer {};

template <class List>
using with_timed_peer = list_of<without_peer<List>, only_in_timed_peer<List>>;

/// Half as many kernels as `any_fold`: the command widens 4-byte numbers, unless it adds floats.
template <class Key = u32>
using widened_folds =
    list_of<algebra_of<float, plus, Key>,
            only_in<algebra_of<double, plus, Key>, method::cpu, method::optimized>,
            algebra_of<word64, chosen_operator, Key>>;

using axis_folds = without_peer<widened_folds<>>;
using timed_axis_folds = list_of<axis_folds, only_in_timed_peer<sums<float>>>;

/// A recurrence multiplies and adds, which is the same for signed and unsigned integers.
using any_number = without_peer<sums<u64, float, double>>;

/// A user's keys have 8 bytes. They are only compared, so the sign does not matter.
using keyed_folds = list_of<sums<u32, float>, any_fold<u64>, any_fold<double>>;

using word_orders = list_of<algebra_of<word32, chosen_order>, algebra_of<word64, chosen_order>>;

template <class Plain>
using any_order = list_of<algebra_of<u32, Plain>, word_orders>;

/// Values beside keys. The output type counts them.
using ordered_pairs =
    list_of<algebra_of<u32, ascending, u32>, algebra_of<word32, chosen_order, word64, u64>,
            algebra_of<word64, chosen_order, word64, u64>>;

/// For an algorithm whose types are fixed.
template <class Function>
using fixed_types = algebra_of<u32, Function>;

}  // namespace scanlab::detail::described
