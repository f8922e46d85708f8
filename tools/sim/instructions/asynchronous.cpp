// cp.async, its bulk forms and mbarrier: between their operands and execute/asynchronous.h.
#include "execute/block.h"
#include "instructions/addresses.h"
#include "instructions/lanewise.h"
#include "support/text.h"

namespace sim {
namespace {

using ptx::Space;

// The inputs of a copy. The target's offset is Instruction::offset, and the barrier's is `target`.
enum CopyInput : u8 { kTo, kFrom, kFromOffset, kBytes, kBarrier };

Asynchronous& asynchronous_of(Warp& warp) {
  return warp.block.asynchronous ? *warp.block.asynchronous : warp.block.asynchronous.emplace();
}

u64 address_in(Warp& warp, const Instruction& at, u32 input, u32 lane, Space space, u64 offset) {
  warp.require_defined(at, at.in[input], kLaneBit[lane], "an address");
  return generic_address(space, warp.value(at.in[input], lane) + offset);
}

u64 source_of(Warp& warp, const Instruction& at, u32 lane, Space space) {
  return address_in(warp, at, kFrom, lane, space, warp.value(at.in[kFromOffset], lane));
}

/// Checks the barrier's memory as a flag's, which also lets a loop that tests it give way.
Asynchronous::Barrier& barrier_at(Warp& warp, const Instruction& at, u32 lane, u64 address) {
  Request request(at, AccessKind::atomic_read, sizeof(u64), kLaneBit[lane]);
  request.by_library = true;
  request.addresses.fill(address);
  load(warp, request);
  auto& barriers = asynchronous_of(warp).barriers;
  if (!barriers.contains(address)) {
    warp.stop(warp.located({"barrier", "a barrier object is used before it is initialised",
                            "Let one thread call init(), then wait at a __syncthreads()."},
                           at, lane),
              Status::launch_failure);
  }
  return barriers[address];
}

Asynchronous::Barrier& own_barrier(Warp& warp, const Instruction& at, u32 lane) {
  return barrier_at(warp, at, lane, address_in(warp, at, 0, lane, at.space, at.offset));
}

/// Reads `count` bytes one by one into a lane's part of `whole`.
void load_part(Warp& warp, Request& whole, u32 lane, u32 count) {
  u8* bytes = &whole.bytes[size_t{lane} * whole.size];
  u8* states = &whole.states[size_t{lane} * whole.size];
  std::fill_n(bytes, whole.size, 0);
  std::fill_n(states, whole.size, kDefined);
  for (u32 at = 0; at < count; ++at) {
    Request request(whole.at, AccessKind::read, 1, kLaneBit[lane]);
    request.addresses.fill(whole.addresses[lane] + at);
    load(warp, request);
    bytes[at] = request.bytes[lane];
    states[at] = request.tainted != 0 ? request.states[lane] : kDefined;
    whole.tainted |= request.tainted;
  }
}

/// What it does not read of the source, it fills with zeros.
void run_copy(Warp& warp, const Instruction& at, Mask lanes) {
  Request request(at, AccessKind::read, at.mode, 0);
  request.addresses.fill(0);
  PerLane<u32> counts{};
  for (const u32 lane : Lanes(lanes)) {
    const u64 given = warp.value(at.in[kBytes], lane);
    counts[lane] = at.in[kBytes].predicate ? (given != 0 ? 0 : at.mode) : given;
    request.addresses[lane] = source_of(warp, at, lane, Space::global);
    request.lanes |= counts[lane] >= at.mode ? kLaneBit[lane] : 0;
  }
  if (request.lanes != 0)
    load(warp, request);
  for (const u32 lane : Lanes(lanes & ~request.lanes))
    load_part(warp, request, lane, counts[lane]);
  for (const u32 lane : Lanes(lanes))
    request.addresses[lane] = address_in(warp, at, kTo, lane, Space::shared, at.offset);
  request.kind = AccessKind::write;
  request.lanes = lanes;
  asynchronous_of(warp).start_copy(warp, request);
}

/// One to global memory is complete at once.
void run_bulk_copy(Warp& warp, const Instruction& at, Mask lanes) {
  const bool to_shared = at.space == Space::shared;
  Asynchronous& state = asynchronous_of(warp);
  for (const u32 lane : Lanes(lanes)) {
    const u64 to = address_in(warp, at, kTo, lane, at.space, at.offset);
    const u64 from = source_of(warp, at, lane, to_shared ? Space::global : Space::shared);
    const u64 size = warp.value(at.in[kBytes], lane);
    if (size % Request::kLargestSize != 0) {
      warp.stop(warp.located({"misaligned", "a bulk copy of " + counted(size, "byte"),
                              "Its size and both its addresses must be multiples of 16."},
                             at, lane),
                Status::misaligned_address);
    }
    Asynchronous::Barrier* barrier =
        to_shared
            ? &barrier_at(warp, at, lane, address_in(warp, at, kBarrier, lane, at.space, at.target))
            : nullptr;
    for (u64 done = 0; done < size; done += Request::kLargestSize) {
      Request request(at, AccessKind::read, Request::kLargestSize, kLaneBit[lane]);
      request.is_bulk = true;
      request.addresses.fill(from + done);
      load(warp, request);
      request.kind = AccessKind::write;
      request.addresses.fill(to + done);
      if (to_shared) {
        state.start_copy(warp, request);
        state.hand_over(warp, lane, *barrier);
      } else {
        store(warp, request);
      }
    }
    if (to_shared) {
      barrier->bytes_pending -= static_cast<i64>(size);
      barrier->advance(warp);
    }
  }
}

void run_copies_arrive(Warp& warp, const Instruction& at, Mask lanes) {
  for (const u32 lane : Lanes(lanes)) {
    Asynchronous::Barrier& barrier = own_barrier(warp, at, lane);
    asynchronous_of(warp).hand_over(warp, lane, barrier);
    barrier.pending -= at.mode;
    barrier.advance(warp);
  }
}

void add_copy_operands(Decoding& d, size_t bytes_operand) {
  d.result.offset = d.add_base(d.operand(0));
  const u64 offset = d.add_base(d.operand(1));
  d.result.in[d.result.inputs++] = d.names().constant(offset, true);
  d.add_input(d.operand(bytes_operand), kB32);
  d.take_prefixed("L2::");
}

void decode_bulk_copy(Decoding& d) {
  Instruction& at = d.result;
  if (d.take_one_of({"commit_group", "wait_group"})) {
    d.take("read");
    at.run = [](Warp&, const Instruction&, Mask) {};
    return;
  }
  d.require_one_of({"shared::cluster", "shared::cta"});
  d.require_one_of({"global"});
  const bool to_shared = d.require_one_of({"bulk_group", "mbarrier::complete_tx::bytes"}) == 1;
  at.space = to_shared ? Space::shared : Space::global;
  add_copy_operands(d, 2);
  if (to_shared)
    at.target = d.add_base(d.operand(3));
  at.run = run_bulk_copy;
}

void decode_copy(Decoding& d) {
  Instruction& at = d.result;
  d.require_one_of({"async"});
  if (d.take("bulk"))
    return decode_bulk_copy(d);
  if (d.take("commit_group")) {
    at.run = [](Warp& warp, const Instruction&, Mask lanes) {
      asynchronous_of(warp).commit_group(warp, lanes);
    };
  } else if (const auto all = d.take_one_of({"wait_group", "wait_all"})) {
    at.mode = *all;
    at.offset = *all != 0 ? 0 : d.operand(0).bits;
    at.run = [](Warp& warp, const Instruction& wait, Mask lanes) {
      asynchronous_of(warp).commit_group(warp, wait.mode != 0 ? lanes : 0);
      asynchronous_of(warp).wait_for_groups(warp, lanes, wait.offset);
    };
  } else if (d.take("mbarrier") && d.take("arrive")) {
    at.mode = d.take("noinc");
    at.space = d.take_space();
    d.take_type();
    at.offset = d.add_base(d.operand(0));
    at.run = run_copies_arrive;
  } else {
    d.require_one_of({"ca", "cg"});
    d.require_one_of({"shared", "shared::cta"});
    d.require_one_of({"global"});
    at.mode = d.operand(2).bits;
    if (at.mode != 4 && at.mode != 8 && at.mode != 16)
      d.refuse();
    const size_t operands = d.operand_count() - d.take("L2::cache_hint");
    add_copy_operands(d, operands > 3 ? 3 : 2);
    at.run = run_copy;
  }
}

void run_barrier_init(Warp& warp, const Instruction& at, Mask lanes) {
  for (const u32 lane : Lanes(lanes)) {
    Request request(at, AccessKind::write, sizeof(u64), kLaneBit[lane]);
    request.by_library = true;
    request.addresses.fill(address_in(warp, at, 0, lane, at.space, at.offset));
    request.bytes.fill(0);
    store(warp, request);
    const auto count = static_cast<i64>(warp.value(at.in[1], lane));
    asynchronous_of(warp).barriers[request.addresses[lane]] = {count, count};
  }
}

// Instruction::mode of an arrival.
constexpr u8 kArrives = 1;
constexpr u8 kDrops = 2;
constexpr u8 kExpectsBytes = 4;

/// The token that it gives is the phase's number.
void run_barrier_arrival(Warp& warp, const Instruction& at, Mask lanes) {
  for (const u32 lane : Lanes(lanes)) {
    Asynchronous::Barrier& barrier = own_barrier(warp, at, lane);
    const auto given = static_cast<i64>(at.inputs > 1 ? warp.value(at.in[1], lane) : 1);
    const i64 count = (at.mode & kExpectsBytes) != 0 ? at.mode & kArrives : given;
    barrier.bytes_pending += (at.mode & kExpectsBytes) != 0 ? given : 0;
    barrier.expected -= (at.mode & kDrops) != 0 ? count : 0;
    barrier.pending -= count;
    if (at.outputs != 0)
      warp.set_value(at.out[0], lane, barrier.phase);
    barrier.advance(warp);
  }
}

void run_barrier_test(Warp& warp, const Instruction& at, Mask lanes) {
  for (const u32 lane : Lanes(lanes)) {
    Asynchronous::Barrier& barrier = own_barrier(warp, at, lane);
    const bool has_ended = ((barrier.phase ^ warp.value(at.in[1], lane)) & 1) != 0;
    if (has_ended)
      Asynchronous::land(barrier);
    warp.set_value(at.out[0], lane, has_ended);
  }
}

void decode_barrier_object(Decoding& d) {
  Instruction& at = d.result;
  at.space = d.take_space();
  d.take_type();
  d.take_one_of({"release", "acquire", "relaxed"});
  d.take("cta");
  size_t next = 0;
  if (d.take("init")) {
    at.run = run_barrier_init;
  } else if (d.take("inval")) {
    at.run = [](Warp& warp, const Instruction& inval, Mask lanes) {
      for (const u32 lane : Lanes(lanes))
        asynchronous_of(warp).barriers.erase(
            address_in(warp, inval, 0, lane, inval.space, inval.offset));
    };
  } else if (d.take_one_of({"test_wait", "try_wait"})) {
    d.take("parity");
    d.add_output(d.operand(next++));
    at.run = run_barrier_test;
  } else {
    const auto drops = d.take_one_of({"arrive", "arrive_drop"});
    at.mode = (drops ? kArrives : 0) | (drops == 1 ? kDrops : 0) |
              (d.take("expect_tx") ? kExpectsBytes : 0);
    d.take("noComplete");
    if (drops)
      d.add_output(d.operand(next++));
    at.run = run_barrier_arrival;
  }
  at.offset = d.add_base(d.operand(next++));
  if (next < d.operand_count())
    d.add_input(d.operand(next), kB32);
}

constexpr Opcode kAsynchronousOpcodes[] = {{"cp", decode_copy},
                                           {"mbarrier", decode_barrier_object}};

}  // namespace

std::span<const Opcode> asynchronous_opcodes() { return kAsynchronousOpcodes; }

}  // namespace sim
