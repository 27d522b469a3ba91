#pragma once

#include "ir/module.h"

namespace satura {

// A member, column or lane of a constant or undefined value.
inline Global member_of_constant(Module& module, Global constant, size_t index) {
  const GlobalInfo& whole = module.globals[constant];
  const Type type = module.types[whole.type].member(index);
  const size_t lanes = module.types[type].lanes;
  switch (whole.kind) {
    case GlobalKind::composite: return whole.members[index];
    case GlobalKind::numeric:
      return module.globals.numeric(type,
                                    std::span<const uint64_t>(whole.lanes).subspan(index * lanes, lanes));
    case GlobalKind::undef: return module.globals.undef(type);
    default: return module.zero(type);
  }
}

}  // namespace satura
