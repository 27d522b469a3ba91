#include "gpu_times/rig.h"

#include <algorithm>
#include <bit>

#include "gpu_times/contents.h"
#include "isa_stats/errors.h"

namespace satura::isa {
namespace {

Interface timedInterface(const ModuleIndex& original) {
  Interface interface = reflect(original);
  if (interface.stage == VK_SHADER_STAGE_VERTEX_BIT) throw Unsupported("vertex stage");
  if (original.hasCapability(spv::CapabilityPhysicalStorageBufferAddresses))
    throw Unsupported("buffer device address");
  for (const Inst& inst : original.module().code)
    if (inst.op == spv::OpImageSampleDrefImplicitLod || inst.op == spv::OpImageSampleDrefExplicitLod ||
        inst.op == spv::OpImageSampleProjDrefImplicitLod ||
        inst.op == spv::OpImageSampleProjDrefExplicitLod || inst.op == spv::OpImageDrefGather)
      throw Unsupported("depth comparison");
  for (const Resource& resource : interface.resources)
    if (resource.image.dim == spv::DimBuffer || resource.image.dim == spv::DimSubpassData ||
        resource.image.multisampled || resource.image.scalar.bytes == 8)
      throw Unsupported("texel buffer, input attachment, multisampled or 64-bit image");
  return interface;
}

VkFormat formatOf(const ImageType& image) {
  switch (image.format) {
    case spv::ImageFormatUnknown:
      return image.scalar.kind == Scalar::Float ? VK_FORMAT_R8G8B8A8_UNORM : wideFormat(image.scalar.kind);
    case spv::ImageFormatRgba32f:
    case spv::ImageFormatRgba32i:
    case spv::ImageFormatRgba32ui: return wideFormat(image.scalar.kind);
    case spv::ImageFormatRgba16f: return VK_FORMAT_R16G16B16A16_SFLOAT;
    case spv::ImageFormatRgba8: return VK_FORMAT_R8G8B8A8_UNORM;
    case spv::ImageFormatRgba8ui: return VK_FORMAT_R8G8B8A8_UINT;
    case spv::ImageFormatRg32f: return VK_FORMAT_R32G32_SFLOAT;
    case spv::ImageFormatRg16f: return VK_FORMAT_R16G16_SFLOAT;
    case spv::ImageFormatR32f: return VK_FORMAT_R32_SFLOAT;
    case spv::ImageFormatR32i: return VK_FORMAT_R32_SINT;
    case spv::ImageFormatR32ui: return VK_FORMAT_R32_UINT;
    case spv::ImageFormatR16f: return VK_FORMAT_R16_SFLOAT;
    case spv::ImageFormatR8: return VK_FORMAT_R8_UNORM;
    default: throw Unsupported("image format " + std::to_string(image.format));
  }
}

// One triangle over the whole target, across which each float input goes from 0 to 1.
std::string coveringTriangle(const Interface& interface) {
  std::string bytes;
  for (const auto& [x, y] : {std::pair(0.F, 0.F), {2.F, 0.F}, {0.F, 2.F}}) {
    for (const auto& [location, kind] : vertexAttributes(interface)) {
      const std::array lanes =
          location == 0 ? std::array{2 * x - 1, 2 * y - 1, 0.5F, 1.F} : std::array{x, y, 0.5F, 1.F};
      for (const float lane : lanes) {
        const uint32_t word = kind == Scalar::Float ? std::bit_cast<uint32_t>(lane) : 1;
        bytes.append(reinterpret_cast<const char*>(&word), sizeof word);
      }
    }
  }
  return bytes;
}

}  // namespace

Rig::Rig(VkPhysicalDevice physical, const ModuleIndex& original, uint32_t size)
    : size_(size),
      interface_(timedInterface(original)),
      device_(physical, true),
      factory_(device_, interface_, {.targetSize = size}),
      storage_(device_) {
  VkQueueFamilyProperties family;
  uint32_t count = 1;
  vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, &family);
  timestampBits_ = family.timestampValidBits;
  if (!timestampBits_) throw Unsupported("the device has no timestamps");

  createDescriptorSets();
  for (const Resource& resource : interface_.resources) writeDescriptors(original, resource);
  if (interface_.pushConstantType)
    pushConstants_ = bufferContents(original, interface_.pushConstantType, factory_.pushConstantBytes);
  if (!isCompute()) createTargets();

  vkGetDeviceQueue(device_.handle, 0, 0, &queue_);
  const VkQueryPoolCreateInfo queries{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                      .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                      .queryCount = 2};
  check(vkCreateQueryPool(device_.handle, &queries, nullptr, &timestamps_), "vkCreateQueryPool");
  const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
  VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                   .commandBufferCount = 1};
  check(vkCreateCommandPool(device_.handle, &pool, nullptr, &info.commandPool), "vkCreateCommandPool");
  check(vkAllocateCommandBuffers(device_.handle, &info, &commands_), "vkAllocateCommandBuffers");
}

void Rig::createDescriptorSets() {
  std::vector<VkDescriptorPoolSize> sizes = {{VK_DESCRIPTOR_TYPE_SAMPLER, 1}};  // A pool may not be empty.
  for (const Resource& resource : interface_.resources)
    sizes.push_back({resource.descriptor, resource.count});
  sets_.resize(factory_.setLayouts.size());
  const VkDescriptorPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .maxSets = uint32_t(sets_.size()),
                                        .poolSizeCount = uint32_t(sizes.size()),
                                        .pPoolSizes = sizes.data()};
  VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                   .descriptorSetCount = uint32_t(sets_.size()),
                                   .pSetLayouts = factory_.setLayouts.data()};
  check(vkCreateDescriptorPool(device_.handle, &pool, nullptr, &info.descriptorPool),
        "vkCreateDescriptorPool");
  check(vkAllocateDescriptorSets(device_.handle, &info, sets_.data()), "vkAllocateDescriptorSets");
}

// All elements of an array of descriptors are one resource.
void Rig::writeDescriptors(const ModuleIndex& original, const Resource& resource) {
  VkDescriptorImageInfo image{.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
  VkDescriptorBufferInfo buffer{.range = VK_WHOLE_SIZE};
  const VkPhysicalDeviceLimits& limits = device_.properties.limits;
  if (resource.descriptor == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER) {
    buffer.buffer = storage_.addBuffer(bufferContents(original, resource.type, limits.maxUniformBufferRange));
  } else if (resource.descriptor == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER) {
    const uint64_t bytes = std::min<uint64_t>(uint64_t{16} * size_ * size_, limits.maxStorageBufferRange);
    buffer.buffer = storage_.addBuffer(bufferContents(original, resource.type, bytes));
  } else {
    const bool isStored = resource.descriptor == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    if (resource.descriptor != VK_DESCRIPTOR_TYPE_SAMPLER)
      image.imageView =
          storage_.addImage(resource.image, formatOf(resource.image),
                            isStored ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT, size_);
    const VkFilter filter =
        resource.image.scalar.kind == Scalar::Float ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
    const VkSamplerCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .magFilter = filter, .minFilter = filter};
    check(vkCreateSampler(device_.handle, &info, nullptr, &image.sampler), "vkCreateSampler");
  }
  for (uint32_t i = 0; i < resource.count; ++i) {
    const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     nullptr,
                                     sets_[resource.set],
                                     resource.binding,
                                     i,
                                     1,
                                     resource.descriptor,
                                     &image,
                                     &buffer};
    vkUpdateDescriptorSets(device_.handle, 1, &write, 0, nullptr);
  }
}

void Rig::createTargets() {
  vertices_ = storage_.addBuffer(coveringTriangle(interface_));
  std::vector<VkImageView> views;
  for (const auto& [location, kind] : locationKinds(interface_.outputs))
    views.push_back(
        storage_.addImage({{kind}}, wideFormat(kind), VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, size_));
  views.push_back(storage_.addImage({}, kDepthFormat, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, size_));
  const VkFramebufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                     .renderPass = factory_.renderPass,
                                     .attachmentCount = uint32_t(views.size()),
                                     .pAttachments = views.data(),
                                     .width = size_,
                                     .height = size_,
                                     .layers = 1};
  check(vkCreateFramebuffer(device_.handle, &info, nullptr, &framebuffer_), "vkCreateFramebuffer");
}

void Rig::recordWork() const {
  if (isCompute()) {
    const auto groups = [&](uint32_t extent) { return std::max(1U, size_ / std::max(1U, extent)); };
    vkCmdDispatch(commands_, groups(interface_.localSize[0]), groups(interface_.localSize[1]), 1);
    return;
  }
  const VkDeviceSize offset = 0;
  vkCmdBindVertexBuffers(commands_, 0, 1, &vertices_, &offset);
  const VkRenderPassBeginInfo begin{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                    .renderPass = factory_.renderPass,
                                    .framebuffer = framebuffer_,
                                    .renderArea = {{}, {size_, size_}}};
  vkCmdBeginRenderPass(commands_, &begin, VK_SUBPASS_CONTENTS_INLINE);
  vkCmdDraw(commands_, 3, 1, 0, 0);
  vkCmdEndRenderPass(commands_);
}

void Rig::recordBarrier() const {
  const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                                VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                       1, &barrier, 0, nullptr, 0, nullptr);
}

double Rig::microseconds(VkPipeline pipeline) const {
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(commands_, &begin), "vkBeginCommandBuffer");
  vkCmdResetQueryPool(commands_, timestamps_, 0, 2);
  storage_.recordReset(commands_);
  const auto point = isCompute() ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
  vkCmdBindPipeline(commands_, point, pipeline);
  vkCmdBindDescriptorSets(commands_, point, factory_.layout, 0, sets_.size(), sets_.data(), 0, nullptr);
  if (!pushConstants_.empty())
    vkCmdPushConstants(commands_, factory_.layout, interface_.stage, 0,
                       std::min<uint32_t>(pushConstants_.size(), factory_.pushConstantBytes),
                       pushConstants_.data());
  for (const uint32_t query : {0, 1}) {
    if (query == 1) recordWork();
    recordBarrier();
    vkCmdWriteTimestamp(commands_, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_, query);
  }
  check(vkEndCommandBuffer(commands_), "vkEndCommandBuffer");

  const VkSubmitInfo submit{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_};
  check(vkQueueSubmit(queue_, 1, &submit, VK_NULL_HANDLE), "vkQueueSubmit");
  check(vkQueueWaitIdle(queue_), "vkQueueWaitIdle");
  std::array<uint64_t, 2> ticks{};
  check(vkGetQueryPoolResults(device_.handle, timestamps_, 0, 2, sizeof ticks, ticks.data(), sizeof ticks[0],
                              VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
        "vkGetQueryPoolResults");
  const uint64_t elapsed = (ticks[1] - ticks[0]) & (UINT64_MAX >> (64 - timestampBits_));
  return 1e-3 * device_.properties.limits.timestampPeriod * static_cast<double>(elapsed);
}

}  // namespace satura::isa
