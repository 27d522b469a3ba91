// Turns the early exits of a block into nesting, so that the block can go and its branches can become
// selects:
//
//   block                         if %c
//     if %c                         A
//       A; exit block             else
//     end                           B
//     B                           end
//   end
//
// Each construct on the way from the block to an exit takes over the block's results. What followed the
// construct moves to where the construct was left, which must be one place unless that code is trivial.
#pragma once

#include "ir/module.h"

namespace satura {

bool nest_exits(const Module& module, Function& function);

}  // namespace satura
