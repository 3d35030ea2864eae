// Unpacks gzip, through zlib.
#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <memory>
#include <new>

#include "verify/files/byte_stream.hpp"
#include "verify/files/error.hpp"

namespace scanlab::inline files {
namespace {

constexpr std::size_t max_unpacked_bytes = std::size_t{1} << 30;
/// Past this size, a file may unpack to only `max_ratio` times its own. Real data stays below 20.
constexpr std::size_t max_free_bytes = std::size_t{128} << 20;
constexpr std::size_t max_ratio = 200;

struct inflater : z_stream {
  explicit inflater(std::string file) : z_stream{}, name(std::move(file)) {
    constexpr int gzip_wrapper = 16;
    if (inflateInit2(this, gzip_wrapper + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  inflater(const inflater&) = delete;
  inflater& operator=(const inflater&) = delete;
  ~inflater() { inflateEnd(this); }

  void rewind() {
    next_in = reinterpret_cast<Bytef*>(packed.data());
    avail_in = packed.size();
  }

  bool append_to(std::string& bytes) {
    constexpr uInt piece_bytes = 64 << 10;
    bytes.resize(bytes.size() + piece_bytes);
    next_out = reinterpret_cast<Bytef*>(bytes.data() + bytes.size() - piece_bytes);
    avail_out = piece_bytes;
    const int status = inflate(this, Z_NO_FLUSH);
    bytes.resize(bytes.size() - avail_out);
    if (status == Z_OK) return true;
    if (status != Z_STREAM_END) {
      throw input_error(name + ": the gzip file is damaged: " + (msg ? msg : "it is cut short"));
    }
    inflateReset(this);  // Another member may follow, as after `cat a.gz b.gz`.
    return avail_in > 0;
  }

  std::string name;
  std::string packed;
};

}  // namespace

byte_stream gunzip(const byte_stream& packed, const std::string& name) {
  const auto stream = std::make_shared<inflater>(name);
  bool has_more = true;
  while (has_more && stream->packed.size() <= max_unpacked_bytes) has_more = packed(stream->packed);
  const std::size_t limit =
      std::clamp(max_ratio * stream->packed.size(), max_free_bytes, max_unpacked_bytes);

  // A first pass keeps nothing, so a file that is too large is refused before it takes memory.
  stream->rewind();
  std::size_t size = has_more ? limit + 1 : 0;
  std::string piece;
  for (has_more = true; has_more && size <= limit; size += piece.size()) {
    piece.clear();
    has_more = stream->append_to(piece);
  }
  if (size > limit) {
    throw input_error(fmt::format(
        "{}: the gzip file unpacks past the limit, which is {} MiB for a file of its size; pipe it "
        "through zcat",
        name, limit >> 20U));
  }
  stream->rewind();
  return [stream](std::string& bytes) { return stream->append_to(bytes); };
}

}  // namespace scanlab::inline files
