// Past its limits, each reader refuses by name, with little memory and in little time.
#include <sys/resource.h>
#include <unistd.h>
#include <zstd.h>

#include <cstring>
#include <fstream>

#include "tests/fuzz/targets.hpp"
#include "tests/io/requests.hpp"
#include "verify/files/error.hpp"
#include "verify/files/whole_text.hpp"

namespace scanlab::fuzz {
namespace {

using Catch::Matchers::ContainsSubstring;
using cli::test::repeat;

constexpr std::size_t mebibyte = std::size_t{1} << 20U;

/// Lowers one of the process's limits until the test ends.
class lowered_limit {
 public:
  lowered_limit(int resource, rlim_t most) : resource_(resource) {
    REQUIRE(getrlimit(resource_, &before_) == 0);
    const rlimit lowered{std::min(most, before_.rlim_cur), before_.rlim_max};
    REQUIRE(setrlimit(resource_, &lowered) == 0);
  }
  lowered_limit(const lowered_limit&) = delete;
  lowered_limit& operator=(const lowered_limit&) = delete;
  ~lowered_limit() { setrlimit(resource_, &before_); }

 private:
  int resource_;
  rlimit before_{};
};

std::size_t mapped_bytes() {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * getpagesize();
}

/// The time is a guard against work that grows as the square, which would take many minutes.
struct capped {
  static constexpr rlim_t seconds = 60;
  lowered_limit memory{RLIMIT_AS, mapped_bytes() + 128 * mebibyte};
  lowered_limit time{RLIMIT_CPU, seconds};
};

/// "before0after", "before1after" and so on.
std::string numbered(const std::string& before, const std::string& after, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text.append(before).append(std::to_string(i)).append(after);
  return text;
}

std::string array_claiming(const std::string& shape) {
  const std::string header = "{'descr':'<f8','fortran_order':False,'shape':" + shape + "}";
  return cli::test::outcome(cli::test::npy_file(header, "12345678"));
}

std::string kernel_of(const std::string& body) {
  return ".version 9.0 .target sm_90 .entry k() { .reg .b32 r<2>; .reg .pred p; " + body + "}";
}

/// A zstd frame that does not give its size: `text`, so many times over.
std::string zstd_frame(const std::string& text, std::size_t times) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> packer(ZSTD_createCCtx(),
                                                                    ZSTD_freeCCtx);
  std::string frame(mebibyte, '\0');
  ZSTD_outBuffer out{frame.data(), frame.size(), 0};
  for (std::size_t i = 0; i < times; ++i) {
    ZSTD_inBuffer in{text.data(), text.size(), 0};
    REQUIRE(ZSTD_compressStream2(packer.get(), &out, &in, ZSTD_e_flush) == 0);
  }
  REQUIRE(ZSTD_endStream(packer.get(), &out) == 0);
  return frame.substr(0, out.pos);
}

/// One of the seeds, a fat binary with one packed entry, with another payload and claim.
std::string fat_binary_of(const char* seed, const std::string& payload, std::uint64_t claimed) {
  constexpr std::size_t entry = 16;
  constexpr std::size_t entry_header = 64;
  std::string bytes = cli::test::load(source_folder() / "seeds/fat_binary" / seed);
  bytes.replace(entry + entry_header, std::string::npos, payload);
  const auto put = [&](std::size_t offset, std::uint64_t size) {
    std::memcpy(&bytes[offset], &size, sizeof size);
  };
  put(8, entry_header + payload.size());
  put(entry + 8, payload.size());
  put(entry + 16, payload.size());
  put(entry + 56, claimed);
  return bytes;
}

std::string lab_with(const std::string& defaults, const std::string& parts = R"({"name": "a"})") {
  return R"x({"version": 1, "title": "", "file": "a.cu", "defaults": {"points": 1,
             "arrays": {"out": {"output": true}}, "reference": "r<<<1, 1>>>()",
             "calls": ["k<<<1, 1>>>(v0)"], )x" +
         defaults + R"(}, "parts": [)" + parts + "]}";
}

std::string lab_with_formula(const std::string& formula, const std::string& other_values = "") {
  return lab_with(R"("sizes": [1], "values": {)" + other_values + R"("v0": ")" + formula + "\"}");
}

}  // namespace

TEST_CASE_METHOD(capped, "the cap on memory is real") {
  CHECK_THROWS_AS(std::string(200 * mebibyte, 'x'), std::bad_alloc);
}

TEST_CASE_METHOD(capped, "endless lines and quotes are refused") {
  const std::string line(8 * mebibyte, '1');
  const auto too_long = ContainsSubstring("1 MiB");
  CHECK_THAT(try_table("000000" + line), too_long);
  CHECK_THAT(try_table("0000001\n2\n# " + line), too_long);
  CHECK_THAT(try_table("200000a,1\nb,2\n\"" + line), too_long);
  CHECK_THAT(try_table("000000" + repeat("# a\n", mebibyte) + "1"), ContainsSubstring("256 KiB"));
  CHECK_THAT(try_matrix_market("%%MatrixMarket matrix array real general\n" + line), too_long);
  CHECK_THAT(try_manifest('"' + line), too_long);
  CHECK_THAT(try_results(repeat(line, 3)), ContainsSubstring("16 MiB"));
  CHECK_THROWS_WITH(cli::read_input({.files = {"/dev/zero"}}), ContainsSubstring("0x00"));
  CHECK_THROWS_WITH(read_whole_text("/dev/zero", 1), too_long);
}

TEST_CASE_METHOD(capped, "gzip that unpacks past its limit is refused before it takes memory") {
  const std::string bomb = repeat(cli::test::gzip(repeat("1\n", mebibyte)), 100);
  CHECK_THAT(try_table("000000" + bomb), ContainsSubstring("the limit, which is 128 MiB"));
  CHECK_THAT(try_table("000000" + repeat(bomb, 30)), ContainsSubstring("which is 1024 MiB"));
}

TEST_CASE_METHOD(capped, "a cell may be one letter under a mebibyte of marks") {
  const std::string marks = repeat("\u0301", 250'000) + repeat("\u0323", 250'000);
  CHECK(try_table("200000a,1\nb,2\nq" + marks + ",3\n").empty());
}

TEST_CASE_METHOD(capped, "sizes that an array or a matrix only claims cost nothing") {
  CHECK_THAT(array_claiming("(1099511627776,)"), ContainsSubstring("cut short"));
  CHECK_THAT(array_claiming("(4294967296, 4294967296)"), ContainsSubstring("2^40"));
  CHECK_THAT(array_claiming(repeat("(", 50)), ContainsSubstring("damaged"));
  CHECK_THAT(try_npy("000000\2\1\xFF\xFF\xFF\xFF"), ContainsSubstring("limit is 65535"));
  const std::string banner = "%%MatrixMarket matrix coordinate real general\n";
  CHECK_THAT(try_matrix_market(banner + "2000000000 2000000000 1\n1 1 1"),
             ContainsSubstring("past the limit"));
  CHECK_THAT(try_matrix_market(banner + "2000000000 2000000000 9000000000000\n1 1 1"),
             ContainsSubstring("ends after 1 of"));
}

TEST_CASE_METHOD(capped, "a fat binary is unpacked only as far as it is honest") {
  constexpr std::size_t limit = 1024 * mebibyte;
  const std::string spaces(mebibyte, ' ');
  CHECK(try_fat_binary(fat_binary_of("zstd", zstd_frame(spaces, 9), 9 * mebibyte)).empty());
  CHECK_THAT(try_fat_binary(fat_binary_of("zstd", zstd_frame("ret;", 1), limit)),
             ContainsSubstring("does not decompress"));
  CHECK_THAT(try_fat_binary(fat_binary_of("lz4", "\x40ret;", limit)), ContainsSubstring("LZ4"));
  const std::string bomb = zstd_frame(spaces, 1025);
  CHECK_THAT(try_fat_binary(fat_binary_of("zstd", bomb, limit + mebibyte)),
             ContainsSubstring("1 GiB"));
  CHECK_THAT(try_fat_binary(fat_binary_of("zstd", bomb, mebibyte)),
             ContainsSubstring("does not decompress"));
}

TEST_CASE_METHOD(capped, "PTX that nests or claims too much is refused") {
  const auto too_deep = ContainsSubstring("nest");
  CHECK_THAT(try_ptx(kernel_of(repeat("{", mebibyte) + repeat("}", mebibyte))), too_deep);
  CHECK_THAT(try_ptx(kernel_of("mov.u32 r0, " + repeat("[", mebibyte))), too_deep);
  CHECK_THAT(
      try_ptx(kernel_of(numbered("l", ": not.b32 r0, r0;", 300) + numbered("@p bra l", ";", 300))),
      too_deep);
  CHECK_THAT(try_ptx(kernel_of(".local .b8 a[1000000000000];")), ContainsSubstring("512 KiB"));
  CHECK_THAT(try_ptx(kernel_of("") + ".global .b8 a[1000000000000];"),
             ContainsSubstring("cannot allocate"));
  CHECK_THAT(try_ptx(kernel_of("not.b32 r0, x" + repeat("1", 4 * mebibyte) + ";")),
             ContainsSubstring("not declared"));
}

TEST_CASE_METHOD(capped, "JSON that is too deep or too wide is refused") {
  for (const auto attempt : {try_manifest, try_results}) {
    CHECK_THAT(attempt("{\"a\":" + repeat("[", 400'000) + repeat("]", 400'000) + ",\"b\":1}"),
               ContainsSubstring("limit of 16"));
    CHECK_THAT(attempt("{" + numbered("\"", "\":0,", 90'000)), ContainsSubstring("limit of 256"));
    CHECK_THAT(attempt("{\"a\":[" + repeat("{},", 300'000) + "{}]}"), ContainsSubstring("version"));
    CHECK_THAT(attempt('"' + repeat("a", 900'000)), ContainsSubstring("parse error"));
  }
}

TEST_CASE_METHOD(capped, "a manifest's lists and formulas have limits") {
  CHECK(try_manifest(lab_with_formula("n")).empty());
  CHECK_THAT(try_manifest(lab_with(R"("hint": ")" + repeat("a", 500'000) + '"',
                                   numbered(R"({"name": ")", "\"},", 1000) + "{}")),
             ContainsSubstring("more than 100 "));
  CHECK_THAT(try_manifest(lab_with(R"("sizes": [)" + repeat("1,", 2000) + "1]")),
             ContainsSubstring("more than 1024"));
  CHECK_THAT(try_manifest(lab_with_formula(repeat("(", 900))), ContainsSubstring("nests"));
  CHECK_THAT(try_manifest(lab_with_formula("v0")), ContainsSubstring("defined by itself"));
  CHECK_THAT(try_manifest(lab_with_formula(repeat(" ", 900'000))), ContainsSubstring("too long"));
  CHECK_THAT(try_manifest(lab_with_formula(repeat("v1+", 99) + "1",
                                           R"("v1": ")" + repeat("n+", 99) + "1\",")),
             ContainsSubstring("too many terms"));
}

}  // namespace scanlab::fuzz
