#pragma once

#include <z3++.h>

namespace satura {

// A formula over bits as one over the integers, where a wide sum, product or comparison is no larger than a
// narrow one. Any other term becomes an unknown, so only "unsatisfiable" carries back.
z3::expr over_integers(const z3::expr& formula);

}  // namespace satura
