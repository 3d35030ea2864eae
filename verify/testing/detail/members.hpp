// Finds the numbers in a user's struct, so that they can be printed, and compared with a tolerance.
//
// C++20 cannot list a struct's members. But `T{probe, probe}` converts each probe to the type of
// one member, in order, and goes into arrays and inner structs by itself. Each probe notes that
// type and gives bytes of its own, which then show where the member lies.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>
#include <utility>
#include <vector>

#include "values.hpp"

namespace scanlab::detail::kit {

template <class T>
concept has_open_members = std::is_aggregate_v<T> && !std::is_union_v<T>;

struct member_probe {
  struct sighting {
    const item_type* type;  ///< Null if the member is no number.
    std::byte filler;
  };

  std::vector<sighting>* seen;

  template <class Member>
    requires(!has_open_members<Member> && std::is_trivially_copyable_v<Member>)
  operator Member() const {
    constexpr std::size_t first_filler = 0x21;  // From here on, no float is a NaN.
    const auto filler =
        static_cast<std::byte>(std::is_same_v<Member, bool> ? 1 : first_filler + seen->size());
    seen->push_back({type_of_member<Member>(), filler});
    std::array<std::byte, sizeof(Member)> bytes{};
    bytes.fill(filler);
    return load<Member>(bytes.data());
  }

  template <class Member>
  static const item_type* type_of_member() {
    if constexpr (std::is_enum_v<Member>) {
      return type_of_member<std::underlying_type_t<Member>>();
    } else if constexpr (std::is_same_v<Member, bool>) {
      return &type_of<std::uint8_t>();
    } else if constexpr (std::is_integral_v<Member>) {
      return &type_of<std::conditional_t<std::is_signed_v<Member>, std::make_signed_t<Member>,
                                         std::make_unsigned_t<Member>>>();
    } else if constexpr (plain_number<Member>) {
      return &type_of<Member>();
    } else {
      return nullptr;
    }
  }
};

inline constexpr std::size_t most_members = 32;

/// Adds probes while T takes more. Returns nothing if T has anything but numbers and padding.
template <class T, class... Probes>
std::vector<item_field> probe_members() {
  constexpr bool takes_more = requires { T{Probes{}..., member_probe{}}; };
  if constexpr (takes_more && sizeof...(Probes) < most_members) {
    return probe_members<T, Probes..., member_probe>();
  } else if constexpr (takes_more || sizeof...(Probes) == 0) {
    return {};
  } else {
    std::vector<member_probe::sighting> seen;
    alignas(T) std::array<std::byte, sizeof(T)> item{};
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"  // Leaving them out is what opens inner structs.
    new (item.data()) T{Probes{&seen}...};
#pragma GCC diagnostic pop
    std::vector<item_field> members;
    const std::byte* const first = item.data();
    const std::byte* const end = first + sizeof(T);
    const std::byte* rest = first;
    for (const auto& [type, filler] : seen) {
      if (type == nullptr) return {};
      rest = std::search_n(rest, end, type->size, filler);
      if (rest == end) return {};  // A bit-field.
      members.push_back({static_cast<std::size_t>(rest - first), type});
      rest += type->size;
    }
    if (static_cast<std::size_t>(end - rest) >= alignof(T)) return {};  // More than padding.
    return members;
  }
}

template <class T>
const std::vector<item_field>& members_of() {
  static const std::vector<item_field> members = []() -> std::vector<item_field> {
    if constexpr (has_open_members<T>) {
      return probe_members<T>();
    } else if constexpr (requires(T z) {
                           requires plain_number<typename T::value_type>;
                           requires sizeof(T) == 2 * sizeof(z.imag());
                         }) {
      const item_type* part = &type_of<typename T::value_type>();  // Of a complex number.
      return {{0, part}, {part->size, part}};
    } else {
      return {};
    }
  }();
  return members;
}

inline bool has_padding(const std::vector<item_field>& members, std::size_t size) {
  for (const item_field& each : members) size -= each.type->size;
  return !members.empty() && size > 0;
}

}  // namespace scanlab::detail::kit
