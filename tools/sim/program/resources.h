/// \file
/// A kernel's registers and spills. PTX has no limit on either, so only ptxas can tell.
#pragma once

#include "program/code.h"
#include "support/options.h"

namespace sim {

/// Asks ptxas, once, if Options names one and a profile wants the answer, the kernel looks large
/// enough for it to limit a launch, or a report with counts is to say whether its local variables
/// stay in memory. Otherwise the kernel counts as small.
const Resources& resources_of(Kernel& kernel, const Options& options);

card::Room room_for(Kernel& kernel, u64 threads, u64 dynamic_shared, const Options& options);

/// The largest block that the kernel's registers and its `__launch_bounds__` allow.
u32 most_threads(Kernel& kernel, const Options& options);

}  // namespace sim
