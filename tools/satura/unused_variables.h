// What an application need no longer bind or supply.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace satura::tool {

struct UnusedVariables {
  struct Binding {
    uint32_t set = 0, binding = 0;
    std::string name;
  };
  struct Input {
    uint32_t location = 0, component = 0;
    std::string name;
  };

  std::vector<Binding> bindings;
  std::vector<Input> inputs;
};

// Those that the input declares and the output does not use, in order. Both must be modules that satura can
// read.
UnusedVariables find_unused_variables(std::span<const uint32_t> input, std::span<const uint32_t> output);

}  // namespace satura::tool
