// Chooses the position of each value.
#pragma once

#include "passes/place/place.h"

namespace satura {

// For each live value, its slot: the instruction before which it goes, or itself if it stays. None for a
// value that is made on demand, just before a user that has no copy of it at hand: leaves, and what is
// rematerialized.
Table<Value, Value> schedule(Module& module, const Body& body, const Liveness& live,
                             const RegionTree& regions, const Table<Value, Value>& guards, Motion motion);

}  // namespace satura
