#include "verify/emulator/checkers/unset_bytes.hpp"

#include <algorithm>
#include <bit>

namespace scanlab::emulator {
namespace {

/// The two usual cases come first, since a portable build has no instruction for the rest.
std::uint32_t count_bits(std::uint64_t bits, std::uint32_t size) {
  if (bits == 0) return 0;
  return bits == bits_of_bytes(size) ? 8 * size : std::popcount(bits);
}

}  // namespace

unset_bytes::page_detail& unset_bytes::page::open() {
  if (detail == nullptr) {
    detail = std::make_unique<page_detail>();
    if (unset_bits != 0) detail->bits.fill(~std::byte{0});
  }
  return *detail;
}

void unset_bytes::page::assign(std::uint32_t offset, std::uint32_t size, bool unset) {
  const std::uint32_t uniform = unset ? page_bits : 0;
  if (size == page_bytes || (detail == nullptr && unset_bits == uniform)) {
    *this = {uniform, nullptr};
    return;
  }
  page_detail& record = open();
  const std::uint32_t end = offset + size;
  for (std::uint32_t at = offset; at < end; at += sizeof(std::uint64_t)) {
    unset_bits -= count_bits(record.bits_at(at, end - at), sizeof(std::uint64_t));
  }
  std::fill_n(&record.bits[offset], size, unset ? ~std::byte{0} : std::byte{0});
  if (unset) {
    unset_bits += 8 * size;
    std::fill_n(&record.words[offset / word_bytes], size / word_bytes, word_history{});
  }
  if (unset_bits == 0) detail.reset();
}

void unset_bytes::grow(std::size_t size, bool unset) {
  const std::size_t count = (size + page_bytes - 1) / page_bytes;
  if (pages_.empty()) pages_.reserve(count);
  while (pages_.size() < count) pages_.push_back({unset ? page_bits : 0, nullptr});
}

void unset_bytes::assign(std::size_t first, std::size_t size, bool unset) {
  for (const std::size_t end = first + size; first < end;) {
    const std::uint32_t offset = first % page_bytes;
    const std::uint32_t piece = std::min<std::size_t>(end - first, page_bytes - offset);
    pages_[first / page_bytes].assign(offset, piece, unset);
    first += piece;
  }
}

void unset_bytes::copy(std::size_t first, const unset_bytes& from, std::size_t from_first,
                       std::size_t size) {
  if (&from == this && first == from_first) return;
  assign(first, size, false);
  const std::size_t end = from_first + size;
  for (std::size_t at = from.find_unset(from_first, end); at < end; at = from.find_unset(at, end)) {
    const bool never_written = from.pages_[at / page_bytes].detail == nullptr;
    const std::size_t piece = never_written ? std::min(end - at, page_bytes - at % page_bytes) : 1;
    if (never_written) {
      assign(first + (at - from_first), piece, true);
    } else {
      store(first + (at - from_first), 1, from.load(at, 1));
    }
    at += piece;
  }
}

unset_part unset_bytes::load(std::size_t first, std::uint32_t size) const {
  const page& holder = pages_[first / page_bytes];
  if (holder.detail == nullptr) return {holder.unset_bits != 0 ? bits_of_bytes(size) : 0};
  const std::uint64_t bits = holder.detail->bits_at(first % page_bytes, size);
  if (bits == 0) return {};
  const std::size_t unset_byte = first % page_bytes + std::countr_zero(bits) / 8;
  const word_history word = holder.detail->words[unset_byte / word_bytes];
  return {bits, word.origin, word.computed != 0};
}

void unset_bytes::store(std::size_t first, std::uint32_t size, const unset_part& value) {
  page& holder = pages_[first / page_bytes];
  const std::uint64_t bits = value.bits & bits_of_bytes(size);
  if (bits == 0 && holder.unset_bits == 0) return;
  page_detail& record = holder.open();
  const std::uint32_t offset = first % page_bytes;
  holder.unset_bits += count_bits(bits, size) - count_bits(record.bits_at(offset, size), size);
  store_bytes(&record.bits[offset], bits, size);
  for (std::uint32_t at = 0; at < size && bits != 0; at += word_bytes) {
    word_history& word = record.words[(offset + at) / word_bytes];
    word.origin = value.origin;
    word.computed = value.computed;
  }
  if (holder.unset_bits == 0) holder.detail.reset();
}

std::size_t unset_bytes::find(std::size_t first, std::size_t end, bool computed) const {
  while (first < end) {
    const page& holder = pages_[first / page_bytes];
    const std::size_t page_end = std::min(end, first - first % page_bytes + page_bytes);
    if (holder.detail == nullptr) {
      if (holder.unset_bits != 0 && !computed) return first;
      first = page_end;
    }
    for (; first < page_end; ++first) {
      const std::size_t offset = first % page_bytes;
      if (holder.detail->bits[offset] == std::byte{0}) continue;
      if (!computed || holder.detail->words[offset / word_bytes].computed != 0) return first;
    }
  }
  return end;
}

std::size_t unset_bytes::find_unset(std::size_t first, std::size_t end) const {
  return find(first, end, false);
}

std::size_t unset_bytes::find_computed(std::size_t first, std::size_t end) const {
  return find(first, end, true);
}

}  // namespace scanlab::emulator
