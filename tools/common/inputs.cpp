#include "common/inputs.h"

#include "common/module_file.h"
#include "common/system.h"
#include "support/error.h"
#include "support/invalid_options.h"

namespace satura::tool {

void refuse_to_replace(const std::string& output, std::span<const std::string> inputs) {
  if (output == "-") return;
  for (const std::string& input : inputs) {
    if (is_same_file(input, output)) fail<InvalidOptions>("it would replace an input: {}", input_name(input));
  }
}

}  // namespace satura::tool
