// An error in a manifest gathers the path to its field on its way out, and the path gives the line.
#pragma once

#include <string>
#include <utility>

#include "verify/files/error.hpp"

namespace scanlab::grader {

class field_error : public input_error {
 public:
  /// `where` is like "/arrays/in/min", from the object that is being read.
  field_error(std::string where, const std::string& cause)
      : input_error(cause), path(std::move(where)) {}

  std::string path;
};

/// An input_error of `read` comes from under `path`, and its message gets `label` before it.
template <class Read>
auto within(const std::string& path, const std::string& label, Read read) {
  const std::string start = label.empty() ? "" : label + ": ";
  try {
    return read();
  } catch (const field_error& error) {
    throw field_error(path + error.path, start + error.what());
  } catch (const input_error& error) {
    throw field_error(path, start + error.what());
  }
}

template <class Read>
auto in_field(const std::string& key, Read read) {
  return within('/' + key, quote(key), read);
}

template <class Read>
auto in_call(std::size_t index, Read read) {
  return within("/calls/" + std::to_string(index), "\"calls\"", read);
}

/// `cause` continues a sentence that starts with the field's name.
[[noreturn]] inline void refuse_field(const std::string& key, const std::string& cause) {
  throw field_error('/' + key, quote(key) + ' ' + cause);
}

}  // namespace scanlab::grader
