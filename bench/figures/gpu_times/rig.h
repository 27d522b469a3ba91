// All that a compute or fragment shader needs to run, and a clock around it.
#pragma once

#include "gpu_times/storage.h"
#include "isa_stats/pipeline.h"

namespace satura::isa {

class Rig {
 public:
  // A run has `size` by `size` invocations or pixels. Throws Unsupported.
  Rig(VkPhysicalDevice physical, const ModuleIndex& original, uint32_t size);

  VkPipeline compile(const Module& module) const { return factory_.compile(module); }
  // Each run starts from the same memory.
  double microseconds(VkPipeline pipeline) const;

 private:
  void createDescriptorSets();
  void writeDescriptors(const ModuleIndex& original, const Resource& resource);
  void createTargets();
  void recordWork() const;
  void recordBarrier() const;
  bool isCompute() const { return interface_.stage == VK_SHADER_STAGE_COMPUTE_BIT; }

  uint32_t size_;
  Interface interface_;
  Device device_;
  PipelineFactory factory_;
  Storage storage_;
  std::vector<VkDescriptorSet> sets_;
  std::string pushConstants_;
  VkBuffer vertices_ = VK_NULL_HANDLE;
  VkFramebuffer framebuffer_ = VK_NULL_HANDLE;
  VkQueue queue_;
  VkQueryPool timestamps_;
  VkCommandBuffer commands_;
  uint32_t timestampBits_;
};

}  // namespace satura::isa
