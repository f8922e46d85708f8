#include "observe/report.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <nlohmann/json.hpp>

#include "observe/findings.h"
#include "support/exits.h"
#include "support/text.h"

namespace sim {
namespace {

using Json = nlohmann::ordered_json;

/// A report with a hole in it would pass for a verdict on the program.
[[noreturn]] void stop_for_disk(int error) {
  say(std::string("error: cannot write the report (") + std::strerror(error) +
      "); this computer is at fault, not the program. Make room on its disk.");
  leave(kExitMachineFault);
}

void append(int file, const Json& record) {
  if (file < 0)
    return;
  const std::string line = record.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t written = write(file, rest.data(), rest.size());
    if (written < 0 && errno != EINTR)
      stop_for_disk(errno);
    if (written > 0)
      rest.remove_prefix(written);
  }
}

Json to_json(Dim3 shape) { return {shape.x, shape.y, shape.z}; }

Json to_json(const Work& work) {
  Json json{{"name", work.name}, {"problem", work.problem}, {"lines", Json::array()}};
  for (const auto& [name, figure] : work.figures)
    json[std::string(name)] = figure;
  for (const auto& [where, loads] : work.lines) {
    Json line{{"file", where.file}, {"line", where.line}};
    for (size_t load = 0; load < loads.amounts.size(); ++load) {
      if (loads.amounts[load] != 0)
        line["loads"][std::string(kLoadNames[load])] = loads.amounts[load];
    }
    json["lines"].push_back(std::move(line));
  }
  return json;
}

}  // namespace

Report::Report(const std::string& path) {
  if (path.empty())
    return;
  file_ = open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (file_ < 0 && (errno == ENOSPC || errno == EDQUOT || errno == EIO))
    stop_for_disk(errno);
  if (file_ < 0) {
    throw std::invalid_argument("cannot write CUDA_SIM_REPORT to " + path + ": " +
                                std::strerror(errno));
  }
}

void Report::start(std::string_view toolkit, u64 seed) const {
  append(file_, {{"record", "start"}, {"format", kFormat}, {"toolkit", toolkit}, {"seed", seed}});
}

void Report::kernel(std::string_view symbol) const {
  if (file_ >= 0)
    append(file_, {{"record", "kernel"}, {"name", demangled(symbol)}});
}

void Report::call(const CallRecord& call) const {
  if (file_ < 0)
    return;
  Json record{{"record", "call"}, {"name", call.name}, {"status", status_name(call.status)}};
  if (call.bytes)
    record["bytes"] = *call.bytes;
  if (!call.direction.empty())
    record["direction"] = call.direction;
  if (call.unfinished)
    record["unfinished"] = *call.unfinished;
  append(file_, record);
}

void Report::launch(const LaunchRecord& launch) const {
  if (file_ < 0)
    return;
  Json record{{"record", "launch"},
              {"kernel", launch.kernel},
              {"grid", to_json(launch.grid)},
              {"block", to_json(launch.block)},
              {"shared_bytes", launch.shared_bytes},
              {"depth", launch.depth},
              {"tail", launch.tail},
              {"status", status_name(launch.status)},
              {"bytes_read", launch.traffic.bytes_read},
              {"bytes_written", launch.traffic.bytes_written},
              {"busiest_block_bytes", launch.traffic.busiest_block_bytes},
              {"busiest_warp_bytes", launch.traffic.busiest_warp_bytes},
              {"local_bytes", launch.traffic.local_bytes}};
  if (launch.unspilled_stack_bytes)
    record["unspilled_stack_bytes"] = *launch.unspilled_stack_bytes;
  if (launch.fault != Status::success)
    record["fault"] = status_name(launch.fault);
  if (launch.counts) {
    for (const auto& [name, field] : kCountFields) {
      record["counts"][std::string(name)] = (*launch.counts).*field;
    }
  }
  if (launch.work) {
    record["blocks_run"] = launch.blocks_run;
    record["work"] = to_json(*launch.work);
  }
  append(file_, record);
}

void Report::command(const CommandRecord& command) const {
  append(file_, {{"record", "command"},
                 {"call", command.call},
                 {"kind", command.movement.kind},
                 {"pageable", command.movement.is_pageable},
                 {"bytes", command.bytes},
                 {"stream", command.stream},
                 {"after", command.after},
                 {"file", command.line.file},
                 {"line", command.line.line}});
}

void Report::finding(const Finding& finding) const {
  Json record{{"record", "finding"},        {"kind", finding.kind},
              {"kernel", finding.kernel},   {"file", finding.where.file},
              {"line", finding.where.line}, {"message", finding.message},
              {"count", finding.count}};
  if (finding.other.line != 0) {
    record["other_file"] = finding.other.file;
    record["other_line"] = finding.other.line;
  }
  if (finding.allocated.line != 0) {
    record["allocated_file"] = finding.allocated.file;
    record["allocated_line"] = finding.allocated.line;
  }
  append(file_, record);
}

void Report::note(const Finding& note) const {
  append(file_, {{"record", "note"},
                 {"kind", note.kind},
                 {"file", note.where.file},
                 {"line", note.where.line},
                 {"message", note.message}});
}

void Report::unsupported(std::string_view what) const {
  append(file_, {{"record", "unsupported"}, {"what", what}});
}

void Report::end(u64 findings, u64 leaked, u64 leaked_on_heap, Peaks peaks) const {
  append(file_, {{"record", "end"},
                 {"findings", findings},
                 {"leaked_allocations", leaked},
                 {"leaked_heap_allocations", leaked_on_heap},
                 {"peak_device_bytes", peaks.device},
                 {"peak_pinned_bytes", peaks.pinned}});
}

}  // namespace sim
