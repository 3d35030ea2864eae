#include "verify/emulator/order/order_checker.hpp"

#include <algorithm>

namespace scanlab::emulator {
namespace {

bool changes_memory(use how) { return how != use::read && how != use::poll; }

bool is_strong(use how) { return how != use::read && how != use::write; }

bool is_hosts(const task_site& site) {
  return site.by->kind == task_kind::host_access || site.by->kind == task_kind::host_function;
}

/// The host and its copies have no atomics that we could see, so the kernel's side decides.
bool is_flag_for(const task_site& kernels, const task_site& other) {
  if (kernels.how == use::signal) return is_hosts(other);
  return kernels.how == use::poll && (is_hosts(other) || other.by->kind == task_kind::copy ||
                                      other.by->kind == task_kind::staged_copy);
}

bool conflict(const task_site& a, const task_site& b) {
  if (!changes_memory(a.how) && !changes_memory(b.how)) return false;
  if ((is_strong(a.how) && is_strong(b.how)) || (is_hosts(a) && is_hosts(b))) return false;
  return !is_flag_for(a, b) && !is_flag_for(b, a);
}

/// Whether `second` may have learnt from `first` that it can go on.
bool hands_over(const task_site& first, const task_site& second) {
  if (!changes_memory(first.how) || conflict(first, second)) return false;
  // Atomics alone, as in a histogram, hand nothing over. With fences they may be a lock.
  return second.how == use::poll || (is_strong(second.how) && first.is_fenced && second.is_fenced);
}

}  // namespace

bool order_checker::is_spent(const task_site& site) const {
  return site.by->waited_at <= std::max(oldest_unfinished_, waits_published_) ||
         site.batch <= site.by->lane->published;
}

bool order_checker::is_unordered(const task_site& first, const task_site& second) const {
  if (is_spent(first)) return false;
  if (second.how == use::read && first.batch <= first.by->lane->published_to_readers) return false;
  // A host function may have heard of any wait from the program.
  if (second.by->kind == task_kind::host_function && first.by->waited_at != never) return false;
  if (second.is_early && second.by->overlaps == first.by->number) {
    // It cannot start before every block has said so, but sees no write until it waits.
    return changes_memory(first.how) || first.is_late;
  }
  return !second.by->follows(*first.by);
}

/// What came before the flag now races with nothing, whoever touches it. That misses some faults,
/// but spares us from following who has seen which flag.
void order_checker::publish(const task_site& flag, std::uint64_t task_lane::* mark) {
  const task& by = *flag.by;
  const bool covers_own_task = flag.is_fenced || by.kind != task_kind::kernel;
  const auto raise = [&](task_lane& lane, std::uint64_t batch) {
    lane.*mark = std::max(lane.*mark, batch);
  };
  raise(*by.lane, flag.batch - (covers_own_task ? 0 : 1));
  for (const task_clock::entry& before : by.after.entries()) {
    if (before.lane != by.lane) raise(*before.lane, flag.batch);
  }
}

void order_checker::follow_flags(const site_bytes& now, const device_allocation& allocation,
                                 task_number call) {
  const task_site& second = *now.site;
  if (!is_strong(second.how)) return;
  // We may not have seen the host set it.
  if (second.how != use::update && second.has_paused && allocation.host_visible()) {
    if (second.how == use::poll || second.is_fenced) waits_published_ = call;
  }
  const history& past = histories_[now.serial];
  for (const auto& [page, bytes] : now.pages) {
    const auto entries = past.pages.find(page);
    if (entries == past.pages.end()) continue;
    for (const entry& first : entries->second) {
      if (is_unordered(*first.site, second) && hands_over(*first.site, second) &&
          first.bytes.first_in_both(bytes)) {
        // With no wait there is no lock. At most, the last to finish reads the others' results.
        const bool waits = second.how == use::poll || second.may_spin;
        publish(*first.site, waits ? &task_lane::published : &task_lane::published_to_readers);
        if (waits) waits_published_ = call;
      }
    }
  }
}

void order_checker::check_site(const site_bytes& now, const device_allocation& allocation) {
  const task_site& second = *now.site;
  const history& past = histories_[now.serial];
  const auto& [first_page, first_bytes] = *now.pages.begin();
  const std::size_t start = first_page * byte_mask::page_bytes + first_bytes.first();
  if (past.whole && is_unordered(*past.whole, second)) {
    report_({*past.whole, second, allocation, start});
  } else if (const auto freed = freed_.find(now.serial); freed != freed_.end()) {
    report_({*freed->second, second, allocation, start, /*is_after_free=*/true});
  }
  std::vector<const task_site*> reported;
  for (const auto& [page, bytes] : now.pages) {
    const auto entries = past.pages.find(page);
    if (entries == past.pages.end()) continue;
    for (const entry& one : entries->second) {
      const task_site& first = *one.site;
      if (!conflict(first, second) || !is_unordered(first, second)) continue;
      const auto byte = one.bytes.first_in_both(bytes);
      if (!byte || std::ranges::count(reported, &first) != 0) continue;
      reported.push_back(&first);
      report_({first, second, allocation, page * byte_mask::page_bytes + *byte});
    }
  }
}

void order_checker::remember(const site_bytes& now, const device_allocation& allocation) {
  const task_site& site = *now.site;
  history& past = histories_[now.serial];
  for (const auto& [page, bytes] : now.pages) {
    std::vector<entry>& entries = past.pages[page];
    for (entry& old : entries) {
      const bool is_replaced = old.site->by->lane == site.by->lane && old.site->how == site.how &&
                               (old.site->by != site.by || old.site->is_late == site.is_late);
      if (is_spent(*old.site) || (is_replaced && !old.bytes.remove(bytes))) old.site = nullptr;
    }
    std::erase_if(entries, [](const entry& old) { return old.site == nullptr; });
    entries.push_back({now.site, bytes});
  }
  entries_added_ += now.pages.size();

  if (!allocation.host_visible() || is_hosts(site) || site.how == use::poll) return;
  const bool writes = changes_memory(site.how);
  host_watch::range bytes{
      allocation.address + now.pages.begin()->first * byte_mask::page_bytes,
      allocation.address +
          std::min(allocation.size, (now.pages.rbegin()->first + 1) * byte_mask::page_bytes),
      writes};
  hull& all = hulls_[{now.serial, site.by->lane.get(), writes}];
  if (all.latest && !is_spent(*all.latest)) {
    bytes.first = std::min(bytes.first, all.bytes.first);
    bytes.end = std::max(bytes.end, all.bytes.end);
  }
  all = {now.site, bytes};
}

void order_checker::check(task_footprint& touched, task_number now) {
  auto sites = touched.take();
  // A kernel may have freed what it allocated.
  std::erase_if(sites, [&](const auto& each) { return memory_.find(each->allocation) == nullptr; });
  const auto allocation_of = [&](const auto& each) -> auto& {
    return *memory_.find(each->allocation);
  };
  ++batch_;
  for (const auto& each : sites) each->site->batch = batch_;
  for (const auto& each : sites) follow_flags(*each, allocation_of(each), now);
  for (const auto& each : sites) check_site(*each, allocation_of(each));
  for (const auto& each : sites) remember(*each, allocation_of(each));
  for (const auto& each : sites) {
    // We may not see the host read it.
    if (each->site->how == use::signal && allocation_of(each).host_visible()) publish(*each->site);
  }
  constexpr std::size_t few = 256;
  if (entries_added_ > entries_kept_ + few) sweep();
}

void order_checker::check_whole(const task_ptr& by, const device_allocation& allocation) {
  const auto whole =
      std::make_shared<task_site>(task_site{.by = by, .how = use::write, .batch = ++batch_});
  history& past = histories_[allocation.serial];
  // One wait mends them all, so only the last unordered use is told.
  const task_site* last = past.whole && is_unordered(*past.whole, *whole) ? &*past.whole : nullptr;
  std::size_t offset = 0;
  for (const auto& [page, entries] : past.pages) {
    for (const entry& one : entries) {
      if (!is_unordered(*one.site, *whole) || (last && last->batch >= one.site->batch)) continue;
      last = one.site.get();
      offset = page * byte_mask::page_bytes + one.bytes.first();
    }
  }
  if (last != nullptr) report_({*last, *whole, allocation, offset});
  past = {.whole = whole};
  freed_.erase(allocation.serial);
  if (by->kind == task_kind::free) freed_[allocation.serial] = whole;
}

void order_checker::set_oldest_unfinished(task_number number, bool all_were_waited_for) {
  oldest_unfinished_ = number;
  if (all_were_waited_for && !histories_.empty()) {
    histories_ = {};
    entries_added_ = entries_kept_ = 0;
  }
  std::erase_if(hulls_, [&](const auto& each) {
    return each.second.latest->by->waited_at != never || is_spent(*each.second.latest);
  });
}

void order_checker::sweep() {
  entries_added_ = entries_kept_ = 0;
  for (auto& [serial, past] : histories_) {
    for (auto& [page, entries] : past.pages) {
      std::erase_if(entries, [&](const entry& one) { return is_spent(*one.site); });
      entries_kept_ += entries.size();
    }
    std::erase_if(past.pages, [](const auto& page) { return page.second.empty(); });
  }
  entries_kept_ += histories_.size();
}

std::vector<host_watch::range> order_checker::exposed() const {
  std::vector<host_watch::range> ranges;
  ranges.reserve(hulls_.size());
  for (const auto& [key, each] : hulls_) ranges.push_back(each.bytes);
  return ranges;
}

bool order_checker::is_exposed(const device_allocation& allocation, device_address address) const {
  const auto past = histories_.find(allocation.serial);
  if (past == histories_.end()) return false;
  const auto entries =
      past->second.pages.find((address - allocation.address) / byte_mask::page_bytes);
  return entries != past->second.pages.end() &&
         std::ranges::any_of(entries->second, [&](const entry& one) {
           return one.site->by->waited_at == never && !is_spent(*one.site);
         });
}

void order_checker::on_free(const device_allocation& allocation) {
  histories_.erase(allocation.serial);
  freed_.erase(allocation.serial);
  hulls_.erase(hulls_.lower_bound({allocation.serial, nullptr, false}),
               hulls_.lower_bound({allocation.serial + 1, nullptr, false}));
}

}  // namespace scanlab::emulator
