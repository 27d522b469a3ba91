#include "api/target_env.h"

#include <algorithm>

#include "ir/spirv_names.h"
#include "support/bits.h"
#include "support/error.h"
#include "support/invalid_options.h"

namespace satura {
namespace {

struct Environment {
  std::string_view name;
  uint32_t minor;  // Of the newest version.
};

constexpr Environment kEnvironments[] = {{"vulkan1.0", 0},
                                         {"vulkan1.1", 3},
                                         {"vulkan1.1spv1.4", 4},
                                         {"vulkan1.2", 5},
                                         {"vulkan1.3", 6},
                                         {"vulkan1.4", 6},
                                         {"spv1.0", 0},
                                         {"spv1.1", 1},
                                         {"spv1.2", 2},
                                         {"spv1.3", 3},
                                         {"spv1.4", 4},
                                         {"spv1.5", 5},
                                         {"spv1.6", 6},
                                         {"opengl4.0", 0},
                                         {"opengl4.1", 0},
                                         {"opengl4.2", 0},
                                         {"opengl4.3", 0},
                                         {"opengl4.5", 0},
                                         {"opencl1.2", 0},
                                         {"opencl2.0", 0},
                                         {"opencl2.1", 0},
                                         {"opencl2.2", 2},
                                         {"opencl1.2embedded", 0},
                                         {"opencl2.0embedded", 0},
                                         {"opencl2.1embedded", 0},
                                         {"opencl2.2embedded", 2}};

}  // namespace

void check_target_env(std::string_view name, std::span<const uint32_t> words) {
  if (name.empty()) return;
  const auto known = std::ranges::find(kEnvironments, name, &Environment::name);
  if (known == std::end(kEnvironments)) {
    fail<InvalidOptions>(
        "unknown target environment {:?}: use vulkan1.0 to vulkan1.4, vulkan1.1spv1.4, spv1.0 to spv1.6, "
        "opengl4.x or opencl1.2 to opencl2.2",
        name);
  }
  if (words.size() < 2) return;
  const bool is_swapped = words[0] == byte_swap(spv::MagicNumber);
  const uint32_t version = is_swapped ? byte_swap(words[1]) : words[1];
  if ((is_swapped || words[0] == spv::MagicNumber) && version > (0x10000 | known->minor << 8)) {
    fail("the module is SPIR-V {}.{}, and {} takes 1.{} at most", version >> 16, (version >> 8) & 0xff, name,
         known->minor);
  }
}

}  // namespace satura
