// What becomes of stored values once the shader has ended.
#pragma once

#include "ir/module.h"

namespace satura {

enum class OutsideUse : uint8_t {
  none,      // The memory ends with the invocation or its workgroup.
  colour,    // A fragment shader's output at a location.
  geometry,  // `Position` or a tessellation level, on which separate draws and patches must agree.
  data,      // A buffer, a varying, depth: anything may read it.
};

OutsideUse use_outside(const Module& module, const Body& body, Value pointer);

// Whether the instruction writes a texel to an image with a colour format, such as `rgba8` or `rgba16f`.
bool is_colour_write(const Module& module, Form form, Type first_operand);

}  // namespace satura
