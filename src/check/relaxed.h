// RelaxedPrecision lets a device compute in 16 bits. A full value may replace a relaxed one, never the
// reverse.
//
// So one module is run with every relaxed value open, and the other with every relaxed value cut to 16 bits.
// They differ where a result that had full precision has come to depend on a relaxed instruction.
#pragma once

#include <algorithm>
#include <span>

#include "eval/cell.h"
#include "ir/flags.h"
#include "support/bits.h"

namespace satura::check {

enum class Relaxed : uint8_t { in_full, open, cut };

inline void relax(Relaxed treatment, Flags flags, std::span<Cell> cells) {
  for (Cell& cell : cells) {
    if (treatment == Relaxed::open && cell.sort != Sort::none) {
      cell.certainty = std::max(cell.certainty, Certainty::open);
    } else if (treatment == Relaxed::cut && cell.width == 32 && cell.sort == Sort::floating) {
      cell.bits = encode_float(decode_float(encode_float(decode_float(cell.bits, 32), 16), 16), 32);
    } else if (treatment == Relaxed::cut && cell.width == 32) {
      cell.bits =
          flags.has(flag::kSigned) ? sign_extend(cell.bits, 16) & low_mask(32) : cell.bits & low_mask(16);
    }
  }
}

}  // namespace satura::check
