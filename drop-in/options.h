#pragma once

#include <spirv-tools/libspirv.h>

namespace satura::drop_in {

struct RunOptions {
  bool run_validator;
  spv_validator_options validator;
  bool preserve_bindings, preserve_spec_constants;
};

RunOptions read_options(spv_optimizer_options options);

}  // namespace satura::drop_in
