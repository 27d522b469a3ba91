// Gives the cases of a switch that only yield the same values one arm. If just two such arms are left, one of
// them for a single number, the switch becomes a branch, which can then become a select.
#pragma once

#include "ir/module.h"

namespace satura {

bool merge_cases(Module& module, Function& function);

}  // namespace satura
