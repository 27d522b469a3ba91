// Draws with a graphics pipeline on lavapipe.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace satura::test {

struct Picture {
  std::vector<float> colours;      // Four for each pixel, averaged over its four samples.
  std::vector<uint32_t> captured;  // By transform feedback, in buffer 0.
};

// Six vertices with no attributes and no descriptors: two triangles, or two patches. Throws
// std::runtime_error.
Picture draw_on_lavapipe(std::span<const std::vector<uint32_t>> stages);

}  // namespace satura::test
