// What a proof needs of two modules' declarations, beyond the interface that check/interface.h compares.
#pragma once

#include <string>
#include <vector>

#include "check/program.h"

namespace satura::refine {

// Throws NoProof if the changed module needs something else of the device, or promises it more.
void expect_no_new_promise(const check::Program& original, const check::Program& changed);

// The keys of the workgroup variables that the module reads.
std::vector<std::string> shared_variables(const check::Program& program);

}  // namespace satura::refine
