// The types that IR text leaves out. The printer omits only what the parser finds again here.
#pragma once

#include <span>

#include "ir/module.h"

namespace satura::text {

// A scalar or vector type that need not be in the module, so that printing adds no types to it.
struct Numeric {
  // The type of a bare literal if nothing else decides.
  static Numeric natural(Sort sort, uint32_t lanes) {
    return {sort, sort == Sort::boolean ? 1U : 32U, lanes};
  }
  bool operator==(const Numeric&) const = default;

  Sort sort = Sort::none;
  uint32_t bits = 0, lanes = 0;
};

// `otherwise`, unless the type is a scalar or vector.
Numeric numeric_or(const Types& types, Type type, Numeric otherwise);

// The type of bare literal `i`. The instruction has a type only if its text states one, and `args` holds
// none for each bare literal.
Numeric literal_type(const Module& module, const Inst& inst, std::span<const Type> args, size_t i,
                     Numeric natural);

// The result of a copy, extract, insert, load or call, or the pointee of an access. Otherwise none, as it
// is if the operands do not fit.
Type type_from_operands(const Module& module, const Body& body, const Inst& inst);

}  // namespace satura::text
