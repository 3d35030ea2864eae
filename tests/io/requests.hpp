// The requests and matchers that most tests of the readers use.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "cli/io/read.hpp"
#include "tests/io/support.hpp"

namespace scanlab::cli::test {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::EndsWith;
using Catch::Matchers::StartsWith;
using namespace std::string_literals;

inline const read_request keyed{.shape = input_shape::keyed_values};
inline const read_request keys_alone{.shape = input_shape::keys};
inline const read_request two_values{.shape = input_shape::two_values};
inline const read_request as_matrix{.shape = input_shape::matrix};
inline const read_request to_sort{.shape = input_shape::values_or_keyed};

inline read_request in_column(const std::string& name, read_request request = {}) {
  request.columns.push_back(name);
  return request;
}

inline read_request as(number_type type, read_request request = {}) {
  request.type = type;
  return request;
}

}  // namespace scanlab::cli::test
