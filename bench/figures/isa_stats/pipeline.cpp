#include "isa_stats/pipeline.h"

#include <algorithm>

#include "isa_stats/errors.h"
#include "isa_stats/partner.h"

namespace satura::isa {

VkPipeline PipelineFactory::compile(const Module& module) const {
  const ModuleIndex index(module);
  const EntryPoint entry = index.firstEntryPoint();
  if (stageOf(entry.model) != interface_.stage) throw Refused("stage differs from the original's");

  auto stage = createStage(module, interface_.stage, entry.name.c_str());
  if (interface_.stage != VK_SHADER_STAGE_COMPUTE_BIT) return compileGraphics(stage);

  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .flags = options_.flags,
                                         .stage = stage,
                                         .layout = layout};
  VkPipeline pipeline;
  check(vkCreateComputePipelines(device_.handle, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "vkCreateComputePipelines");
  return pipeline;
}

VkPipelineShaderStageCreateInfo PipelineFactory::createStage(const Module& module,
                                                             VkShaderStageFlagBits stage,
                                                             const char* name) const {
  const Words words = module.serialize();
  const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = 4 * words.size(),
                                      .pCode = words.data()};
  VkPipelineShaderStageCreateInfo result{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage, .pName = name};
  check(vkCreateShaderModule(device_.handle, &info, nullptr, &result.module), "vkCreateShaderModule");
  return result;
}

VkPipelineShaderStageCreateInfo PipelineFactory::createPartnerStage() const {
  if (!isVertex())
    return createStage(makeFeedingVertexShader(interface_.inputs), VK_SHADER_STAGE_VERTEX_BIT, "main");
  return createStage(makeConsumingFragmentShader(interface_.outputs), VK_SHADER_STAGE_FRAGMENT_BIT, "main");
}

std::vector<VkPipelineColorBlendAttachmentState> PipelineFactory::blendStates() const {
  if (colors_.empty()) return {};
  std::vector<VkPipelineColorBlendAttachmentState> states(colors_.rbegin()->first + 1,
                                                          {.colorWriteMask = 0xf});
  if (std::ranges::any_of(interface_.outputs, &Slot::blendIndex))
    states[0] = {VK_TRUE,
                 VK_BLEND_FACTOR_ONE,
                 VK_BLEND_FACTOR_SRC1_COLOR,
                 VK_BLEND_OP_ADD,
                 VK_BLEND_FACTOR_ONE,
                 VK_BLEND_FACTOR_SRC1_ALPHA,
                 VK_BLEND_OP_ADD,
                 0xf};
  return states;
}

VkPipeline PipelineFactory::compileGraphics(const VkPipelineShaderStageCreateInfo& stage) const {
  VkPipelineShaderStageCreateInfo stages[] = {stage, createPartnerStage()};
  if (!isVertex()) std::swap(stages[0], stages[1]);

  std::vector<VkVertexInputAttributeDescription> described;
  described.reserve(attributes_.size());
  for (const auto& [location, kind] : attributes_)
    described.push_back({location, 0, wideFormat(kind), uint32_t(described.size()) * kAttributeBytes});
  const VkVertexInputBindingDescription binding{0, uint32_t(described.size()) * kAttributeBytes};
  const VkPipelineVertexInputStateCreateInfo vertexInput{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = !described.empty(),
      .pVertexBindingDescriptions = &binding,
      .vertexAttributeDescriptionCount = uint32_t(described.size()),
      .pVertexAttributeDescriptions = described.data()};
  // Points keep a vertex shader's point size live.
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = isVertex() ? VK_PRIMITIVE_TOPOLOGY_POINT_LIST : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const uint32_t size = options_.targetSize;
  const VkViewport viewport{0, 0, float(size), float(size), 0, 1};
  const VkRect2D scissor{{}, {size, size}};
  const VkPipelineViewportStateCreateInfo viewports{
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &scissor};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,

      .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo multisample{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = samples_};
  const VkPipelineDepthStencilStateCreateInfo depth{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
      .depthTestEnable = VK_TRUE,
      .depthWriteEnable = VK_TRUE,
      .depthCompareOp = VK_COMPARE_OP_ALWAYS};
  const auto blends = blendStates();
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = uint32_t(blends.size()),
      .pAttachments = blends.data()};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .flags = options_.flags,
                                          .stageCount = 2,
                                          .pStages = stages,
                                          .pVertexInputState = &vertexInput,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &viewports,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &multisample,
                                          .pDepthStencilState = &depth,
                                          .pColorBlendState = &blend,
                                          .layout = layout,
                                          .renderPass = renderPass};
  VkPipeline pipeline;
  check(vkCreateGraphicsPipelines(device_.handle, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "vkCreateGraphicsPipelines");
  return pipeline;
}

}  // namespace satura::isa
