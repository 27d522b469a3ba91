// Builds what rules put in the place of what they match.
#pragma once

#include "rules/match.h"
#include "simplify/builder.h"

namespace satura {

// The replacement of the first simplification that applies, or none.
Value rewrite(Builder& builder, const Inst& root);

// None if the replacement would need a guard that the root has not, a capability that the module has not,
// or a constant that is out of range.
Value build_replacement(Builder& builder, const Match& match, const Inst& root);

}  // namespace satura
