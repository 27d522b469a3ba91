// Generated shaders that sit next to the shader under test and keep its whole interface live.
#pragma once

#include "isa_stats/reflect.h"

namespace satura::isa {

// A vertex shader that copies float attribute 0 to the position and attribute 1 + n, a
// four-component vector of the slot's kind, to slot n.
Module makeFeedingVertexShader(const std::vector<Slot>& fragmentInputs);

// A fragment shader that adds up all the slots into colour output 0.
Module makeConsumingFragmentShader(const std::vector<Slot>& vertexOutputs);

}  // namespace satura::isa
