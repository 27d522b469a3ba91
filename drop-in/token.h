#pragma once

#include <spirv-tools/optimizer.hpp>

#include "satura/spirv_tools.h"

struct spvtools::Optimizer::PassToken::Impl {
  std::string name;
  satura::spvtools::PassToken pass;
  // Why `Run` must fail, if it must.
  std::string refusal = {};
};
