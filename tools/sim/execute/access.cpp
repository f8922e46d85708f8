#include "execute/access.h"

#include <cstring>

#include "execute/access_faults.h"
#include "execute/address_patterns.h"
#include "execute/block.h"
#include "execute/device.h"

namespace sim {
namespace {

using ptx::Space;

constexpr u32 kWarpOfWords = kWarpSize * sizeof(u32);

/// memcpy, without the call for the usual sizes.
inline void copy(u8* to, const u8* from, u32 size) {
  if (size == kWarpOfWords) {
    copy_vectors<kWarpOfWords>(to, from);
  } else if (size == 4) {
    std::memcpy(to, from, 4);
  } else if (size == 8) {
    std::memcpy(to, from, 8);
  } else {
    std::memcpy(to, from, size);
  }
}

constexpr auto kAllDefined = [] {
  std::array<u8, size_t{kWarpSize} * Request::kLargestSize> states{};
  states.fill(kDefined);
  return states;
}();

inline bool is_defined(const u8* states, u32 size) {
  if (size == kWarpOfWords) {
    u64 common = ~u64{0};
    for (u32 at = 0; at < kWarpOfWords; at += sizeof(u64)) {
      u64 word = 0;
      std::memcpy(&word, states + at, sizeof word);
      common &= word;
    }
    return common == ~u64{0};
  }
  if (size == 4)
    return std::memcmp(states, kAllDefined.data(), 4) == 0;
  if (size == 8)
    return std::memcmp(states, kAllDefined.data(), 8) == 0;
  return std::memcmp(states, kAllDefined.data(), size) == 0;
}

/// For a load that feeds a volatile store. A fence, one lane alone or scattered addresses speak of
/// a protocol between threads.
bool assumes_lockstep(const Warp& warp, const Request& request) {
  return !warp.grid.kernel->has_fence && lane_count(request.lanes) > 1 && is_one_run(request);
}

/// The race check for the lanes of one request that fall into one view.
[[gnu::always_inline]] inline RaceCheck race_check_for(Warp& warp, const Request& request,
                                                       const View& view) {
  const bool shared = view.space == Space::shared;
  AccessKind kind = request.kind;
  // Without a fence in sight, `volatile` on shared memory is no protocol between warps.
  if (shared && is_volatile(kind) && !warp.grid.kernel->has_fence) {
    kind = is_writing(kind) ? AccessKind::write : AccessKind::read;
  }
  const History& history = warp.worker.device.history;
  return {history,
          view.shadow,
          shared ? warp.block.shared.cells : warp.worker.cells,
          shared ? warp.block.shared.epoch : history.epoch(),
          shared,
          warp.worker.parallel && !shared,
          warp.viewpoint(0),
          warp.synced(),
          warp.block.clock.record(warp.index * kWarpSize, kind, warp.site(request.at)),
          request.size,
          request.at.feeds_volatile_store && !shared && assumes_lockstep(warp, request)};
}

inline void watch(Warp& warp, RaceCheck& check, const View& view, u64 offset, u32 lane, u32 count,
                  const u8* incoming) {
  const u64 start = offset + view.shadow_offset;
  if (check.in_shared_memory) {
    warp.block.shared.postponed.make_way(start, start + u64{count} * check.size,
                                         is_writing(check.first_lanes.kind()));
  }
  if (view.shadow.sectors != nullptr)
    check.run(start, lane, count, incoming, view.data + offset);
}

/// Copies each lane's bytes into the request, and gives whether they are all defined.
template <class Word, u32 kWords = 1>
bool gather(Request& request, const View& view, Mask lanes) {
  auto* words = reinterpret_cast<Word*>(request.bytes.data());
  auto common = static_cast<Word>(~Word{0});
  const u8* const data = view.data;
  const u8* const states = view.states;
  const u64 start = view.address;
  const u64 stride = view.lane_stride;
  for (const u32 lane : Lanes(lanes)) {
    const u64 offset = request.addresses[lane] - start + lane * stride;
    std::memcpy(words + size_t{lane} * kWords, data + offset, sizeof(Word) * kWords);
    for (u32 i = 0; i < kWords && states != nullptr; ++i) {
      Word state = 0;
      std::memcpy(&state, states + offset + i * sizeof state, sizeof state);
      common &= state;
    }
  }
  return static_cast<Word>(~common) == 0;
}

/// Tells the history of an access by which threads may signal to each other.
void note_signal(Warp& warp, const Request& request, bool in_global_memory) {
  if (request.at.result_used) {
    u64 digest = 0;
    for (const u32 lane : Lanes(request.lanes)) {
      u64 value = 0;
      std::memcpy(&value, &request.bytes[size_t{lane} * request.size], std::min(request.size, 8U));
      digest = (digest * 31 + request.addresses[lane]) * 31 + value;
    }
    warp.acquire(in_global_memory, digest * 2);
  }
  if (is_writing(request.kind) && warp.grid.kernel->observes_others)
    warp.publish();
}

inline void note_use(Worker& worker, Allocation& allocation, bool writes) {
  const std::atomic_ref launch(allocation.used_by_launch[writes]);
  if (launch.load(std::memory_order_relaxed) == worker.device.host_launches)
    return;
  launch.store(worker.device.host_launches, std::memory_order_relaxed);
  worker.touched.push_back(allocation.address);
}

/// Sorts the lanes by what they touch, and calls `serve(view, lanes, continuing, check)` for each
/// part. `continuing` are the lanes whose bytes follow those of the lane before.
template <class Serve>
inline void serve_request(Warp& warp, Request& request, Serve serve) {
  Worker& worker = warp.worker;
  const bool writes = is_writing(request.kind);
  if (request.at.releases)
    warp.fence();
  const bool is_aligned_run = is_one_run(request) && (request.addresses[first_lane(request.lanes)] &
                                                      (request.size - 1)) == 0;
  const Mask misaligned = is_aligned_run ? 0 : misaligned_lanes(request);
  Mask global = 0;
  Mask shared = 0;
  Mask own = 0;
  for (Mask left = request.lanes; left != 0;) {
    std::optional<View> view = view_near(warp, request.addresses[first_lane(left)]);
    if (!view)
      stop_outside(warp, request, nullptr, left);
    const bool is_all = is_aligned_run && holds_run(request, *view);
    const Mask lanes = is_all ? left : lanes_inside(request, *view) & left;
    if (!has_lane(lanes, first_lane(left)))
      stop_outside(warp, request, &*view, left & ~lanes);
    if ((lanes & misaligned) != 0)
      stop_misaligned(warp, request, *view, lanes & misaligned);
    if (writes && (view->space == Space::constant || view->space == Space::param)) {
      stop_read_only(warp, request, *view, lanes);
    }
    if (view->space == Space::shared)
      shared |= lanes;
    if (view->space == Space::local && address::slot_of(view->address) % kAreas == kLocals &&
        !request.by_library)
      worker.traffic.local_bytes += u64{lane_count(lanes)} * request.size;
    if (view->space == Space::global) {
      global |= lanes;
      if (is_strong(request.kind) && !request.at.commutes)
        worker.require_order();
    }

    if (is_programs_own(request, *view))
      own |= lanes;
    if (view->allocation != nullptr) {
      note_use(worker, *view->allocation, writes);
      if (writes && request.at.outputs != 0)
        note_use(worker, *view->allocation, false);
    }

    RaceCheck check = race_check_for(warp, request, *view);
    serve(*view, lanes, is_all ? lanes & lanes << 1 : continuing_lanes(request, *view, lanes),
          check);
    if (check.racing != 0)
      report_race(warp, request, *view, check);
    // Memory is finite, so a loop that keeps reaching more of it will end.
    if (check.reached_new_memory && view->space == Space::global &&
        !worker.device.options.limit_is_set)
      worker.last_advance = worker.executed;
    if (check.agreed_across_blocks)
      worker.require_order();
    for (Observer* observer : worker.device.following)
      observer->access(warp, request, *view, lanes, check.racing);
    if (warp.block.marks.is_active())
      warp.block.marks.access(warp, request, *view, lanes);
    left &= ~lanes;
  }

  const u64 moved = u64{lane_count(global & own)} * request.size;
  (writes ? worker.traffic.bytes_written : worker.traffic.bytes_read) += moved;
  warp.block.bytes_moved += moved;
  worker.traffic.busiest_block_bytes =
      std::max(worker.traffic.busiest_block_bytes, warp.block.bytes_moved);
  warp.bytes_moved += request.is_bulk ? 0 : moved;
  worker.traffic.busiest_warp_bytes = std::max(worker.traffic.busiest_warp_bytes, warp.bytes_moved);
  if ((global | shared) == 0)
    return;
  if (writes)
    warp.note_store(request.at, global | shared);
  if (is_strong(request.kind))
    note_signal(warp, request, global != 0);
  if (own == 0)
    return;
  for (Observer* observer : worker.device.following)
    observer->request(warp, request, global & own, shared & own);
}

/// Fills in the states of one lane's bytes, if any of them is undefined. `origin` is 0 until one of
/// the request's lanes has needed it.
void read_states(Warp& warp, Request& request, const View& view, u64 offset, u32 lane,
                 OriginId& origin) {
  if (is_defined(view.states + offset, request.size))
    return;
  if (view.space == Space::global)
    warp.worker.require_order();
  if (view.states[offset] == kInFlight || view.states[offset + request.size - 1] == kInFlight)
    return report_in_flight(warp, request, view, lane);
  // Bytes beside a defined one, in the same access or the same word, may be a struct's padding.
  // Local structs are copied piece by piece, so there any bytes may.
  const u64 start = offset / 4 * 4;
  const u64 end = std::min(round_up(offset + request.size, 4), view.size);
  const bool may_be_padding =
      view.space == Space::local ||
      std::find(view.states + start, view.states + end, kDefined) != view.states + end;
  // CUB reads whole tiles of its shared and local storage, however few items are valid.
  const bool excused = view.space != Space::global && warp.in_library(request.at);
  for (u32 byte = 0; byte < request.size; ++byte) {
    u8 state = view.states[offset + byte] == kInFlight ? kDefined : view.states[offset + byte];
    if (state == kNeverWritten && !excused && origin == 0)
      origin = origin_of_read(warp, request, view, lane);
    if (state == kNeverWritten)
      state = excused ? kDefined : origin | (may_be_padding ? 0 : kSignificant);
    request.states[lane * request.size + byte] = state;
  }
  request.tainted |= kLaneBit[lane];
}

/// The same for a whole warp's run of fresh words. Gives false if it is anything else.
bool read_fresh_run(Warp& warp, Request& request, const View& view, u64 offset) {
  const u8* states = view.states + offset;
  const u32 size = kWarpSize * request.size;
  if (view.space != Space::global || request.size < 4 || states[0] != kNeverWritten ||
      std::memcmp(states, states + 1, size - 1) != 0) {
    return false;
  }
  std::memset(request.states.data(), origin_of_read(warp, request, view, 0) | kSignificant, size);
  request.tainted = kAllLanes;
  return true;
}

void write_states(Warp& warp, const Request& request, View& view, u64 offset, const u8* states,
                  u32 size) {
  if (view.allocation != nullptr)
    warp.worker.require_order();
  if (view.allocation != nullptr && view.allocation->host_visible()) {
    // The host reads this memory without a copy that we could check.
    const u8* state = std::find_if(states, states + size, is_significant);
    if (state == states + size)
      return;
    const Device& device = warp.worker.device;
    warp.report(device.origins.reached(*state, "a result", device.sites[warp.site(request.at)]));
    return;
  }
  if (view.states == nullptr) {
    view.states =
        view.area != nullptr ? view.area->exact_states() : view.allocation->exact_states();
  }
  std::memcpy(view.states + offset, states, size);
}

void check_none_in_flight(Warp& warp, const Request& request, const View& view, Mask lanes) {
  for (const u32 lane : Lanes(lanes)) {
    if (view.states[view.offset(request.addresses[lane], lane)] == kInFlight)
      report_in_flight(warp, request, view, lane);
  }
}

inline void prepare_write(Worker& worker, const View& view, u64 offset, u32 size) {
  if (worker.parallel && view.allocation != nullptr) {
    worker.undo.save(*view.allocation, offset, size, worker.device.history.epoch());
  }
}

/// Gives the old value. Workers may do this to one place at the same time.
template <class T>
u64 apply_atomically(u8* place, const Update& combine, u32 lane, bool shared, u64& changes) {
  const std::atomic_ref value(*reinterpret_cast<T*>(place));
  T old = value.load(std::memory_order_relaxed);
  T next = 0;
  do {
    next = combine(old, lane, shared);
  } while (next != old && !value.compare_exchange_weak(old, next, std::memory_order_relaxed));
  changes += next != old;
  return old;
}

}  // namespace

void load(Warp& warp, Request& request) {
  static constexpr std::array kGather{gather<u8>, gather<u16>, gather<u32>, gather<u64>,
                                      gather<u64, 2>};
  serve_request(
      warp, request, [&](const View& view, Mask lanes, Mask continuing, RaceCheck& check) {
        bool defined = false;  // Or its states are filled in already.
        if (std::has_single_bit(lanes & ~continuing)) {
          const u32 first = first_lane(lanes);
          const u64 offset = view.offset(request.addresses[first], first);
          const u32 size = lane_count(lanes) * request.size;
          copy(&request.bytes[size_t{first} * request.size], view.data + offset, size);
          defined = view.states == nullptr || is_defined(view.states + offset, size) ||
                    (lanes == kAllLanes && read_fresh_run(warp, request, view, offset));
          watch(warp, check, view, offset, first, lane_count(lanes), request.bytes.data());
        } else {
          defined = kGather[std::countr_zero(request.size)](request, view, lanes);
          const Mask watched =
              view.shadow.sectors == nullptr ? 0 : lanes & ~repeating_lanes(request, lanes);
          each_run(request, view, watched, continuing & (watched << 1),
                   [&](u64 offset, u32 lane, u32 count) {
                     watch(warp, check, view, offset, lane, count, request.bytes.data());
                   });
        }
        OriginId origin = 0;
        for (const u32 lane : Lanes(defined ? 0 : lanes)) {
          read_states(warp, request, view, view.offset(request.addresses[lane], lane), lane,
                      origin);
        }
      });
}

void store(Warp& warp, Request& request) {
  const u32 size = request.size;
  serve_request(warp, request, [&](View& view, Mask lanes, Mask continuing, RaceCheck& check) {
    if (warp.block.asynchronous && view.space == Space::shared && request.at.accesses_memory)
      check_none_in_flight(warp, request, view, lanes);
    each_run(request, view, lanes, continuing, [&](u64 offset, u32 lane, u32 count) {
      const u8* bytes = &request.bytes[size_t{lane} * size];
      watch(warp, check, view, offset, lane, count, bytes);
      prepare_write(warp.worker, view, offset, count * size);
      copy(view.data + offset, bytes, count * size);
      if (view.states != nullptr)
        copy(view.states + offset, kAllDefined.data(), count * size);
    });
    if (const Mask tainted = lanes & request.tainted; tainted != 0) {
      // Where each lane's store is a finding of its own, they are taken one by one.
      const bool is_result = view.allocation != nullptr && view.allocation->host_visible();
      each_run(request, view, tainted, is_result ? 0 : continuing & tainted & tainted << 1,
               [&](u64 offset, u32 lane, u32 count) {
                 write_states(warp, request, view, offset, &request.states[size_t{lane} * size],
                              count * size);
               });
    }
    warp.worker.changes += view.space != Space::local;
  });
}

void update(Warp& warp, Request& request, const Update& combine, Undefined operands,
            bool replaces) {
  const u32 size = request.size;
  const auto apply = size == 8   ? apply_atomically<u64>
                     : size == 4 ? apply_atomically<u32>
                                 : apply_atomically<u16>;
  serve_request(warp, request, [&](View& view, Mask lanes, Mask /*continuing*/, RaceCheck& check) {
    OriginId origin = 0;
    for (const u32 lane : Lanes(lanes)) {
      const u64 offset = view.offset(request.addresses[lane], lane);
      u8* bytes = &request.bytes[size_t{lane} * size];
      watch(warp, check, view, offset, lane, 1, bytes);
      if (view.states != nullptr)
        read_states(warp, request, view, offset, lane, origin);
      prepare_write(warp.worker, view, offset, size);
      const u64 old = apply(view.data + offset, combine, lane, view.space == Space::shared,
                            warp.worker.changes);
      std::memcpy(bytes, &old, size);

      const bool was_undefined = has_lane(request.tainted, lane);
      if (!was_undefined && !has_lane(operands.lanes, lane))
        continue;
      std::array<u8, sizeof(u64)> states{};
      states.fill(has_lane(operands.lanes, lane) ? operands.origin | kSignificant
                  : replaces                     ? kDefined
                             : request.states[size_t{lane} * size] | kSignificant);
      write_states(warp, request, view, offset, states.data(), size);
    }
  });
}

}  // namespace sim
