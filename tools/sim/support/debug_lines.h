/// \file
/// The source lines and local variables behind an address in a program's machine code, from its
/// DWARF.
#pragma once

#include <vector>

#include "support/finding.h"

namespace sim {

struct LineInFunction {
  SourceLine line;
  std::string function;  ///< Its symbol, where the compiler recorded one; else its plain name.
};

/// The line itself, then each call that it was inlined at. None without line information.
const std::vector<LineInFunction>& lines_at(const std::string& program, u64 address);

struct LocalVariable {
  std::string name;
  i64 offset;  ///< From the frame's canonical address.
  u64 size;
};

/// Those in scope that have a fixed place in the frame. None in a build without -g.
const std::vector<LocalVariable>& locals_at(const char* program, u64 address);

}  // namespace sim
