#pragma once

#include <span>
#include <string_view>

#include "ir/module.h"

namespace satura {

bool is_descriptor(const GlobalInfo& global);

// Retires variables that others have replaced. Throws InvalidInput, "cannot VERB NAME", if code still needs
// one.
void retire_replaced(Module& module, std::span<const Global> variables, std::string_view verb);

}  // namespace satura
