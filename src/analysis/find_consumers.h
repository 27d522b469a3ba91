// Which consumers take the input: all but those that surely refuse it. A doubt costs an optimization, where
// a wrong refusal would cost the user a shader.
#pragma once

#include "ir/consumers.h"

namespace satura {

// None for a module without an entry point, which none of them takes.
Consumers find_consumers(const Module& module);

}  // namespace satura
