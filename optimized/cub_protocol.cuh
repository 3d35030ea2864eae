// Decoupled look-back by CUB's own parts, behind the same three calls as lookback.cuh.
//
// cub::TilePrefixCallbackOp searches backwards through a cub::ScanTileState, always 32 tiles at a
// time. It folds each window as a tree, from wherever the search happened to stop. So a float sum
// may round differently from run to run. And each lane holds a value in registers, so a value must
// be small.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "parts/cub_tile_state.cuh"
#include "parts/protocol.cuh"

namespace scanlab::detail::optimized {

/// The bytes of the user's type within a value that the tiles pass on.
template <class T>
inline constexpr std::size_t users_bytes = sizeof(T);
template <class Heads, class T>
inline constexpr std::size_t users_bytes<segment_sum<Heads, T>> = sizeof(T);

template <class State>
__global__ void clear_statuses_kernel(State statuses, int tiles, std::uint64_t* tickets) {
  statuses.InitializeStatus(tiles);
  if (grid_index() == 0) *tickets = 0;
}

template <class T>
class cub_protocol : public tile_tickets {
  static_assert(users_bytes<T> <= 80,
                "CUB's look-back carries items of up to 80 bytes: use the policy optimized");
  using packing = cub_packing<T>;
  using packed = typename packing::packed;
  using state = typename packing::state;

 public:
  /// Borrows a ticket counter and a status for each tile, and clears them. One tile needs neither.
  cub_protocol(scratch& scratch, std::size_t tiles, tiling shape, lookback_options options = {})
      : tile_tickets(shape, options) {
    constexpr const char* action = "setting up CUB's tile state";
    // CUB counts the bytes of the statuses in an int.
    constexpr std::size_t max_tiles = std::numeric_limits<int>::max() / (sizeof(packed) + 16);
    if (tiles > max_tiles) throw argument_error("the input is too long for CUB's tile state");
    if (tiles <= 1) return;
    std::size_t bytes = 0;
    check_cuda(statuses_.AllocationSize(tiles, bytes), action);
    check_cuda(statuses_.Init(tiles, scratch.take<std::byte>(bytes).data(), bytes), action);
    words_ = scratch.take<std::uint64_t>(1).data();
    launch(scratch.stream(), thread_per_item(tiles), clear_statuses_kernel<state>, statuses_, tiles,
           words_);
  }

  /// Tells the later tiles this one's aggregate, or the first tile's prefix.
  template <class Op>
  __device__ void publish(const tile& tile, const T& aggregate, Op op, maybe<T> init = {}) const {
    if (threadIdx.x != 0) return;
    const bool is_prefix = tile.index == 0;
    set_status(tile, is_prefix, packing::pack(is_prefix ? join(op, init, aggregate) : aggregate));
  }

  /// Called by the whole block, after `publish`: `init`, folded with all the earlier tiles.
  template <class Op>
  __device__ maybe<T> look_back(const tile& tile, const T& aggregate, Op op,
                                maybe<T> init = {}) const {
    __shared__ slot<T> prefix;
    if (tile.index != 0 && warp_index() == 0) {
      const T found = search(tile, aggregate, op);
      if (threadIdx.x == 0) prefix = found;
    }
    __syncthreads();  // Thread 0's write of the prefix, before everyone's read.
    return tile.index == 0 ? init : prefix.value;
  }

  /// Those two steps as one function, which cub::BlockScan calls with its first warp.
  template <class Op>
  [[nodiscard]] __device__ auto callback(const tile& tile, Op op, maybe<T> init = {}) const {
    return [=, this](const maybe<T>& aggregate) -> maybe<T> {
      publish(tile, *aggregate, op, init);
      return tile.index == 0 ? init : search(tile, *aggregate, op);
    };
  }

 private:
  __device__ void set_status(const tile& tile, bool is_prefix, const packed& value) const {
    if (tile.is_last) return;
    state statuses = statuses_;
    fence();  // Release: all that this block has done or acquired, before the status.
    is_prefix ? statuses.SetInclusive(tile.index, value) : statuses.SetPartial(tile.index, value);
  }

  /// Called by the first warp. Publishes the tile's prefix, and gives thread 0 the one before it.
  template <class Op>
  __device__ T search(const tile& tile, const T& aggregate, Op op) const {
    const auto packed_op = [&](const packed& left, const packed& right) {
      return packing::pack(op(packing::unpack(left), packing::unpack(right)));
    };
    using stock_search = ::cub::TilePrefixCallbackOp<packed, decltype(packed_op), guarded_state>;
    __shared__ typename stock_search::TempStorage search_storage;
    guarded_state statuses{*this, tile, statuses_};
    stock_search prefix_before(statuses, search_storage, packed_op, tile.index);
    return packing::unpack(prefix_before(packing::pack(aggregate)));
  }

  /// CUB's state as the search sees it, with what our contract needs. The names are CUB's.
  struct guarded_state {
    using StatusWord = typename state::StatusWord;

    /// `publish` has done this already, and the sooner it is done, the less the later tiles wait.
    __device__ void SetPartial(int /*index*/, const packed& /*aggregate*/) {}

    /// A window may reach past tile 0, where CUB would call the operator on padding. Those lanes
    /// read tile 0 again. That is a prefix, and CUB folds nothing that lies behind a prefix.
    template <class Delay>
    __device__ void WaitForValid(int index, StatusWord& status, packed& value, Delay delay) {
      statuses.WaitForValid(max(index, 0), status, value, delay);
      owner.fence();  // Acquire: our reads of the statuses, before all that this block does next.
      __syncwarp();   // Each lane's acquire, before thread 0's release. Only PTX's letter needs it.
    }

    __device__ void SetInclusive(int /*index*/, const packed& prefix) {
      owner.set_status(own_tile, /*is_prefix=*/true, prefix);
    }

    const cub_protocol& owner;
    const tile& own_tile;
    state statuses;
  };

  state statuses_;
};

template <class T>
struct protocol_of<cub_lookback_tier, T> {
  using type = cub_protocol<T>;
};

}  // namespace scanlab::detail::optimized
