// Which path runs next, and the loop that runs it.
#include "execute/warp.h"

#include "execute/block.h"
#include "execute/device.h"
#include "support/host_stack.h"
#include "support/text.h"

namespace sim {
namespace {

/// A path gives way after this many instructions, in case it waits in a way we cannot recognise.
constexpr u64 kLongestTurn = 1U << 20;
constexpr u64 kLimitsForALoopThatEnds = 50;

}  // namespace

Warp::Warp(Block& its_block, Worker& its_worker, const Grid& its_grid, u32 its_index)
    : block(its_block), worker(its_worker), grid(its_grid), index(its_index) {
  for (u32 lane = 0; lane < kWarpSize; ++lane) {
    const u32 thread = index * kWarpSize + lane;
    if (thread < grid.threads.volume())
      present_ |= kLaneBit[lane];
    const Dim3 position = grid.threads.at(thread);
    for (u32 axis = 0; axis < 3; ++axis)
      thread_index[axis][lane] = position.axis(axis);
  }
}

void Warp::start() {
  live_ = present_;
  tainted_ = false;
  carry = 0;
  bytes_moved = 0;
  meeting.undefined = {};
  last_error = {};
  knowledge_ = {.grid = grid.history_index, .block = block.clock.block()};
  if (last_met_ != 0)
    synced_ = {};
  visits_.clear();
  last_met_ = fenced_ = store_count_ = poll_ = last_poll_ = 0;

  Frame& frame = new_frame(*grid.kernel->entry, live_);
  frame.caller = nullptr;
  frame.depth = 0;
  frame.site = grid.launch_site;
  frame.in_library = false;
  enter(frame);
  add_path(frame.function->code.data(), &frame, live_);
}

void Warp::enter(Frame& frame) {
  frame_ = &frame;
  registers_ = frame.registers.data();
  constants_ = frame.function->constants.data();
}

bool Warp::runnable() const {
  return std::ranges::any_of(paths_,
                             [](const Path& path) { return path.state == Path::State::ready; });
}

/// The deepest call goes first and then the lowest rank, so lanes that are ahead wait for the rest.
std::optional<Warp::Path> Warp::take_next_path(u32& rejoin_rank) {
  const Path* first = nullptr;
  for (const Path& path : paths_) {
    if (path.state != Path::State::ready)
      continue;
    if (first == nullptr || path.frame->depth > first->frame->depth ||
        (path.frame == first->frame && path.at->rank < first->at->rank)) {
      first = &path;
    }
  }
  if (first == nullptr)
    return std::nullopt;

  Path next = *first;
  rejoin_rank = ~u32{0};
  std::erase_if(paths_, [&](const Path& path) {
    if (path.state != Path::State::ready || path.frame != next.frame)
      return false;
    if (path.at == next.at) {
      next.lanes |= path.lanes;
    } else {
      rejoin_rank = std::min(rejoin_rank, path.at->rank);
    }
    return path.at == next.at;
  });
  return next;
}

bool Warp::run() {
  resumed_at_ = worker.executed;
  while (!paths_.empty()) {
    // A warp that has not diverged is by far the commonest.
    if (const Path& only = paths_.front(); &only == &paths_.back()) {
      if (only.state != Path::State::ready)
        break;
      const Instruction* const at = only.at;
      Frame& frame = *only.frame;
      const Mask lanes = only.lanes;
      paths_.clear();
      follow(at, frame, lanes, ~u32{0});
      continue;
    }
    u32 rejoin_rank = 0;
    const auto path = take_next_path(rejoin_rank);
    if (!path)
      break;
    follow(path->at, *path->frame, path->lanes, rejoin_rank);
  }
  for (Path& path : paths_) {
    if (path.state == Path::State::yielded)
      path.state = Path::State::ready;
  }
  return std::exchange(spinning_, false);
}

void Warp::follow(const Instruction* next, Frame& frame, Mask present, u32 rejoin_rank) {
  const Path path{next, &frame, present};
  if (&frame != frame_)
    enter(frame);
  const Instruction* const code = frame_->function->code.data();
  const bool observed = !worker.device.stepping.empty();
  do {
    const Instruction& at = *next++;
    const Mask lanes = at.guarded ? path.lanes & predicate(at.guard) : path.lanes;
    ++worker.executed;
    if (observed) [[unlikely]] {
      for (Observer* observer : worker.device.stepping)
        observer->instruction(*this, at, path.lanes, lanes);
    }
    if (at.is_sequel) [[unlikely]]
      note_visit(at, path.lanes);
    if (tainted_) [[unlikely]] {
      if (at.guarded)
        require_defined(at, at.guard, path.lanes, "a branch");
      propagate_undefined(at, lanes);
      if (block.marks.is_active() && lanes != 0 && block.marks.step(*this, at, lanes))
        continue;
    }

    if (lanes == 0)
      continue;
    if (at.flow == Flow::next) [[likely]] {
      at.run(*this, at, lanes);
    } else if (lanes == path.lanes && at.flow == Flow::branch && code + at.target > &at) {
      next = code + at.target;
    } else if (lanes == path.lanes && at.flow == Flow::branch && paths_.empty()) {
      next = code + at.target;
      if (must_yield(at, lanes))
        return add_path(next, frame_, lanes, Path::State::yielded);
    } else if (lanes == path.lanes && at.flow == Flow::collective) {
      if (!meet(at, lanes))
        return;
    } else {
      return leave(at, lanes, path.lanes & ~lanes);
    }
  } while (next->rank < rejoin_rank);
  add_path(next, frame_, path.lanes);
}

/// Ends a path at an instruction that `lanes` execute and `passing` skip.
void Warp::leave(const Instruction& at, Mask lanes, Mask passing) {
  if (passing != 0)
    add_path(&at + 1, frame_, passing);
  switch (at.flow) {
    case Flow::branch:
      return branch(at, at.target, lanes);
    case Flow::call:
      return call(at, lanes);
    case Flow::ret:
      return return_from_call(lanes);
    case Flow::exit:
      return exit(lanes);
    case Flow::barrier:
      return wait_at_barrier(at, lanes);
    case Flow::collective:
      if (meet(at, lanes))
        add_path(&at + 1, frame_, lanes);
      return;
    case Flow::indexed_branch:
      require_defined(at, at.in[0], lanes, "a branch");
      for (const u32 lane : Lanes(lanes)) {
        const auto& table = frame_->function->branch_tables[at.target];
        // An index past the table is undefined; the last entry keeps the simulator in bounds.
        branch(at, table[std::min<u64>(value(at.in[0], lane), table.size() - 1)], kLaneBit[lane]);
      }
      return;
    case Flow::next:
      return;
  }
}

void Warp::branch(const Instruction& at, u32 target, Mask lanes) {
  const Instruction* next = &frame_->function->code[target];
  const bool yields = next <= &at && must_yield(at, lanes);
  add_path(next, frame_, lanes, yields ? Path::State::yielded : Path::State::ready);
}

/// Called once per turn of a loop. A turn that read the same flags as the last one is waiting.
bool Warp::must_yield(const Instruction& at, Mask lanes) {
  check_budget(at, lanes);
  const bool overdue = worker.executed - resumed_at_ > kLongestTurn;
  const bool waits = poll_ != 0 && (poll_ == last_poll_ || overdue);
  if (poll_ != 0)
    last_poll_ = std::exchange(poll_, 0);
  spinning_ |= waits;
  if (overdue)
    resumed_at_ = worker.executed;
  return waits || overdue;
}

void Warp::check_budget(const Instruction& at, Mask lanes) {
  if (worker.device.abandoned.load(std::memory_order_relaxed))
    throw ReplaySerially{};
  worker.device.progress.look_if_due(worker);
  const u64 limit = worker.device.options.instruction_limit;
  const u64 spent = worker.executed - worker.last_advance;
  // A runaway must reach the limit in the serial run, so the parallel one gives up well before.
  if (spent <= limit / 4)
    return;
  worker.require_order();
  if (spent <= limit) {
    loop_watch_ = {};
    return;
  }
  // A wait that watches the clock, as libcu++'s do, never repeats itself exactly, as a deadlock
  // does.
  const bool waits = poll_ != 0 && poll_ == last_poll_;
  if (!waits && !worker.device.options.limit_is_set &&
      loop_watch_.may_end(*this, at, first_lane(lanes), spent, limit / 16,
                          limit * kLimitsForALoopThatEnds)) {
    return;
  }
  stop(
      located(
          {"runaway", "the block is still running after " + grouped(limit) + " warp instructions",
           waits ? "It waits for a value that does not change; usually a barrier that expects more "
                   "arrivals than come. If another warp is only slow, raise CUDA_SIM_LIMIT."
                 : "Usually a loop whose condition never turns false; if the kernel is only long, "
                   "raise CUDA_SIM_LIMIT."},
          at, first_lane(lanes)),
      Status::launch_timeout);
}

void Warp::wait_at_barrier(const Instruction& at, Mask lanes) {
  if (at.inputs > 2)
    require_defined(at, at.in[2], lanes, "a barrier's vote");
  const u32 id = block.arrive(*this, at, lanes);
  if (static_cast<BarrierKind>(at.operation) == BarrierKind::arrive) {
    add_path(&at + 1, frame_, lanes, Path::State::yielded);
  } else {
    add_path(&at, frame_, lanes, Path::State::at_barrier, id);
  }
}

void Warp::open_barrier(const BarrierOpening& opening) {
  knowledge_ = opening.knowledge;
  fenced_ = std::max(fenced_, opening.fenced);
  store_count_ = 0;
  visits_.clear();
  for (Path& path : paths_) {
    if (path.state != Path::State::at_barrier || path.barrier != opening.id)
      continue;
    const Instruction& at = *path.at++;
    path.state = Path::State::ready;
    if (at.outputs == 0)
      continue;
    enter(*path.frame);
    const auto kind = static_cast<BarrierKind>(at.operation);
    const u32 needed = kind == BarrierKind::all ? opening.arrived : 1;
    set_all(at.out[0], kind == BarrierKind::count ? opening.agreeing : opening.agreeing >= needed,
            path.lanes);
  }
}

u64 Warp::fingerprint() const {
  u64 sum = 0;
  for (const Path& path : paths_) {
    const std::string_view bytes(reinterpret_cast<const char*>(path.frame->registers.data()),
                                 path.frame->function->registers * sizeof(Register));
    sum += (std::hash<std::string_view>{}(bytes) ^ path.at->rank) * (2 * u64{path.lanes} + 1);
  }
  return sum;
}

void Warp::fence() { fenced_ = block.clock.tick(); }

void Warp::acquire(bool from_global_memory, u64 digest) {
  poll_ = (poll_ * 31 + digest) | 1;
  knowledge_.acquired_in_block = worker.time;
  if (from_global_memory)
    knowledge_.acquired_on_device = worker.time;
}

void Warp::publish() { block.clock.publish(fenced_, ++worker.time); }

void Warp::note_store(const Instruction& at, Mask lanes) {
  stores_[store_count_++ % stores_.size()] = {frame_->function, &at, lanes, worker.executed};
}

Finding Warp::located(Finding finding, const Instruction& at, u32 lane) const {
  worker.require_order();
  // A library's own kernel has no line of the user's; the call that launched it is the nearest.
  finding.where = site(at) != 0 ? worker.device.sites[site(at)]
                                : HostStack::here().user_line(grid.kernel->name);
  finding.kernel = grid.kernel->name;
  finding.thread = thread_name(block.position, grid.threads.at(index * kWarpSize + lane));
  for (Observer* observer : worker.device.following)
    observer->finding(*this, at, lane, finding);
  return finding;
}

std::vector<Warp::Position> Warp::positions() const {
  std::vector<Position> all;
  all.reserve(paths_.size());
  for (const Path& path : paths_) {
    all.push_back({path.lanes, path.at->site != 0 ? path.at->site : path.frame->site,
                   path.state == Path::State::at_barrier, path.state == Path::State::at_meeting});
  }
  return all;
}

void Warp::report(Finding finding) const {
  worker.require_order();
  worker.device.findings.add(std::move(finding));
}

void Warp::stop(Finding finding, Status status) const {
  report(std::move(finding));
  throw KernelStopped{status};
}

void Warp::stop_where_it_is(Finding finding, Status status) {
  const Path& path = *std::ranges::min_element(paths_, {}, &Path::state);
  enter(*path.frame);
  stop(located(std::move(finding), *path.at, first_lane(path.lanes)), status);
}

}  // namespace sim
