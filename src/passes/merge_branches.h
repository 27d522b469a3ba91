// Makes one branch of two:
//
//   if a { if b { X } }                    ->  if a && b { X }
//   if a { return }  if b { return }       ->  if a || b { return }
//   if c { A } else { B }  if c { C }      ->  if c { A; C } else { B }
//
// No code is run by other invocations than before, and none is copied but a few floating values.
#pragma once

#include "ir/module.h"

namespace satura {

bool merge_branches(Module& module, Function& function);

}  // namespace satura
