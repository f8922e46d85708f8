/// \file
/// The run as JSON Lines, for tests and graders. docs/simulator.md gives the format.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "observe/counts.h"
#include "observe/work.h"
#include "support/finding.h"
#include "support/status.h"

namespace sim {

struct LaunchRecord {
  std::string_view kernel;
  Dim3 grid, block;
  u64 shared_bytes = 0;
  u32 depth = 0;
  bool tail = false;
  Status status = Status::success;  ///< Of the launch itself.
  Status fault = Status::success;   ///< What stopped the grid, or kept it from starting.
  Traffic traffic{};
  std::optional<Counts> counts{};
  std::optional<u32> unspilled_stack_bytes{};  ///< Only if ptxas was asked.
  std::shared_ptr<const Work> work{};          ///< Only for a profile, as is `blocks_run`.
  u64 blocks_run = 0;
};

/// What a copy or a set does.
struct Movement {
  std::string_view kind{};
  bool is_pageable = false;
};

/// A command's place among the streams, for a profile's timeline and for the judge.
struct CommandRecord {
  std::string_view call;  ///< Empty for a kernel, whose launches are the records before this one.
  Movement movement;
  u64 bytes;
  u32 stream;
  std::vector<u64> after;  ///< By stream: how many commands it waits for, itself included.
  SourceLine line;
};

struct CallRecord {
  std::string_view name;
  int status = 0;
  std::optional<u64> bytes{};
  std::string_view direction{};
  std::optional<u64> unfinished{};  ///< Commands that the host has not waited for, after the call.
};

/// The most bytes that were allocated at one time.
struct Peaks {
  u64 device = 0;
  u64 pinned = 0;
};

/// Each record is written at once, so that it outlives a crash of the program.
class Report {
 public:
  static constexpr int kFormat = 1;

  /// With an empty path nothing is written. A full or failing disk ends the run.
  /// \throws std::invalid_argument if the path is wrong.
  explicit Report(const std::string& path);

  void start(std::string_view toolkit, u64 seed) const;
  void kernel(std::string_view symbol) const;
  void call(const CallRecord& call) const;
  void launch(const LaunchRecord& launch) const;
  void command(const CommandRecord& command) const;
  void finding(const Finding& finding) const;
  void note(const Finding& note) const;
  void unsupported(std::string_view what) const;
  void end(u64 findings, u64 leaked, u64 leaked_on_heap, Peaks peaks) const;

 private:
  int file_ = -1;
};

}  // namespace sim
