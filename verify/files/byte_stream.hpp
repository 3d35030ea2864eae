// Bytes that come piece by piece, and the two filters that a file may need on its way in.
#pragma once

#include <functional>
#include <string>

namespace scanlab::inline files {

/// Each call appends the next bytes, if any. The call that appends the last returns false.
using byte_stream = std::function<bool(std::string&)>;

/// Throws input_error at once if the file is damaged, or unpacks past the limit of docs/files.md.
byte_stream gunzip(const byte_stream& packed, const std::string& name);

/// What is not valid in `encoding` becomes the byte 0xFF, which UTF-8 never has, so that only text
/// that is used gets refused. Throws input_error if iconv does not know the name.
byte_stream as_utf8(byte_stream bytes, const std::string& encoding);

}  // namespace scanlab::inline files
