// The scalar instructions that drivers make of each op.
#pragma once

#include <boost/container/static_vector.hpp>

#include "egraph/cost/machine.h"
#include "ir/module.h"

namespace satura {

using LaneSteps = boost::container::static_vector<StepId, kMaxLanes>;

// For a computed instruction. `operands` holds the lanes of each argument.
LaneSteps lower(Machine& machine, const Types& types, const Inst& inst,
                std::span<const std::span<const StepId>> operands);

}  // namespace satura
