// Item types and operators that are associative and nothing more. None of them commutes or names
// an identity, so a kernel that swaps two operands or pads a tile gives a wrong answer.
#pragma once

#include <cstdint>
#include <limits>
#include <stdexcept>

#include <scanlab/core/host_device.hpp>

namespace scanlab::detail::kit {

/// The map x -> scale * x + shift. With odd scales, no item is ever forgotten by a later one.
struct affine {
  std::uint32_t shift;
  std::uint32_t scale;
};

/// The left map, then the right one.
struct compose {
  SCANLAB_HOST_DEVICE affine operator()(const affine& left, const affine& right) const {
    return {right.scale * left.shift + right.shift, right.scale * left.scale};
  }
};

/// The matrix [a b; c d].
struct matrix {
  std::uint32_t a, b, c, d;
};

/// The matrix [1 x z; 0 1 y; 0 0 1]. It has three bytes, so it straddles every word and vector.
struct triple {
  std::uint8_t x, y, z;

  SCANLAB_HOST_DEVICE bool operator==(const triple& other) const {
    return x == other.x && y == other.y && z == other.z;
  }
};

struct matrix_product {
  SCANLAB_HOST_DEVICE matrix operator()(const matrix& l, const matrix& r) const {
    return {l.a * r.a + l.b * r.c, l.a * r.b + l.b * r.d, l.c * r.a + l.d * r.c,
            l.c * r.b + l.d * r.d};
  }

  SCANLAB_HOST_DEVICE triple operator()(const triple& l, const triple& r) const {
    return {static_cast<std::uint8_t>(l.x + r.x), static_cast<std::uint8_t>(l.y + r.y),
            static_cast<std::uint8_t>(l.z + r.z + l.x * r.y)};
  }
};

/// The largest item that the contract allows.
struct kilobyte {
  static constexpr int size = 1024 / sizeof(affine);
  affine maps[size];
};

struct compose_each {
  SCANLAB_HOST_DEVICE kilobyte operator()(const kilobyte& left, const kilobyte& right) const {
    kilobyte result;
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
    for (int i = 0; i < kilobyte::size; ++i)
      result.maps[i] = compose{}(left.maps[i], right.maps[i]);
    return result;
  }
};

/// Stands for "the fold of items `first` to `last`, each once and in order". A kernel that knows
/// nothing of its type and gets these right is right for every operator, at that length and under
/// that schedule (Chong, Donaldson and Ketema, POPL 2014).
template <class Place>
struct interval {
  /// Marks any other fold. Places count modulo this number, so it is none of them.
  static constexpr Place broken = std::numeric_limits<Place>::max();

  Place first;
  Place last;
};

struct join_intervals {
  template <class Place>
  SCANLAB_HOST_DEVICE interval<Place> operator()(const interval<Place>& left,
                                                 const interval<Place>& right) const {
    constexpr Place broken = interval<Place>::broken;
    const Place next = left.last == broken - 1 ? 0 : left.last + 1;
    if (left.last == broken || right.first != next) return {broken, broken};
    return {left.first, right.last};
  }
};

/// A 16-bit affine map with a checksum and no default constructor. Looking into one that no
/// constructor made (padding, scratch, unset memory) traps.
class sealed {
 public:
  SCANLAB_HOST_DEVICE explicit sealed(affine map)
      : bits_((map.scale << half) | (map.shift & low_half)), seal_(seal_of(bits_)) {}

  [[nodiscard]] SCANLAB_HOST_DEVICE affine open() const {
    if (seal_ != seal_of(bits_)) {
#ifdef __CUDA_ARCH__
      __trap();
#else
      throw std::logic_error("a value was used that was not made from the input");
#endif
    }
    return {bits_ & low_half, bits_ >> half};
  }

 private:
  static constexpr int half = 16;
  static constexpr std::uint32_t low_half = 0xffff;

  SCANLAB_HOST_DEVICE static std::uint32_t seal_of(std::uint32_t bits) {
    return bits * 0x9e3779b1U + 0x7f4a7c15U;
  }

  std::uint32_t bits_;
  std::uint32_t seal_;
};

struct compose_sealed {
  SCANLAB_HOST_DEVICE sealed operator()(const sealed& left, const sealed& right) const {
    return sealed(compose{}(left.open(), right.open()));
  }
};

/// A predicate for any type: is the item's first byte odd?
struct is_odd {
  template <class T>
  SCANLAB_HOST_DEVICE bool operator()(const T& item) const {
    return *reinterpret_cast<const unsigned char*>(&item) % 2 == 1;
  }

  SCANLAB_HOST_DEVICE bool operator()(const sealed& item) const {
    return item.open().shift % 2 == 1;
  }
};

/// A transform for any type: x op x.
template <class Op>
struct twice {
  template <class T>
  SCANLAB_HOST_DEVICE T operator()(const T& item) const {
    return Op{}(item, item);
  }
};

}  // namespace scanlab::detail::kit
