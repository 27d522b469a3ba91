// Checks placed code before it is written. Neither SPIR-V's validator nor a second reading would see these
// faults, so the checks always run. Both throw InternalError.
#pragma once

#include "passes/place/place.h"

namespace satura {

struct Unplaced {
  const Body& body;
  const Liveness& live;
  const RegionTree& regions;
  const Table<Value, Value>& guards;
};

struct Placed {
  Body body;
  Table<Value, Value> sources;  // The unplaced instruction that each is a copy of.
};

// That the effects keep their order, that nothing which can trap has left its guard, and that nothing which a
// derivative reads has gone into a branch.
void verify_motion(Module& module, const Unplaced& before, const Placed& after, Motion motion);

// That each operand dominates its user, that images and samplers are made in their user's block, and that
// invocations reconverge where the code needs it.
void verify_placed(const Module& module, const Body& body);

}  // namespace satura
