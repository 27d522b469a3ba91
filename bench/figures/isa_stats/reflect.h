// What the first entry point of a module needs from a pipeline.
#pragma once

#include <vulkan/vulkan.h>

#include <array>

#include "isa_stats/module_index.h"

namespace satura::isa {

// One scalar or vector of a stage's input or output interface.
struct Slot {
  uint32_t location, component, count;
  Scalar scalar;
  uint32_t blendIndex = 0;
};

struct BuiltInOutput {
  spv::BuiltIn which;
  uint32_t count;  // Of scalars.
};

struct ImageType {
  Scalar scalar;
  spv::Dim dim = spv::Dim2D;
  bool arrayed = false, multisampled = false;
  spv::ImageFormat format = spv::ImageFormatUnknown;
};

struct Resource {
  uint32_t set, binding, count;
  VkDescriptorType descriptor;
  Id type;  // Of one descriptor.
  std::string name;
  ImageType image;
  uint32_t attachmentIndex = 0;
};

struct Interface {
  VkShaderStageFlagBits stage;
  std::vector<Slot> inputs, outputs;
  std::vector<BuiltInOutput> builtInOutputs;  // Only those that the code refers to.
  std::vector<Resource> resources;            // Likewise; one for each set and binding.
  Id pushConstantType = 0;
  std::array<uint32_t, 3> localSize{1, 1, 1};
  bool perSample = false, multiview = false;
};

// Throws Unsupported for stages other than vertex, fragment and compute.
VkShaderStageFlagBits stageOf(spv::ExecutionModel model);

Interface reflect(const ModuleIndex& index);

// For each location in use, the scalar kind there. Dual-source outputs are left out.
std::map<uint32_t, Scalar::Kind> locationKinds(const std::vector<Slot>& slots);

}  // namespace satura::isa
