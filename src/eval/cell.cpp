#include "eval/cell.h"

#include <cmath>

#include "support/bits.h"
#include "support/format.h"

namespace satura {

bool refines(const Cell& cell, const Cell& original) {
  if (original.certainty != Certainty::known) return true;
  if (cell.certainty == Certainty::undefined || cell.width != original.width) return false;
  if (cell.bits == original.bits) return true;
  if (original.is_exact()) return false;
  const double wanted = decode_float(original.bits, original.width),
               got = decode_float(cell.bits, cell.width);
  return std::isnan(wanted) ? std::isnan(got) : std::abs(got - wanted) <= original.error;
}

std::string describe(const Cell& cell) {
  if (cell.certainty == Certainty::undefined) return "undefined";
  switch (cell.sort) {
    case Sort::boolean: return cell.bits != 0 ? "true" : "false";
    case Sort::integer: return format("{} ({:#x})", sign_extend(cell.bits, cell.width), cell.bits);
    case Sort::floating: {
      const double value = decode_float(cell.bits, cell.width);
      if (cell.error > 0) return format("{} within {:.2g}", value, cell.error);
      return format("{} ({:#x})", value, cell.bits);
    }
    default: return format("opaque {:#x}", cell.bits);
  }
}

}  // namespace satura
