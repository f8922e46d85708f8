#include "program/resources.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "program/linker.h"

namespace sim {
namespace {

/// A block of any size launches with 64 registers. This leaves ptxas a margin for its own.
constexpr u32 kSurelySmall = 48;

/// The 32-bit registers that the simulator's own, simpler assignment takes.
u32 assigned_words(const Kernel& kernel) {
  u32 words = 0;
  for (const Function* function : kernel.functions) {
    std::vector<u32> widths(function->registers);
    for (const Instruction& at : function->code) {
      for (const Operand& output : std::span(at.out).first(at.outputs))
        widths[output.slot] = output.predicate ? 0 : 1 + output.wide;
    }
    for (const u32 width : widths)
      words += width;
  }
  return words;
}

std::string ptxas_log(const Kernel& kernel, u32 architecture) {
  const LinkedModule& module = *kernel.entry->module;
  // The grader's sandbox has no files in memory. The shell expands the folder, so that its name
  // stays text.
  const char* folder = std::getenv("TMPDIR");
  std::string temporary =
      std::string(folder != nullptr && *folder != 0 ? folder : "/tmp") + "/ptx.XXXXXX";
  const int text = mkstemp(temporary.data());
  const std::string file = "\"${TMPDIR:-/tmp}\"" + temporary.substr(temporary.rfind('/'));
  const bool is_specific = module.text.find(".target sm_90a") != std::string::npos;
  std::string command = "LD_PRELOAD= \"$CUDA_SIM_PTXAS\" -v -o /dev/null -arch sm_" +
                        std::to_string(architecture) + (is_specific ? "a " : " ") + file + " -e '" +
                        std::string(kernel.entry->syntax->name) + "'";
  if (module.register_limit != 0)
    command += " -maxrregcount " + std::to_string(module.register_limit);
  // Code that calls into other files can only be compiled as relocatable.
  command = "exec 2>&1; " + command + " || " + command + " -c";

  std::string log;
  const bool is_written = write(text, module.text.data(), module.text.size()) > 0;
  if (std::FILE* pipe = is_written ? popen(command.c_str(), "r") : nullptr) {
    for (int letter = 0; (letter = std::fgetc(pipe)) != EOF;)
      log += static_cast<char>(letter);
    pclose(pipe);
  }
  close(text);
  unlink(temporary.c_str());
  return log;
}

Resources read_log(const std::string& log, std::string_view kernel) {
  Resources found;
  const size_t start = log.rfind("Function properties for " + std::string(kernel) + "\n");
  const size_t used = log.find("Used ", start);
  if (used == log.npos) {
    found.problem = log.substr(0, log.find('\n'));
    return found;
  }
  std::sscanf(&log[log.find('\n', start)],
              "%u bytes stack frame, %u bytes spill stores, %u bytes spill loads",
              &found.stack_bytes, &found.spill_store_bytes, &found.spill_load_bytes);
  std::sscanf(&log[used], "Used %u registers", &found.registers);
  found.is_known = true;
  return found;
}

}  // namespace

const Resources& resources_of(Kernel& kernel, const Options& options) {
  if (kernel.resources)
    return *kernel.resources;
  // ptxas makes a kernel fit its __launch_bounds__.
  const auto may_not_fit = [&] {
    return kernel.entry->syntax->max_threads == 0 && assigned_words(kernel) > kSurelySmall;
  };
  const bool reports_locals =
      options.counts && !options.report_path.empty() && kernel.entry->area_size[kLocals] != 0;
  const bool asks = options.has_ptxas && (options.measures() || reports_locals || may_not_fit());
  return kernel.resources.emplace(
      asks ? read_log(ptxas_log(kernel, options.limits.architecture), kernel.entry->syntax->name)
           : Resources{});
}

card::Room room_for(Kernel& kernel, u64 threads, u64 dynamic_shared, const Options& options) {
  return options.limits.room_for(threads, kernel.static_shared_bytes + dynamic_shared,
                                 resources_of(kernel, options).registers);
}

u32 most_threads(Kernel& kernel, const Options& options) {
  const u64 bound = kernel.entry->syntax->max_threads;
  return std::min<u64>(bound != 0 ? bound : card::kThreadsPerBlock,
                       card::warps_with(resources_of(kernel, options).registers) * kWarpSize);
}

}  // namespace sim
