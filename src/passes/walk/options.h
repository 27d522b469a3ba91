#pragma once

#include <vector>

#include "ir/handles.h"

namespace satura {

struct WalkOptions {
  std::vector<Global>
      owned;  // In order, the private variables that this function alone uses, in a single run.
  bool may_add_phis = true;
  bool promotes_resources = false;  // Locals that hold images, samplers or pointers become values too.
};

}  // namespace satura
