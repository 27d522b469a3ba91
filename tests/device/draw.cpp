#include "tests/device/draw.h"

#include <algorithm>
#include <array>
#include <bit>

#include "ir/spirv_names.h"
#include "spirv/edit/raw_module.h"
#include "tests/device/job.h"

namespace satura::test {
namespace {

constexpr uint32_t kSide = 16, kCapturedWords = 1024;
constexpr VkFormat kFormat = VK_FORMAT_R32G32B32A32_SFLOAT;
constexpr VkImageSubresourceRange kWhole{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
constexpr VkRect2D kArea{{}, {kSide, kSide}};

class DrawJob : Job {
 public:
  Picture run(std::span<const std::vector<uint32_t>> modules) {
    for (const std::vector<uint32_t>& module : modules) add_stage(module);
    VkPipeline pipeline = compile();
    const Target samples = add_target(VK_SAMPLE_COUNT_4_BIT), resolved = add_target(VK_SAMPLE_COUNT_1_BIT);
    const HostBuffer pixels =
        upload(std::vector<uint32_t>(size_t{4} * kSide * kSide), VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    const HostBuffer captured =
        upload(std::vector<uint32_t>(kCapturedWords), VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT);
    submit([&](VkCommandBuffer commands) {
      for (VkImage image : {samples.image, resolved.image}) wait(commands, image, VK_IMAGE_LAYOUT_UNDEFINED);
      begin(commands, samples, resolved);
      vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
      draw(commands, captured.handle);
      vkCmdEndRendering(commands);
      wait(commands, resolved.image, VK_IMAGE_LAYOUT_GENERAL);
      const VkBufferImageCopy all{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                  .imageExtent = {kSide, kSide, 1}};
      vkCmdCopyImageToBuffer(commands, resolved.image, VK_IMAGE_LAYOUT_GENERAL, pixels.handle, 1, &all);
    });
    Picture picture{.captured = {captured.words.begin(), captured.words.end()}};
    for (const uint32_t word : pixels.words) picture.colours.push_back(std::bit_cast<float>(word));
    return picture;
  }

 private:
  struct Target {
    VkImage image;
    VkImageView view;
  };

  void add_stage(std::span<const uint32_t> words) {
    const RawModule module(words);
    for (const RawInstruction& inst : module.instructions) {
      captures_ |= inst.opcode() == spv::OpExecutionMode && inst[2] == spv::ExecutionModeXfb;
      if (inst.opcode() != spv::OpEntryPoint) continue;
      tessellates_ |= inst[1] == spv::ExecutionModelTessellationControl;
      // The first five models are in the order of the stages' bits.
      stages_.push_back({.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                         .stage = static_cast<VkShaderStageFlagBits>(1U << inst[1]),
                         .module = load(words),
                         .pName = "main"});
    }
  }

  VkPipeline compile() {
    const VkPipelineVertexInputStateCreateInfo attributes{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = tessellates_ ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineTessellationStateCreateInfo patches{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, .patchControlPoints = 3};
    const VkViewport viewport{0, 0, kSide, kSide, 0, 1};
    const VkPipelineViewportStateCreateInfo view{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .pViewports = &viewport,
        .scissorCount = 1,
        .pScissors = &kArea};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo sampling{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_4_BIT};
    const VkPipelineColorBlendAttachmentState replace{.colorWriteMask = 0xf};
    const VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &replace};
    const VkPipelineRenderingCreateInfo formats{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                .colorAttachmentCount = 1,
                                                .pColorAttachmentFormats = &kFormat};
    const VkGraphicsPipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &formats,
        .stageCount = count_of(stages_),
        .pStages = stages_.data(),
        .pVertexInputState = &attributes,
        .pInputAssemblyState = &assembly,
        .pTessellationState = tessellates_ ? &patches : nullptr,
        .pViewportState = &view,
        .pRasterizationState = &raster,
        .pMultisampleState = &sampling,
        .pColorBlendState = &blend,
        .layout = create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                         {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO})};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vkCreateGraphicsPipelines(device(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
          "compile the pipeline");
    own(pipeline);
    return pipeline;
  }

  Target add_target(VkSampleCountFlagBits samples) {
    VkImage image = create(vkCreateImage, vkDestroyImage,
                           {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                            .imageType = VK_IMAGE_TYPE_2D,
                            .format = kFormat,
                            .extent = {kSide, kSide, 1},
                            .mipLevels = 1,
                            .arrayLayers = 1,
                            .samples = samples,
                            .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT});
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device(), image, &needs);
    check(vkBindImageMemory(device(), image, allocate(needs.size), 0), "bind memory");
    return {image, create(vkCreateImageView, vkDestroyImageView,
                          {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                           .image = image,
                           .viewType = VK_IMAGE_VIEW_TYPE_2D,
                           .format = kFormat,
                           .subresourceRange = kWhole})};
  }

  static void wait(VkCommandBuffer commands, VkImage image, VkImageLayout old_layout) {
    const VkImageMemoryBarrier barrier{
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = old_layout,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .image = image,
        .subresourceRange = kWhole};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                         0, nullptr, 0, nullptr, 1, &barrier);
  }

  static void begin(VkCommandBuffer commands, const Target& samples, const Target& resolved) {
    const VkRenderingAttachmentInfo colour{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                           .imageView = samples.view,
                                           .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                           .resolveMode = VK_RESOLVE_MODE_AVERAGE_BIT,
                                           .resolveImageView = resolved.view,
                                           .resolveImageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                           .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                               .renderArea = kArea,
                               .layerCount = 1,
                               .colorAttachmentCount = 1,
                               .pColorAttachments = &colour};
    vkCmdBeginRendering(commands, &info);
  }

  template <class Function>
  Function extension(const char* name) const {
    return reinterpret_cast<Function>(vkGetDeviceProcAddr(device(), name));
  }

  void draw(VkCommandBuffer commands, VkBuffer captured) const {
    const VkDeviceSize start = 0, size = kCapturedWords * sizeof(uint32_t);
    if (captures_) {
      extension<PFN_vkCmdBindTransformFeedbackBuffersEXT>("vkCmdBindTransformFeedbackBuffersEXT")(
          commands, 0, 1, &captured, &start, &size);
      extension<PFN_vkCmdBeginTransformFeedbackEXT>("vkCmdBeginTransformFeedbackEXT")(commands, 0, 0, nullptr,
                                                                                      nullptr);
    }
    vkCmdDraw(commands, 6, 1, 0, 0);
    if (captures_)
      extension<PFN_vkCmdEndTransformFeedbackEXT>("vkCmdEndTransformFeedbackEXT")(commands, 0, 0, nullptr,
                                                                                  nullptr);
  }

  std::vector<VkPipelineShaderStageCreateInfo> stages_;
  bool captures_ = false, tessellates_ = false;
};

}  // namespace

Picture draw_on_lavapipe(std::span<const std::vector<uint32_t>> stages) { return DrawJob().run(stages); }

}  // namespace satura::test
