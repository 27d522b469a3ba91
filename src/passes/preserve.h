// Marks the declarations that must be written although no code may be left that uses them.
#pragma once

#include "ir/module.h"

namespace satura {

struct Preserved {
  bool bindings = false;
  bool entry_variables =
      false;  // Not the private and workgroup variables, which no other stage or API can see.
  bool spec_constants = false;
};

void preserve(Module& module, Preserved preserved);

}  // namespace satura
