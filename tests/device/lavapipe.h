// Runs compute shaders on Mesa's software device, which shares no code with satura.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

namespace satura::test {

using Buffer = std::vector<uint32_t>;

struct Dispatch {
  std::vector<Buffer> buffers;             // Storage buffers, by binding in set 0.
  std::map<uint32_t, uint32_t> constants;  // By SpecId.
  uint32_t groups = 1;
};

// Runs the entry point "main", and returns the buffers as it left them. Throws std::runtime_error.
std::vector<Buffer> run_on_lavapipe(std::span<const uint32_t> module, const Dispatch& dispatch);

}  // namespace satura::test
