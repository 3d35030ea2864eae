// Code that went through a word processor or a web page holds characters that look right and are
// not.
#pragma once

#include <string>

namespace scanlab::grader {

/// A line that names such a character, if the compiler's first error is about one. Else nothing.
std::string typography_hint(const std::string& log);

}  // namespace scanlab::grader
