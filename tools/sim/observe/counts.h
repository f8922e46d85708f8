/// \file
/// The exact counts that explain a kernel's speed. Most count once per warp, as a GPU issues them.
#pragma once

#include <string_view>
#include <utility>

#include "support/lanes.h"

namespace sim {

struct Counts {
  u64 instructions = 0;
  u64 active_lanes = 0;
  u64 branches = 0;
  u64 divergent_branches = 0;
  u64 barriers = 0;
  u64 shuffles = 0;
  u64 atomics = 0;
  u64 global_load_requests = 0;
  u64 global_load_sectors = 0;
  u64 global_store_requests = 0;
  u64 global_store_sectors = 0;
  u64 shared_requests = 0;
  u64 bank_conflicts = 0;
  u64 atomic_bank_conflicts = 0;

  Counts& operator+=(const Counts& other);
};

/// The memory that a grid's threads moved, global but for `local_bytes`. Unlike the counts, it is
/// always kept.
struct Traffic {
  u64 bytes_read = 0;
  u64 bytes_written = 0;
  u64 busiest_block_bytes = 0;  ///< The most that one block read and wrote.
  u64 busiest_warp_bytes = 0;   ///< The same for a warp, without its bulk copies.
  u64 local_bytes = 0;          ///< Read and written in the PTX's local variables.

  /// Adds the traffic of other blocks.
  Traffic& operator+=(const Traffic& other);
};

inline constexpr std::pair<std::string_view, u64 Counts::*> kCountFields[] = {
    {"instructions", &Counts::instructions},
    {"active_lanes", &Counts::active_lanes},
    {"branches", &Counts::branches},
    {"divergent_branches", &Counts::divergent_branches},
    {"barriers", &Counts::barriers},
    {"shuffles", &Counts::shuffles},
    {"atomics", &Counts::atomics},
    {"global_load_requests", &Counts::global_load_requests},
    {"global_load_sectors", &Counts::global_load_sectors},
    {"global_store_requests", &Counts::global_store_requests},
    {"global_store_sectors", &Counts::global_store_sectors},
    {"shared_requests", &Counts::shared_requests},
    {"bank_conflicts", &Counts::bank_conflicts},
    {"atomic_bank_conflicts", &Counts::atomic_bank_conflicts}};

/// How many 32-byte sectors of global memory one request touches.
u32 count_sectors(const PerLane<u64>& addresses, Mask lanes);
/// How many extra passes over the 32 banks one request to shared memory needs.
u32 count_bank_conflicts(const PerLane<u64>& addresses, Mask lanes, u32 size);

}  // namespace sim
