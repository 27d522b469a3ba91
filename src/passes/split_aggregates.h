// A struct, array or matrix that is put together before a join, only to be taken apart after it, joins member
// by member instead. The next walk then drops the members that nothing reads.
#pragma once

#include "ir/module.h"

namespace satura {

bool split_aggregate_params(Module& module, Function& function);

}  // namespace satura
