// Random float programs, in the style of lighting, geometry and machine learning.
#pragma once

#include <string>

#include "tests/support/choices.h"

namespace satura::test {

// IR text of a compute shader that ends in a buffer, or of a fragment shader that ends in a colour. It nests
// and chains the expressions of float_shapes.h, at times through branches, loops, calls and locals.
std::string random_float_program(Choices& choices);

}  // namespace satura::test
