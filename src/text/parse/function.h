#pragma once

#include <vector>

#include "text/parse/instructions.h"
#include "text/parse/terms.h"

namespace satura::text {

// Calls need the signatures of all functions, so a function is read in two steps.
// The first starts at the function's name, and returns its parameters.
std::vector<Binding> parse_signature(TermParser& terms);
void parse_body(TermParser& terms, FunctionId function, const std::vector<Binding>& parameters);

}  // namespace satura::text
