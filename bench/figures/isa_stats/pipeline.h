// Pipelines whose layout, vertex inputs, attachments and partner stage come from an Interface.
#pragma once

#include "isa_stats/device.h"
#include "isa_stats/reflect.h"

namespace satura::isa {

constexpr uint32_t kAttributeBytes = 16;
constexpr VkFormat kDepthFormat = VK_FORMAT_D32_SFLOAT;

// The 4 x 32-bit format used for attributes and attachments.
VkFormat wideFormat(Scalar::Kind kind);

// By location. They are interleaved in vertex buffer 0, kAttributeBytes each.
std::map<uint32_t, Scalar::Kind> vertexAttributes(const Interface& interface);

struct PipelineOptions {
  VkPipelineCreateFlags flags = 0;
  bool fullRasterState = false;  // Multisampling and multiview, if the shader can tell.
  uint32_t targetSize = 32;      // Width and height of the viewport.
};

class PipelineFactory {
 public:
  PipelineFactory(const Device& device, Interface interface, PipelineOptions options);

  // Compiles the first entry point of `module`.
  VkPipeline compile(const Module& module) const;

  std::vector<VkDescriptorSetLayout> setLayouts;
  VkPipelineLayout layout;
  uint32_t pushConstantBytes;
  // Attachments: colour outputs by location, depth, then input attachments by binding.
  VkRenderPass renderPass = VK_NULL_HANDLE;

 private:
  void createLayout();
  void createRenderPass();
  VkPipelineShaderStageCreateInfo createStage(const Module& module, VkShaderStageFlagBits stage,
                                              const char* name) const;
  VkPipelineShaderStageCreateInfo createPartnerStage() const;
  std::vector<VkPipelineColorBlendAttachmentState> blendStates() const;
  VkPipeline compileGraphics(const VkPipelineShaderStageCreateInfo& stage) const;
  bool isVertex() const { return interface_.stage == VK_SHADER_STAGE_VERTEX_BIT; }

  const Device& device_;
  Interface interface_;
  PipelineOptions options_;
  std::map<uint32_t, Scalar::Kind> attributes_, colors_;
  VkSampleCountFlagBits samples_ = VK_SAMPLE_COUNT_1_BIT;
};

}  // namespace satura::isa
