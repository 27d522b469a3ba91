// What the two sides of an entry show without a solver, once they are spelled in SPIR-V's ops.
#pragma once

#include "rules/syntax.h"

namespace satura {

// Empty if it may fire. `frcp(a)` to `fdiv(1.0, a)` does not, since SPIR-V spells both alike.
std::string_view why_it_never_fires(const RuleSyntax& syntax);

// Whether the replacement has an op that SPIR-V defines for fewer operands than NIR does, and that is not
// guarded, or needs an operand that the pattern only may select. Cautious: the prover gives the exact answer.
bool may_be_less_defined(const RuleSyntax& syntax);

}  // namespace satura
