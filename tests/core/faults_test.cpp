// A fault in the data reaches the thread whose call made it, and is never dropped.
#include <future>
#include <thread>

#include "tests/core/counting_scan.hpp"
#include "tests/core/cuda_handles.hpp"

namespace scanlab {
namespace {

using namespace testing;

/// A fix-up whose second pair names a row past the end.
struct faulty_fixup {
  void run(const optimized_policy& policy) {
    add_to_rows(policy, rows.view(), rows.view(), y.view());
  }

  device_array<int> rows{ints{1, 2}};
  device_array<int> y{ints{0, 0}};
};

void require_row_fault(const optimized_policy& policy) {
  require_data_error(data_fault::row_out_of_range, 1, [&] { policy.check(); });
}

TEST_CASE("check() throws a fault in the data once, even after later calls") {
  scratch_pool pool;
  const optimized_policy policy = small_tiles().with(pool);
  faulty_fixup fixup;
  counting_scan later(100);
  CHECK_NOTHROW(fixup.run(policy));
  later.run(policy);
  require_row_fault(policy);
  CHECK_NOTHROW(policy.check());
  CHECK(fixup.y.to_host() == ints{0, 1});
  CHECK(later.is_done());
}

TEST_CASE("a fault belongs to the stream that had it") {
  const auto stream = make_stream();
  faulty_fixup fixup;
  fixup.run(optimized.on(stream.get()));
  CHECK_NOTHROW(optimized.check());
  require_row_fault(optimized.on(stream.get()));
}

TEST_CASE("each launch of a graph reports its fault") {
  const auto stream = make_stream();
  scratch_pool pool;
  const optimized_policy policy = optimized.on(stream.get()).with(pool);
  faulty_fixup fixup;
  const captured_graph graph(stream.get(), [&] { fixup.run(policy); });
  CHECK_NOTHROW(policy.check());
  for (int launch = 0; launch < 2; ++launch) {
    graph.launch();
    require_row_fault(policy);
  }
}

TEST_CASE("to_host() throws a fault that nobody fetched, once") {
  const auto stream = make_stream();
  faulty_fixup fixup;
  fixup.run(optimized.on(stream.get()));
  require_data_error(data_fault::row_out_of_range, 1, [&] { return fixup.y.to_host(); });
  CHECK(fixup.y.to_host() == ints{0, 1});
  CHECK_NOTHROW(optimized.on(stream.get()).check());

  fixup.run(optimized);
  CHECK_THROWS_AS(device_array<int>().to_host(), data_error);
}

TEST_CASE("another thread does not hear of a fault") {
  faulty_fixup fixup;
  fixup.run(optimized);
  auto innocent = std::async(std::launch::async, [] {
    counting_scan scan(100);
    scan.run(small_tiles());
    optimized.check();
    return scan.is_done();
  });
  CHECK(innocent.get());
  require_row_fault(optimized);
}

TEST_CASE("the fault of a thread that has ended goes to whoever checks next") {
  const auto stream = make_stream();
  faulty_fixup fixup;
  std::thread([&] { fixup.run(optimized.on(stream.get())); }).join();
  require_row_fault(optimized);
  CHECK_NOTHROW(optimized.on(stream.get()).check());
}

TEST_CASE("a graph's fault is thrown on the stream where it was launched") {
  const auto captured_on = make_stream();
  const auto launched_on = make_stream();
  faulty_fixup fixup;
  captured_graph(captured_on.get(), [&] {
    fixup.run(optimized.on(captured_on.get()));
  }).launch(launched_on.get());
  require_row_fault(optimized.on(launched_on.get()));
}

TEST_CASE("a fault outlives its pool") {
  faulty_fixup fixup;
  {
    scratch_pool pool;
    fixup.run(optimized.with(pool));
  }
  require_row_fault(optimized);
}

}  // namespace
}  // namespace scanlab
