#include <scanlab/testing/detail/run_options.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>

#include <scanlab/testing/detail/items.hpp>

namespace scanlab::detail::kit {
namespace {

run_options read_options() {
  run_options read;
  if (const char* text = std::getenv("SCANLAB_PROPERTY_SEED")) {
    read.seed = text == std::string_view("fresh") ? std::random_device{}()
                                                  : parse_number(text, "SCANLAB_PROPERTY_SEED");
    std::printf("SCANLAB_PROPERTY_SEED=%s\n", std::to_string(read.seed).c_str());
  }
  if (const char* text = std::getenv("SCANLAB_PROPERTY_TIMES")) {
    constexpr std::uint64_t most = 1'000'000;
    const std::uint64_t times = parse_number(text, "SCANLAB_PROPERTY_TIMES");
    read.times = static_cast<int>(std::clamp<std::uint64_t>(times, 1, most));
  }
  if (const char* text = std::getenv("SCANLAB_PROPERTY_REPLAY")) {
    read.replay = replay_token::parse(text);
  }
  return read;
}

}  // namespace

const run_options& run_options::of_this_run() {
  static const run_options once = read_options();
  return once;
}

std::uint64_t run_options::seed_for(std::uint64_t group, std::string_view name) const {
  std::uint64_t mixed = random_at(seed, group);
  for (const unsigned char letter : name) mixed = random_at(mixed, letter);
  return mixed;
}

}  // namespace scanlab::detail::kit
