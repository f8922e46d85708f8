#include "support/debug_lines.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <map>
#include <memory>
#include <optional>

namespace sim {
namespace {

/// Null without debugging information. Files stay open, as faults repeat in loops.
Dwarf* dwarf_of(const std::string& program) {
  static auto& opened = *new std::map<std::string, Dwarf*>;
  const auto [entry, is_new] = opened.try_emplace(program);
  if (const int file = is_new ? open(program.c_str(), O_RDONLY | O_CLOEXEC) : -1; file >= 0) {
    entry->second = dwarf_begin(file, DWARF_C_READ);
    if (entry->second == nullptr)
      close(file);
  }
  return entry->second;
}

/// Not dwarf_addrdie, which needs an index that clang leaves out.
std::optional<Dwarf_Die> unit_holding(Dwarf* dwarf, u64 address) {
  Dwarf_Die die;
  for (Dwarf_CU* unit = nullptr;
       dwarf_get_units(dwarf, unit, &unit, nullptr, nullptr, &die, nullptr) == 0;) {
    if (dwarf_haspc(&die, address) == 1)
      return die;
  }
  return std::nullopt;
}

std::string text_of(Dwarf_Die& die, unsigned attribute) {
  Dwarf_Attribute found;
  const char* text = dwarf_formstring(dwarf_attr_integrate(&die, attribute, &found));
  return text != nullptr ? text : "";
}

u64 number_of(Dwarf_Die& die, unsigned attribute) {
  Dwarf_Attribute found;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(&die, attribute, &found), &number);
  return number;
}

SourceLine line_in(Dwarf_Die& unit, const char* file, u64 line) {
  if (file == nullptr)
    return {};
  const std::string folder = text_of(unit, DW_AT_comp_dir) + "/";
  std::string path = file;
  if (!path.starts_with('/') && !path.starts_with(folder) && folder != "/")
    path.insert(0, folder);
  while (path.starts_with("./"))
    path.erase(0, 2);
  return {path, static_cast<u32>(line)};
}

/// The blocks, inlined calls and functions around an address, innermost first.
std::vector<Dwarf_Die> scopes_around(Dwarf_Die& unit, u64 address) {
  using Scopes = std::unique_ptr<Dwarf_Die, decltype(&std::free)>;
  Dwarf_Die* found = nullptr;
  if (dwarf_getscopes(&unit, address, &found) <= 0)
    return {};
  // That list leaves an inlined call for the function's definition; this one stays with the
  // callers.
  const Scopes innermost(found, &std::free);
  const int count = dwarf_getscopes_die(innermost.get(), &found);
  if (count <= 0)
    return {};
  const Scopes scopes(found, &std::free);
  return {scopes.get(), scopes.get() + count};
}

std::vector<LineInFunction> look_up(const std::string& program, u64 address) {
  std::optional<Dwarf_Die> unit = unit_holding(dwarf_of(program), address);
  Dwarf_Line* row = unit ? dwarf_getsrc_die(&*unit, address) : nullptr;
  Dwarf_Files* files = nullptr;
  int number = 0;
  if (dwarf_lineno(row, &number) != 0 || dwarf_getsrcfiles(&*unit, &files, nullptr) != 0)
    return {};

  std::vector<LineInFunction> lines{
      {line_in(*unit, dwarf_linesrc(row, nullptr, nullptr), number), ""}};
  for (Dwarf_Die& function : scopes_around(*unit, address)) {
    if (dwarf_tag(&function) != DW_TAG_inlined_subroutine &&
        dwarf_tag(&function) != DW_TAG_subprogram)
      continue;
    const std::string symbol = text_of(function, DW_AT_linkage_name);
    lines.back().function = symbol.empty() ? text_of(function, DW_AT_name) : symbol;
    if (dwarf_tag(&function) == DW_TAG_subprogram)
      break;
    const char* file = dwarf_filesrc(files, number_of(function, DW_AT_call_file), nullptr, nullptr);
    lines.push_back({line_in(*unit, file, number_of(function, DW_AT_call_line)), ""});
  }
  return lines;
}

/// The operation and operand of a location, if it has just one. Not dwarf_getlocation, whose cache
/// valgrind would report as the program's leak.
std::optional<std::pair<u8, i64>> location_of(Dwarf_Die& die, unsigned attribute) {
  Dwarf_Attribute found;
  Dwarf_Block block;
  if (dwarf_formblock(dwarf_attr(&die, attribute, &found), &block) != 0 || block.length == 0)
    return std::nullopt;
  // A signed number, in groups of seven bits from the lowest up.
  i64 operand = 0;
  for (u64 at = block.length - 1; at > 0; --at) {
    const u8 byte = block.data[at];
    const bool is_last = at == block.length - 1;
    if (block.length > sizeof operand || (byte < 0x80) != is_last)
      return std::nullopt;
    operand = operand * 0x80 + byte % 0x80 - (is_last && byte >= 0x40 ? 0x80 : 0);
  }
  return std::pair{block.data[0], operand};
}

/// Line tables alone have no types, which is far quicker to see than that they have no variables.
bool has_types(Dwarf_Die unit) {
  for (int end = dwarf_child(&unit, &unit); end == 0; end = dwarf_siblingof(&unit, &unit)) {
    if (dwarf_tag(&unit) == DW_TAG_base_type)
      return true;
  }
  return false;
}

void add_locals(Dwarf_Die child, std::vector<LocalVariable>& locals) {
  for (int end = dwarf_child(&child, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
    const auto place = location_of(child, DW_AT_location);
    Dwarf_Attribute found;
    Dwarf_Die type;
    Dwarf_Word size = 0;
    if (place && place->first == DW_OP_fbreg &&
        dwarf_formref_die(dwarf_attr_integrate(&child, DW_AT_type, &found), &type) != nullptr &&
        dwarf_aggregate_size(&type, &size) == 0) {
      locals.push_back({text_of(child, DW_AT_name), place->second, size});
    }
  }
}

std::vector<LocalVariable> look_up_locals(const std::string& program, u64 address) {
  std::optional<Dwarf_Die> unit = unit_holding(dwarf_of(program), address);
  if (!unit || !has_types(*unit))
    return {};
  std::vector<LocalVariable> locals;
  for (Dwarf_Die& scope : scopes_around(*unit, address)) {
    add_locals(scope, locals);
    if (dwarf_tag(&scope) != DW_TAG_subprogram)
      continue;
    const auto base = location_of(scope, DW_AT_frame_base);
    if (base && base->first == DW_OP_call_frame_cfa)
      return locals;
    break;
  }
  return {};
}

}  // namespace

const std::vector<LocalVariable>& locals_at(const char* program, u64 address) {
  static auto& known = *new std::map<std::pair<std::string, u64>, std::vector<LocalVariable>>;
  const auto [entry, is_new] = known.try_emplace({program, address});
  if (is_new)
    entry->second = look_up_locals(program, address);
  return entry->second;
}

const std::vector<LineInFunction>& lines_at(const std::string& program, u64 address) {
  static auto& known = *new std::map<std::pair<std::string, u64>, std::vector<LineInFunction>>;
  const auto [entry, is_new] = known.try_emplace({program, address});
  if (is_new)
    entry->second = look_up(program, address);
  return entry->second;
}

}  // namespace sim
