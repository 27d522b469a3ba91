// The steps behind a choice of the search, as the ways have recorded them.
#pragma once

#include <string_view>
#include <vector>

#include "egraph/search.h"

namespace satura {

// The rules and generators that lead from an instruction of the function to its chosen form. Each comes after
// those whose results it read, and before those that tidied what it built.
std::vector<std::string_view> chain_of(const Search& search, Value node);

}  // namespace satura
