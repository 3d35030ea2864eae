// Lists of algebras, from which a description says what the program compiles it for.
//
// Words serve every type and operator. Plain types are for the benchmarks, so that no tier pays for
// a switch and the peer gets its tuned path. The program takes a plain instance if there is one.
#pragma once

#include <cstdint>

#include "call.hpp"
#include "methods.hpp"
#include "words.hpp"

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

/// A user's keys have 8 bytes. They are only compared, so the sign does not matter.
using keyed_folds = list_of<sums<u32, float>, any_fold<u64>, any_fold<double>>;

template <class Plain>
using any_order = list_of<algebra_of<u32, Plain>, algebra_of<word32, chosen_order>,
                          algebra_of<word64, chosen_order>>;

/// Values beside keys. The output type counts them.
using ordered_pairs =
    list_of<algebra_of<u32, ascending, u32>, algebra_of<word32, chosen_order, word64, u64>,
            algebra_of<word64, chosen_order, word64, u64>>;

/// For an algorithm whose types are fixed.
template <class Function>
using fixed_types = algebra_of<u32, Function>;

}  // namespace scanlab::detail::described
