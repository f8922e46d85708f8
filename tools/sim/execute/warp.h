/// \file
/// Stage 4. A warp takes decoded instructions and executes each once for all lanes that are at it.
///
/// Diverged lanes form paths, each with its own place in the code, as on every GPU since Volta.
#pragma once

#include <map>
#include <optional>

#include "execute/frame.h"
#include "execute/grid.h"
#include "execute/loop_watch.h"
#include "execute/worker.h"

namespace sim {

class Block;

/// What each lane brought to the warp-wide instruction that is being completed.
struct Meeting {
  PerLane<u64> offered{};
  PerLane<Mask> named{};
  Undefined undefined;
  Mask present = 0;
};

/// A register on its way to or from an instruction that has more than an Instruction can name.
struct Staged {
  PerLane<u32> values{};
  Undefined undefined;
};

/// What a barrier gives to the warps that waited at it.
struct BarrierOpening {
  u32 id = 0;
  u32 arrived = 0;
  u32 agreeing = 0;  ///< Threads whose predicate was true.
  Viewpoint knowledge;
  u64 fenced = 0;  ///< The latest fence of any of them.
};

class Warp {
 public:
  Warp(Block& block, Worker& worker, const Grid& grid, u32 index);

  void start();
  bool runnable() const;
  /// Runs until no path can go on or all have yielded. Gives whether one is waiting in a loop for
  /// another warp's store.
  bool run();
  void open_barrier(const BarrierOpening& opening);
  /// Fails the run if lanes skipped this barrier, went on with what follows it and exited.
  void check_none_skipped(const Function& function, const Instruction& barrier, Mask lanes,
                          u64 since);
  /// Makes a finding if exited lanes of `other` have gone past the barrier that this warp waits at.
  void check_none_passed_over(u32 barrier, Warp& other);
  /// Fails the run if a path waits for lanes that cannot come.
  void check_no_meeting_waits();
  /// Fails the run at the place where the first unfinished path is.
  [[noreturn]] void stop_where_it_is(Finding finding, Status status);
  /// Changes whenever a register or a place in the code does.
  u64 fingerprint() const;

  // Registers.
  template <class T>
  const T* values(const Operand& operand) const {
    return reinterpret_cast<const T*>(&slot(operand));
  }
  u64 value(const Operand& operand, u32 lane) const {
    if (operand.predicate)
      return has_lane(predicate(operand), lane);
    return operand.wide ? slot(operand).wide[lane] : slot(operand).narrow[lane];
  }
  Mask predicate(const Operand& operand) const {
    return operand.negated ? ~slot(operand).narrow[0] : slot(operand).narrow[0];
  }
  template <class T>
  void set(const Operand& operand, const PerLane<T>& result, Mask lanes) {
    auto& target = reinterpret_cast<PerLane<T>&>(registers_[operand.slot]);
    if (lanes == kAllLanes) {
      copy_vectors<sizeof result>(&target, &result);
    } else {
      blend(target, result, lanes);
    }
  }
  void set_value(const Operand& operand, u32 lane, u64 value);
  void set_all(const Operand& operand, u64 value, Mask lanes);
  void set_predicate(const Operand& operand, Mask truth, Mask lanes) {
    Mask& bits = registers_[operand.slot].narrow[0];
    bits = (bits & ~lanes) | (truth & lanes);
  }

  // Undefined values. Nothing is tracked until the warp first meets one.
  bool tainted() const { return tainted_; }
  /// Takes the same slow ways for the block's marked values.
  void taint() { tainted_ = true; }
  Undefined undefined(const Operand& operand) const {
    return operand.constant ? Undefined{} : frame_->undefined[operand.slot];
  }
  void set_undefined(const Operand& operand, Undefined value, Mask lanes);
  /// Makes a finding if the operand is undefined in one of these lanes; `use` is "a branch".
  void require_defined(const Instruction& at, const Operand& operand, Mask lanes, const char* use);

  // Order.
  void fence();
  /// Notes a strong read; `digest` stands for its addresses and values.
  void acquire(bool from_global_memory, u64 digest);
  void publish();
  void note_store(const Instruction& at, Mask lanes);
  Viewpoint viewpoint(u32 lane) const {
    return {knowledge_.grid,
            knowledge_.block,
            index * kWarpSize + lane,
            knowledge_.own,
            synced_[lane],
            knowledge_.barrier,
            knowledge_.acquired_in_block,
            knowledge_.acquired_on_device};
  }
  u64 fenced() const { return fenced_; }
  const PerLane<u64>& synced() const { return synced_; }
  bool has_met_since_barrier() const { return last_met_ > knowledge_.barrier; }

  // Findings.
  SiteId site(const Instruction& at) const { return at.site != 0 ? at.site : frame_->site; }
  bool in_library(const Instruction& at) const {
    return at.in_library || (at.site == 0 && frame_->in_library);
  }
  /// Adds the kernel, the line and the thread.
  Finding located(Finding finding, const Instruction& at, u32 lane) const;
  void report(Finding finding) const;
  [[noreturn]] void stop(Finding finding, Status status) const;

  Frame& frame() const { return *frame_; }
  Mask live() const { return live_; }
  struct Position {
    Mask lanes;
    SiteId site;
    bool at_barrier, at_meeting;
  };
  /// Where the live lanes are, but for those that are being run.
  std::vector<Position> positions() const;

  Block& block;
  Worker& worker;
  const Grid& grid;
  const u32 index;
  std::array<PerLane<u32>, 3> thread_index{};
  Mask carry = 0;
  u64 bytes_moved = 0;  ///< To and from global memory.
  Meeting meeting;
  std::vector<Staged> staged;
  PerLane<Status> last_error{};
  std::map<u32, Finding> unread_failures;  ///< By lane; reported when the thread exits.

 private:
  struct Path {
    enum class State : u8 { ready, yielded, at_barrier, at_meeting };
    const Instruction* at;
    Frame* frame;
    Mask lanes;
    State state = State::ready;
    u32 barrier = 0;
    u64 since = 0;
  };
  struct Store {
    const Function* function;
    const Instruction* at;
    Mask lanes;
    u64 when;
  };

  /// How often each lane has come to a sequel since the last barrier.
  struct Visits {
    const Instruction* sequel;
    PerLane<u32> count;
  };

  const Register& slot(const Operand& operand) const {
    return (operand.constant ? constants_ : registers_)[operand.slot];
  }
  static void blend(PerLane<u32>& target, const PerLane<u32>& result, Mask lanes);
  static void blend(PerLane<u64>& target, const PerLane<u64>& result, Mask lanes);

  /// Field by field: copying a Path that has just been put together stalls the processor.
  void add_path(const Instruction* at, Frame* frame, Mask lanes,
                Path::State state = Path::State::ready, u32 barrier = 0) {
    Path& path = paths_.emplace_back();
    path.at = at;
    path.frame = frame;
    path.lanes = lanes;
    path.state = state;
    path.barrier = barrier;
  }

  // warp.cpp
  void enter(Frame& frame);
  std::optional<Path> take_next_path(u32& rejoin_rank);
  void follow(const Instruction* next, Frame& frame, Mask present, u32 rejoin_rank);
  void leave(const Instruction& at, Mask lanes, Mask passing);
  void branch(const Instruction& at, u32 target, Mask lanes);
  bool must_yield(const Instruction& at, Mask lanes);
  void check_budget(const Instruction& at, Mask lanes);
  void wait_at_barrier(const Instruction& at, Mask lanes);
  // warp_calls.cpp
  Frame& new_frame(const Function& function, Mask lanes);
  void call(const Instruction& at, Mask lanes);
  void call_function(const Instruction& at, const Function& callee, Mask lanes);
  void return_from_call(Mask lanes);
  void exit(Mask lanes);
  // warp_meetings.cpp
  bool meet(const Instruction& at, Mask lanes);
  void complete_meeting(const Instruction& at, Mask lanes);
  void complete_ready_meetings();
  void note_visit(const Instruction& sequel, Mask lanes);
  u32 visits_to(const Instruction& sequel, u32 lane) const;
  // warp_values.cpp
  void propagate_undefined(const Instruction& at, Mask lanes);

  Register* registers_ = nullptr;
  const Register* constants_ = nullptr;
  Frame* frame_ = nullptr;
  bool tainted_ = false;
  Mask present_ = 0;
  Mask live_ = 0;
  std::vector<Path> paths_;
  std::vector<std::unique_ptr<Frame>> frames_;
  std::vector<Frame*> spare_frames_;

  Viewpoint knowledge_;
  PerLane<u64> synced_{};
  u64 last_met_ = 0;  ///< The latest of them.
  u64 fenced_ = 0;
  std::array<Store, 16> stores_{};  ///< The latest since the last barrier, as a ring.
  u64 store_count_ = 0;
  std::vector<Visits> visits_;

  u64 resumed_at_ = 0;
  u64 poll_ = 0;  ///< What this turn of a loop has read strongly, and what the last one read.
  u64 last_poll_ = 0;
  bool spinning_ = false;
  LoopWatch loop_watch_;
};

}  // namespace sim
