/// \file
/// A warp's way to memory. Every access passes through here, and so past the observers: bounds,
/// alignment, undefined values, races, counts and the trace.
#pragma once

#include <functional>

#include "execute/view.h"

namespace sim {

struct Request {
  static constexpr u32 kLargestSize = 16;

  Request(const Instruction& instruction, AccessKind its_kind, u32 its_size, Mask its_lanes)
      : at(instruction), kind(its_kind), size(its_size), lanes(its_lanes) {}

  const Instruction& at;
  AccessKind kind;
  u32 size;  ///< Per lane: a power of two.
  Mask lanes;
  bool by_library = false;  ///< Made on the thread's behalf, so checked but not counted.
  bool is_bulk = false;     ///< A piece of a copy that the warp only starts.
  Mask tainted = 0;  ///< The lanes with an undefined byte; only their `states` are filled in.
  // Left uninitialised: clearing 1 KiB would double the cost of an access.
  alignas(64) PerLane<u64> addresses;                                  ///< Generic.
  alignas(64) std::array<u8, size_t{kWarpSize} * kLargestSize> bytes;  ///< Lane after lane.
  std::array<u8, size_t{kWarpSize} * kLargestSize> states;
};

/// The device runtime's reads of a format, and its buffers for a launch, are not the program's.
inline bool is_programs_own(const Request& request, const View& view) {
  return !request.by_library &&
         (view.allocation == nullptr || view.allocation->kind != MemoryKind::launch);
}

/// An atomic's new value, from the old one and the lane.
using Update = std::function<u64(u64 old, u32 lane, bool in_shared_memory)>;

void load(Warp& warp, Request& request);
/// The commonest load of all, by a short way: a plain one of defined bytes in one shared variable,
/// which nothing has written since the barrier. Each lane's address in the shared window is its
/// base plus the instruction's offset. Gives false, having done nothing, for any other load.
bool load_quiet_shared(Warp& warp, Request& request, const u32* bases);
void store(Warp& warp, Request& request);
/// Leaves the old values in the request. `replaces` is true if the new value ignores the old one.
void update(Warp& warp, Request& request, const Update& combine, Undefined operands, bool replaces);

}  // namespace sim
