// The host's side of the checker of unset values: allocations, copies and results.
#include <algorithm>

#include "verify/emulator/checkers/describe.hpp"
#include "verify/emulator/checkers/text.hpp"
#include "verify/emulator/checkers/unset_checker.hpp"
#include "verify/emulator/checkers/unset_pattern.hpp"

namespace scanlab::emulator {
namespace {

/// The host's copies have no type, so their reports count bytes.
constexpr std::uint32_t one_byte = 1;

/// The first item that is not fit to be a result. In an item with padding, bytes that were only
/// never written or copied are fine, unless that is all it has.
std::size_t find_unset_item(const unset_bytes& shadow, std::size_t first, std::size_t end,
                            item_layout items) {
  if (!items.has_padding) return shadow.find_unset(first, end);
  const std::size_t computed = shadow.find_computed(first, end);
  for (std::size_t item = first; item + items.bytes <= computed; item += items.bytes) {
    std::size_t at = item;
    while (at < item + items.bytes && shadow.load(at, one_byte)) ++at;
    if (at == item + items.bytes) return item;
  }
  return computed;
}

}  // namespace

unset_bytes& unset_checker::shadow_of(const device_allocation& allocation) {
  const auto [entry, is_new] = allocations_.try_emplace(allocation.serial);
  if (is_new) entry->second.grow(allocation.size, false);
  return entry->second;
}

void unset_checker::on_allocate(const device_allocation& allocation) {
  // Variables start as zeros, and registered memory keeps what the host has put there.
  const allocation_kind kind = allocation.kind;
  if (kind == allocation_kind::device || kind == allocation_kind::heap) {
    shadow_of(allocation).assign(0, allocation.size, true);
  } else if (kind == allocation_kind::pinned || kind == allocation_kind::managed) {
    fill_with_pattern(allocation, shadow_of(allocation));
  }
}

void unset_checker::on_free(const device_allocation& allocation) {
  allocations_.erase(allocation.serial);
}

void unset_checker::on_host_write(const device_allocation& to, std::size_t offset,
                                  std::size_t size) {
  shadow_of(to).assign(offset, size, false);
}

void unset_checker::on_host_copy(const device_allocation& to, std::size_t to_offset,
                                 const device_allocation& from, std::size_t from_offset,
                                 std::size_t size) {
  if (to.host_visible()) {
    on_host_read(from, from_offset, size);
    return on_host_write(to, to_offset, size);
  }
  unset_bytes& source = shadow_of(from);
  const std::size_t end = from_offset + size;
  if (from.host_visible()) find_host_writes(from, source, from_offset, end);
  if (source.rests_on_pattern && source.find_unset(from_offset, end) != end) {
    shadow_of(to).rests_on_pattern = true;
  }
  shadow_of(to).copy(to_offset, source, from_offset, size);
}

void unset_checker::on_host_read(const device_allocation& from, std::size_t offset,
                                 std::size_t size) {
  if (from.host_visible()) return;  // The host has these bytes already.
  const unset_bytes& shadow = shadow_of(from);
  const std::size_t end = offset + size;
  const std::size_t unset = shadow.find_unset(offset, end);
  if (unset == end) return;
  const std::size_t computed = shadow.find_computed(unset, end);
  if (computed != end) return report_computed(from, computed, "copies");

  const memory_place place = global_place(from, from.address + unset, one_byte);
  log_.add({.kind = finding_kind::unset_copied,
            .memory = place,
            .steps = {{.action = formatted("the host copies {} bytes of {}; the first that is "
                                           "unset is byte {}",
                                           size, place.array, place.index)}},
            .why = "Nothing has given these bytes a value. That is harmless in the padding of a "
                   "struct or the unused end of a buffer.",
            .mend = "If they should be results, check that the grid covers every item and that "
                    "the launch did not fail."});
}

void unset_checker::report_computed(const device_allocation& allocation, std::size_t offset,
                                    const char* how_it_arrives) {
  const memory_place place = global_place(allocation, allocation.address + offset, one_byte);
  log_.add(origins_.explain(
      finding_kind::unset_result, shadow_of(allocation).load(offset, one_byte),
      {.action = formatted("the host {} a value computed from that, at byte {} of {}",
                           how_it_arrives, place.index, place.array)}));
}

void unset_checker::note_exposure(const device_allocation* allocation) {
  if (allocation != nullptr && allocation->host_visible() &&
      std::ranges::find(exposed_, allocation) == exposed_.end()) {
    exposed_.push_back(allocation);
  }
}

void unset_checker::on_launch_end(const launch_view& /*launch*/, bool completed) {
  for (const device_allocation* allocation : exposed_) {
    unset_bytes& shadow = shadow_of(*allocation);
    const std::size_t computed = shadow.find_computed(0, allocation->size);
    if (completed && computed != allocation->size) report_computed(*allocation, computed, "gets");
    shadow.assign(0, allocation->size, false);
  }
  exposed_.clear();
  copied_.clear();
}

void unset_checker::require_set(const device_allocation& allocation, std::size_t offset,
                                std::size_t size, std::string_view name, item_layout items) {
  items.bytes = std::max<std::size_t>(items.bytes, 1);
  unset_bytes& shadow = shadow_of(allocation);
  if (allocation.host_visible()) find_host_writes(allocation, shadow, offset, offset + size);
  const std::size_t unset = find_unset_item(shadow, offset, offset + size, items);
  if (unset == offset + size) return;
  const memory_place place{.space = "global",
                           .array = std::string(name),
                           .index = static_cast<std::int64_t>((unset - offset) / items.bytes),
                           .item_bytes = static_cast<std::uint32_t>(items.bytes),
                           .array_bytes = size,
                           .address = allocation.address + unset};
  const unset_part value = shadow.load(unset, one_byte);
  const char* state = value.origin != 0 ? "comes from that value" : "was never written";
  finding found =
      origins_.explain(finding_kind::unset_result, value,
                       {.action = formatted("the result {} {}", item_name(place), state)});
  if (!found.memory) found.memory = place;
  log_.add(std::move(found));
}

}  // namespace scanlab::emulator
