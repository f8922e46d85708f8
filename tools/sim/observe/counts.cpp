#include "observe/counts.h"

#include <algorithm>

namespace sim {
namespace {

constexpr u32 kBanks = 32;
constexpr u32 kBankWidth = 4;
constexpr u32 kPassWidth = kBanks * kBankWidth;
constexpr u32 kSectorSize = 32;

/// Puts the different values of address / unit into `units`, and gives their number.
u32 distinct_units(const PerLane<u64>& addresses, Mask lanes, u32 unit, PerLane<u64>& units) {
  const u32 shift = std::countr_zero(unit);
  u32 count = 0;
  for (const u32 lane : Lanes(lanes))
    units[count++] = addresses[lane] >> shift;
  if (!std::is_sorted(units.begin(), units.begin() + count))
    std::sort(units.begin(), units.begin() + count);
  return std::unique(units.begin(), units.begin() + count) - units.begin();
}

}  // namespace

Counts& Counts::operator+=(const Counts& other) {
  for (const auto& field : kCountFields)
    this->*field.second += other.*field.second;
  return *this;
}

Traffic& Traffic::operator+=(const Traffic& other) {
  bytes_read += other.bytes_read;
  bytes_written += other.bytes_written;
  busiest_block_bytes = std::max(busiest_block_bytes, other.busiest_block_bytes);
  busiest_warp_bytes = std::max(busiest_warp_bytes, other.busiest_warp_bytes);
  local_bytes += other.local_bytes;
  return *this;
}

u32 count_sectors(const PerLane<u64>& addresses, Mask lanes) {
  PerLane<u64> sectors;
  return distinct_units(addresses, lanes, kSectorSize, sectors);
}

u32 count_bank_conflicts(const PerLane<u64>& addresses, Mask lanes, u32 size) {
  // As Nsight Compute counts on an H100: the passes that the busiest bank needs, less those that
  // this much data needs anyway.
  const u32 unit = std::max(size, kBankWidth);
  const u32 units_per_pass = kPassWidth / unit;
  PerLane<u64> units;
  const u32 count = distinct_units(addresses, lanes, unit, units);
  std::array<u32, kBanks> load{};
  u32 passes = 0;
  for (u32 i = 0; i < count; ++i)
    passes = std::max(passes, ++load[units[i] & (units_per_pass - 1)]);
  return passes - (count + units_per_pass - 1) / units_per_pass;
}

}  // namespace sim
