// The fuzz targets. Each gives one reader any bytes at all, and checks what it makes of them.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>

namespace scanlab::fuzz {

// Each returns the reader's refusal, or nothing. Only the reader's own kind of error is a refusal:
// any other exception is a fault, as a sanitizer's report is.

/// Six characters that choose the options of `scanlab run` ("000000" is none), and then the file.
/// The text "<next>" starts a second file.
std::string try_table(std::string_view bytes);
/// The same, with each file's magic string left out, so that no input is spent on tables.
std::string try_npy(std::string_view bytes);
std::string try_matrix_market(std::string_view bytes);
/// Decoded, and folded as words are.
std::string try_text(std::string_view bytes);
/// Every kernel is decoded, and every variable gets its initial value. Nothing is launched.
std::string try_ptx(std::string_view bytes);
std::string try_fat_binary(std::string_view bytes);
std::string try_manifest(std::string_view bytes);
/// The JSON of `scanlab bench`, read and drawn.
std::string try_results(std::string_view bytes);
/// A replay token, or the value of any of the emulator's options, such as a search's order.
std::string try_token(std::string_view bytes);

struct target {
  std::string_view name;  ///< Also that of its folders in seeds/ and findings/.
  std::string (*attempt)(std::string_view bytes);
};

inline constexpr std::array targets{target{"table", try_table},
                                    target{"npy", try_npy},
                                    target{"matrix_market", try_matrix_market},
                                    target{"text", try_text},
                                    target{"ptx", try_ptx},
                                    target{"fat_binary", try_fat_binary},
                                    target{"manifest", try_manifest},
                                    target{"results", try_results},
                                    target{"token", try_token}};

/// Throws std::logic_error if a reader has broken this promise.
void require(bool holds, const char* promise);

/// Returns the message, which must be short, and must pass no control character on to a terminal.
std::string readable(std::string_view message);

/// The message of the `Error` that `read` throws, or nothing.
template <class Error, class Read>
std::string refusal_of(Read read) {
  try {
    read();
    return "";
  } catch (const Error& refusal) {
    return readable(refusal.what());
  }
}

/// tests/fuzz in the source tree.
std::filesystem::path source_folder();

/// Saves a file in a folder that lasts as long as the process, and returns its path.
std::filesystem::path saved_as(const std::string& name, std::string_view bytes);

}  // namespace scanlab::fuzz
