#include "execute/launch.h"

#include "execute/scheduler.h"
#include "program/resources.h"
#include "support/errors.h"
#include "support/text.h"

namespace sim {
namespace {

bool fits(Dim3 shape, Dim3 largest) {
  return shape.x - 1 < largest.x && shape.y - 1 < largest.y && shape.z - 1 < largest.z;
}

/// Gives whether one of them needs the blocks to run in order.
bool invite_observers(Device& device, const Grid& grid) {
  device.following.clear();
  device.stepping.clear();
  bool in_order = false;
  for (Observer* observer : device.observers) {
    const Observer::Interest interest = observer->grid_starts(grid);
    if (interest.steps)
      device.following.push_back(observer);
    if (interest.instructions)
      device.stepping.push_back(observer);
    in_order |= interest.in_order;
  }
  return in_order;
}

/// What the code alone shows, before it runs.
void examine_code(Device& device, const Kernel& kernel) {
  const SharedVariable* first_name = nullptr;
  for (Function* function : kernel.functions) {
    for (UnsetRegister& unset : function->unset_registers) {
      unset.origin = device.origins.intern(unset.site, &kernel, [&] {
        return Finding{"uninitialised", "a local variable is read before it is set",
                       kUnsetLocalCause, device.sites[unset.site], kernel.name};
      });
    }
    for (const auto& [variable, site] : function->extern_shared_uses) {
      if (first_name == nullptr)
        first_name = variable;
      if (variable->name == first_name->name)
        continue;
      device.notes.add({"shared-alias",
                        "the extern __shared__ arrays " + first_name->name + " and " +
                            variable->name + " are two names for the same bytes",
                        "Declare one, and let the second be a pointer to a later part of it.",
                        device.sites[site], kernel.name});
      break;
    }
  }
}

LaunchRecord run_grid(Device& device, Grid& grid) {
  device.linker.kernel(*grid.kernel->entry);
  if (grid.kernel->entry->syntax->clustered)
    throw Unsupported("thread block clusters");
  LaunchRecord record = record_of(grid, Status::success);
  grid.lineage.kernel = &grid.kernel->name;
  grid.lineage.grid = grid.blocks;
  grid.lineage.block = grid.threads;
  if (!device.options.skip_kernels) {
    examine_code(device, *grid.kernel);
    device.progress.grid_starts(grid);
    try {
      run_blocks(device, grid, invite_observers(device, grid));
    } catch (const KernelStopped& stopped) {
      record.fault = stopped.status;
    }
    device.progress.grid_ends();
    for (const Worker& worker : device.workers)
      record.traffic += worker.traffic;
    if (const Resources& made = resources_of(*grid.kernel, device.options); made.is_known) {
      record.unspilled_stack_bytes =
          made.stack_bytes - std::min(made.stack_bytes, made.spill_store_bytes);
    }
    for (Observer* observer : device.following)
      observer->grid_ends(grid, record);
  }
  device.report.launch(record);
  return record;
}

}  // namespace

Rejection check_launch(const Device& device, const Grid& grid) {
  const auto reject = [](Status status, const std::string& asked, const std::string& allowed) {
    return Rejection{status, "It asks for " + asked + "; " + allowed + ".\n  "};
  };
  if (!fits(grid.threads, card::kLargestBlock) || grid.threads.volume() > card::kThreadsPerBlock) {
    return reject(Status::invalid_configuration,
                  "blocks of " + to_string(grid.threads) + " threads",
                  "a block has 1 to 1,024 in all, and at most 64 along z");
  }
  if (!fits(grid.blocks, card::kLargestGrid)) {
    return reject(Status::invalid_configuration, "a grid of " + to_string(grid.blocks) + " blocks",
                  "a grid has from (1,1,1) to " + to_string(card::kLargestGrid));
  }
  const u64 bound = grid.kernel->entry->syntax->max_threads;
  if (bound != 0 && grid.threads.volume() > bound) {
    return reject(Status::invalid_value, "blocks of " + counted(grid.threads.volume(), "thread"),
                  "its __launch_bounds__ allow " + grouped(bound));
  }
  if (grid.dynamic_shared > grid.kernel->dynamic_shared_limit) {
    return reject(Status::invalid_value,
                  counted(grid.dynamic_shared, "byte") + " of dynamic shared memory",
                  "its limit is " + grouped(grid.kernel->dynamic_shared_limit));
  }
  // The most registers that a thread can have still leave room for so many threads.
  constexpr u64 kAlwaysFit = 256;
  if (grid.threads.volume() > kAlwaysFit &&
      grid.threads.volume() > most_threads(*grid.kernel, device.options)) {
    return reject(Status::out_of_resources,
                  "blocks of " + counted(grid.threads.volume(), "thread") + " with " +
                      counted(resources_of(*grid.kernel, device.options).registers, "register") +
                      " each",
                  "a multiprocessor has " + grouped(card::kRegisters) + ", enough for " +
                      counted(most_threads(*grid.kernel, device.options), "thread"));
  }
  return {};
}

u64 resident_blocks(const Device& device, const Grid& grid) {
  const card::Limits& limits = device.options.limits;
  const u32 registers = grid.kernel->resources.value_or(Resources{}).registers;
  return u64{limits.resident_multiprocessors} *
         limits
             .room_for(grid.threads.volume(),
                       grid.kernel->static_shared_bytes + grid.dynamic_shared, registers)
             .blocks();
}

LaunchRecord record_of(const Grid& grid, Status status) {
  return {grid.kernel->name,  grid.blocks,       grid.threads, grid.dynamic_shared,
          grid.lineage.depth, grid.lineage.tail, status};
}

Outcome run_launch(Device& device, std::unique_ptr<Grid> root) {
  ++device.host_launches;
  device.library_calls = 0;
  Outcome outcome;
  device.device_launches = 0;
  device.streams_after_events.clear();
  Status& fault = outcome.last.fault;
  // CUDA promises no overlap of a child with its parent, so each grid may finish first.
  std::vector<std::unique_ptr<Grid>> pending;
  pending.push_back(std::move(root));
  while (!pending.empty()) {
    const std::unique_ptr<Grid> grid = std::move(pending.back());
    pending.pop_back();
    if (fault == Status::success) {
      outcome.last = run_grid(device, *grid);
    } else {
      LaunchRecord record = record_of(*grid, Status::success);
      record.fault = fault;
      device.report.launch(record);
    }
    for (const bool tail : {true, false}) {
      for (size_t i = grid->children.size(); i-- > 0;) {
        auto& child = grid->children[i];
        if (child && child->lineage.tail == tail)
          pending.push_back(std::move(child));
      }
    }
  }
  // Or the finding would be lost among the thousands of lines that an endless loop prints.
  if (fault == Status::launch_timeout)
    device.printed.show_early();
  device.findings.print_new();
  for (Worker& worker : device.workers) {
    for (const u64 address : std::exchange(worker.touched, {}))
      outcome.touched.insert(address);
  }
  for (const u64 address : outcome.touched) {
    if (Allocation* allocation = device.memory.find(address))
      allocation->version += allocation->used_by_launch[1] == device.host_launches;
  }
  return outcome;
}

}  // namespace sim
