#include "verify/emulator/checkers/access_backlog.hpp"

#include "verify/emulator/machine/execute/wide_vectors.hpp"

namespace scanlab::emulator {
namespace {

SCANLAB_WIDE_VECTORS std::uint64_t pages_touched(const memory_access& access) {
  constexpr std::uint64_t pages_in_set = 64;
  const auto page_of = [&](unsigned lane) {
    return access.addresses[lane] / shared_red_zone % pages_in_set;
  };
  std::uint64_t pages = 0;
  for (std::uint64_t lane = 0; lane < warp_size; ++lane) {
    pages |= (std::uint64_t{access.lanes} >> lane & 1U) << page_of(lane);
  }
  return pages;
}

}  // namespace

access_backlog::read::read(const warp_view& reader, const memory_access& load,
                           access_stamp of_thread_0)
    : warp(&reader), common(of_thread_0), lanes(load.lanes), size(load.size) {
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    offsets[lane] = static_cast<std::uint32_t>(load.addresses[lane]);
  }
}

bool access_backlog::put_off(const warp_view& warp, const memory_access& load,
                             access_stamp common) {
  constexpr std::size_t most_reads = 4096;
  const page_set pages = pages_touched(load);
  if ((pages & written_) != 0 || reads_.size() == most_reads) return false;
  read_ |= pages;
  reads_.emplace_back(warp, load, common);
  return true;
}

bool access_backlog::meets_reads(const memory_access& write) {
  const page_set pages = pages_touched(write);
  written_ |= pages;
  if (write.asynchronous) copied_ |= pages;
  return (pages & read_) != 0;
}

}  // namespace scanlab::emulator
