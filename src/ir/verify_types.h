// The half of the verifier that looks at one instruction alone.
#pragma once

#include "ir/module.h"

namespace satura {

// Whether a value of one type can stand for one of the other. Signs do not count, nor do the decorations
// that tell two pointer types apart.
bool is_same_value_type(const Types& types, Type a, Type b);

// `before_legalization` lets pointers and aggregates have the types that `mend_pointer_types` can correct.
enum class Strictness : uint8_t { full, before_legalization };

// Checks the result, the arguments and `imm`, but for what depends on the constructs around the instruction.
// The arguments must be values that passed this check. Throws InvalidInput.
void verify_types(Module& module, const Function& function, const Inst& inst,
                  Strictness strictness = Strictness::full);

}  // namespace satura
