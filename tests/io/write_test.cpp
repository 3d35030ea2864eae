// Results as text and as .npy, and files that are written whole or not at all.
#include "cli/io/write.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmath>
#include <csignal>

#include "tests/io/requests.hpp"
#include "verify/files/error.hpp"
#include "verify/files/output_file.hpp"

namespace scanlab::cli::test {
namespace {

const column counts = std::vector<std::int64_t>{0, 1, 2};
const column totals = std::vector<double>{0.1, -0.0, INFINITY};

std::string written(const std::vector<output_field>& fields, const std::string& path) {
  const scratch_folder folder;
  write_rows(fields, path);
  return load(path);
}

/// While it lives, a file can grow no larger than this, as on a full disk.
class file_size_limit {
 public:
  explicit file_size_limit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    ::getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    ::setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~file_size_limit() {
    ::setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

}  // namespace

TEST_CASE("text is a row a line, with tabs between the fields") {
  CHECK(written({{&counts}, {&totals}}, "out") == "0\t0.1\n1\t-0\n2\tinf\n");
  const column floats = std::vector<float>{0.1F, NAN};
  CHECK(written({{&floats}}, "out") == "0.1\nnan\n");
  const column many = std::vector<std::int32_t>(100'000, -7);
  CHECK((written({{&many}}, "out") == repeat("-7\n", 100'000)));
}

TEST_CASE("text keys break no row, and start no formula in a spreadsheet") {
  const std::vector<std::string> names = {"=1+1", "a\tb\r\n", "a\\t"};
  CHECK(written({{&counts, names}}, "out") == "=1+1\na\\tb\\r\\n\na\\\\t\n");
  CHECK_THAT(written({{&counts, names}}, "out.CSV"), StartsWith("'=1+1\n"));
  const std::vector<std::string> split = {"a,=1", "\"b\"", "-1"};
  CHECK(written({{&counts, split}}, "out.tsv") == "\"a,=1\"\n\"\"\"b\"\"\"\n-1\n");
}

TEST_CASE("a .npy file has NumPy's layout, and reads back") {
  const column one = std::vector<std::int32_t>{258};
  const std::string header = "{'descr': '<i4', 'fortran_order': False, 'shape': (1,), }";
  CHECK(written({{&one}}, "out.npy") == npy_file(header + repeat(" ", 60) + "\n", "\2\1\0\0"s));
  CHECK(outcome(written({{&counts}, {&totals}}, "out.npy"), keyed) == "f64 0 1 2 | f64 0.1 -0 inf");
  const column none = std::vector<float>{};
  CHECK(outcome(written({{&none}}, "out.npy")) == "f32");
}

TEST_CASE("what an array cannot hold is refused, and nothing is written") {
  const scratch_folder folder;
  const std::vector<std::string> names = {"a", "b", "c"};
  const column large = std::vector<std::int64_t>{0, 1, (std::int64_t{1} << 53) + 1};
  CHECK_THROWS_WITH(write_rows({{&counts, names}}, "out.npy"), ContainsSubstring("text keys"));
  CHECK_THROWS_WITH(write_rows({{&large}, {&totals}}, "out.npy"), ContainsSubstring("rounded"));
  CHECK_THROWS_AS(write_rows({{&counts}}, "no/folder"), input_error);
  CHECK_THROWS_AS(write_rows({{&counts}}, "."), input_error);
  CHECK(count_files() == 0);
}

TEST_CASE("a full disk leaves the old file as it was") {
  const scratch_folder folder;
  save("out", "old");
  const auto write_too_much = [] {
    const file_size_limit limit(4);
    write_rows({{&totals}}, "out");
  };
  CHECK_THROWS_AS(write_too_much(), output_error);
  CHECK(load("out") == "old");
  CHECK(count_files() == 1);
}

TEST_CASE("a replaced file keeps its permissions, and a link stays a link") {
  const scratch_folder folder;
  save("private", "old");
  REQUIRE(::chmod("private", S_IRUSR | S_IWUSR) == 0);
  REQUIRE(::symlink("private", "link") == 0);
  write_rows({{&counts}}, "link");
  CHECK(load("private") == "0\n1\n2\n");
  struct stat status{};
  REQUIRE(::stat("private", &status) == 0);
  CHECK((status.st_mode & (S_IRWXG | S_IRWXO)) == 0);
}

TEST_CASE("a reader that leaves a pipe is no error") {
  const scratch_folder folder;
  REQUIRE(::mkfifo("pipe", S_IRUSR | S_IWUSR) == 0);
  const int reader = ::open("pipe", O_RDONLY | O_NONBLOCK);
  output_file file("pipe");
  ::close(reader);
  const auto handler = std::signal(SIGPIPE, SIG_IGN);
  file.write("1\n");
  std::signal(SIGPIPE, handler);
  CHECK(file.reader_left());
  CHECK_NOTHROW(file.commit());
}

}  // namespace scanlab::cli::test
