#pragma once

#include <string>
#include <vector>

#include "rules/nir/python_literals.h"

namespace satura {

// An entry of NIR's notation as the text of rules, which call `nir_definitions`. NIR's logic ops take
// booleans too, so if the entry leaves that open, the rules for them follow in a second text.
// Throws Unsupported with what cannot be expressed.
std::vector<std::string> translate_nir(const PythonValue& entry);

}  // namespace satura
