// The parts of a PipelineFactory that all its pipelines share.
#include "isa_stats/errors.h"
#include "isa_stats/pipeline.h"

namespace satura::isa {

VkFormat wideFormat(Scalar::Kind kind) {
  return kind == Scalar::Float ? VK_FORMAT_R32G32B32A32_SFLOAT
         : kind == Scalar::Int ? VK_FORMAT_R32G32B32A32_SINT
                               : VK_FORMAT_R32G32B32A32_UINT;
}

std::map<uint32_t, Scalar::Kind> vertexAttributes(const Interface& interface) {
  if (interface.stage == VK_SHADER_STAGE_VERTEX_BIT) return locationKinds(interface.inputs);
  std::map<uint32_t, Scalar::Kind> attributes{{0, Scalar::Float}};
  for (const Slot& slot : interface.inputs) attributes.emplace(attributes.size(), slot.scalar.kind);
  return attributes;
}

PipelineFactory::PipelineFactory(const Device& device, Interface interface, PipelineOptions options)
    : device_(device), interface_(std::move(interface)), options_(options) {
  createLayout();
  if (interface_.stage == VK_SHADER_STAGE_COMPUTE_BIT) return;
  attributes_ = vertexAttributes(interface_);
  if (isVertex()) {
    colors_[0] = Scalar::Float;
  } else {
    colors_ = locationKinds(interface_.outputs);
    if (options_.fullRasterState && interface_.perSample) samples_ = VK_SAMPLE_COUNT_4_BIT;
  }
  const VkPhysicalDeviceLimits& limits = device.properties.limits;
  if (attributes_.size() > limits.maxVertexInputAttributes) throw Unsupported("too many inputs");
  if (!colors_.empty() && colors_.rbegin()->first >= limits.maxColorAttachments)
    throw Unsupported("too many colour outputs");
  createRenderPass();
}

void PipelineFactory::createLayout() {
  std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets(1);
  for (const Resource& r : interface_.resources) {
    if (r.set >= device_.properties.limits.maxBoundDescriptorSets)
      throw Unsupported("descriptor set " + std::to_string(r.set));
    if (r.set >= sets.size()) sets.resize(r.set + 1);
    sets[r.set].push_back({r.binding, r.descriptor, r.count, interface_.stage});
  }
  for (const auto& bindings : sets) {
    const VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                               .bindingCount = uint32_t(bindings.size()),
                                               .pBindings = bindings.data()};
    check(vkCreateDescriptorSetLayout(device_.handle, &info, nullptr, &setLayouts.emplace_back()),
          "vkCreateDescriptorSetLayout");
  }
  pushConstantBytes = interface_.pushConstantType ? device_.properties.limits.maxPushConstantsSize : 0;
  const VkPushConstantRange range{interface_.stage, 0, pushConstantBytes};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = uint32_t(setLayouts.size()),
                                        .pSetLayouts = setLayouts.data(),
                                        .pushConstantRangeCount = pushConstantBytes != 0,
                                        .pPushConstantRanges = &range};
  check(vkCreatePipelineLayout(device_.handle, &info, nullptr, &layout), "vkCreatePipelineLayout");
}

void PipelineFactory::createRenderPass() {
  constexpr VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
  std::vector<VkAttachmentDescription> attachments;
  const auto attach = [&](std::vector<VkAttachmentReference>& list, uint32_t at, VkFormat format) {
    if (at >= list.size()) list.resize(at + 1, {VK_ATTACHMENT_UNUSED, general});
    list[at].attachment = attachments.size();
    attachments.push_back({0, format, samples_, VK_ATTACHMENT_LOAD_OP_LOAD, VK_ATTACHMENT_STORE_OP_STORE,
                           VK_ATTACHMENT_LOAD_OP_DONT_CARE, VK_ATTACHMENT_STORE_OP_DONT_CARE, general,
                           general});
  };
  std::vector<VkAttachmentReference> color, depth, input;
  for (const auto& [location, kind] : colors_) attach(color, location, wideFormat(kind));
  attach(depth, 0, kDepthFormat);
  for (const Resource& r : interface_.resources)
    if (r.descriptor == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT)
      for (uint32_t i = 0; i < r.count; ++i)
        attach(input, r.attachmentIndex + i, wideFormat(r.image.scalar.kind));

  const VkSubpassDescription subpass{.inputAttachmentCount = uint32_t(input.size()),
                                     .pInputAttachments = input.data(),
                                     .colorAttachmentCount = uint32_t(color.size()),
                                     .pColorAttachments = color.data(),
                                     .pDepthStencilAttachment = depth.data()};
  const uint32_t viewMask = 3;
  const VkRenderPassMultiviewCreateInfo views{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO,
                                              .subpassCount = 1,
                                              .pViewMasks = &viewMask};
  const VkRenderPassCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
      .pNext = options_.fullRasterState && interface_.multiview ? &views : nullptr,
      .attachmentCount = uint32_t(attachments.size()),
      .pAttachments = attachments.data(),
      .subpassCount = 1,
      .pSubpasses = &subpass};
  check(vkCreateRenderPass(device_.handle, &info, nullptr, &renderPass), "vkCreateRenderPass");
}

}  // namespace satura::isa
