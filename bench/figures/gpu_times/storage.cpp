#include "gpu_times/storage.h"

#include <cstring>

#include "isa_stats/errors.h"
#include "isa_stats/pipeline.h"

namespace satura::isa {
namespace {

VkImageViewType viewTypeOf(const ImageType& type) {
  switch (type.dim) {
    case spv::Dim1D: return type.arrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
    case spv::Dim3D: return VK_IMAGE_VIEW_TYPE_3D;
    case spv::DimCube: return type.arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
    default: return type.arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
  }
}

}  // namespace

VkDeviceMemory Storage::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags properties) const {
  VkPhysicalDeviceMemoryProperties offered;
  vkGetPhysicalDeviceMemoryProperties(device_.physical, &offered);
  for (uint32_t type = 0; type < offered.memoryTypeCount; ++type) {
    if (!(needs.memoryTypeBits >> type & 1) || (properties & ~offered.memoryTypes[type].propertyFlags))
      continue;
    const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type};
    VkDeviceMemory memory;
    check(vkAllocateMemory(device_.handle, &info, nullptr, &memory), "vkAllocateMemory");
    return memory;
  }
  throw Unsupported("no memory of the right type");
}

VkBuffer Storage::createBuffer(VkDeviceSize size, const char* contents) const {
  const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .size = size,
                                .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                         VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                         VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                         VK_BUFFER_USAGE_VERTEX_BUFFER_BIT};
  VkBuffer buffer;
  check(vkCreateBuffer(device_.handle, &info, nullptr, &buffer), "vkCreateBuffer");
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device_.handle, buffer, &needs);
  VkDeviceMemory memory =
      allocate(needs, contents ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
                               : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  check(vkBindBufferMemory(device_.handle, buffer, memory, 0), "vkBindBufferMemory");
  if (!contents) return buffer;
  void* address;
  check(vkMapMemory(device_.handle, memory, 0, VK_WHOLE_SIZE, 0, &address), "vkMapMemory");
  std::memcpy(address, contents, size);
  return buffer;
}

VkBuffer Storage::addBuffer(const std::string& contents) {
  const VkDeviceSize size = contents.size();
  return buffers_.emplace_back(Buffer{createBuffer(size, contents.data()), createBuffer(size, nullptr), size})
      .used;
}

VkImageView Storage::addImage(const ImageType& type, VkFormat format, VkImageUsageFlags usage,
                              uint32_t size) {
  const bool isCube = type.dim == spv::DimCube, isVolume = type.dim == spv::Dim3D;
  const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .flags = isCube ? VkImageCreateFlags(VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT) : 0,
                               .imageType = type.dim == spv::Dim1D ? VK_IMAGE_TYPE_1D
                                            : isVolume             ? VK_IMAGE_TYPE_3D
                                                                   : VK_IMAGE_TYPE_2D,
                               .format = format,
                               .extent = {size, type.dim == spv::Dim1D ? 1 : size, isVolume ? 4U : 1U},
                               .mipLevels = 1,
                               .arrayLayers = isCube ? 6U : 1U,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = usage | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  VkImageFormatProperties limits;
  if (vkGetPhysicalDeviceImageFormatProperties(device_.physical, format, info.imageType, info.tiling,
                                               info.usage, info.flags, &limits) != VK_SUCCESS ||
      limits.maxExtent.width < size)
    throw Unsupported("an image that the device cannot make");
  VkImage image;
  check(vkCreateImage(device_.handle, &info, nullptr, &image), "vkCreateImage");
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device_.handle, image, &needs);
  check(vkBindImageMemory(device_.handle, image, allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0),
        "vkBindImageMemory");

  const VkImageAspectFlags aspect =
      format == kDepthFormat ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
  images_.push_back({image, {aspect, 0, 1, 0, info.arrayLayers}, type.scalar.kind == Scalar::Float});
  const VkImageViewCreateInfo viewInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                       .image = image,
                                       .viewType = viewTypeOf(type),
                                       .format = format,
                                       .subresourceRange = images_.back().range};
  VkImageView view;
  check(vkCreateImageView(device_.handle, &viewInfo, nullptr, &view), "vkCreateImageView");
  return view;
}

void Storage::recordReset(VkCommandBuffer commands) const {
  for (const Buffer& buffer : buffers_) {
    const VkBufferCopy all{.size = buffer.size};
    vkCmdCopyBuffer(commands, buffer.staged, buffer.used, 1, &all);
  }
  for (const auto& [image, range, isFloat] : images_) {
    const VkImageMemoryBarrier toGeneral{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                         .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                         .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                         .image = image,
                                         .subresourceRange = range};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0,
                         nullptr, 0, nullptr, 1, &toGeneral);
    const VkClearDepthStencilValue depth{0.5F, 0};
    const VkClearColorValue color = isFloat ? VkClearColorValue{.float32 = {0.75F, 0.5F, 0.25F, 1}}
                                            : VkClearColorValue{.uint32 = {3, 2, 1, 4}};
    if (range.aspectMask == VK_IMAGE_ASPECT_DEPTH_BIT)
      vkCmdClearDepthStencilImage(commands, image, VK_IMAGE_LAYOUT_GENERAL, &depth, 1, &range);
    else
      vkCmdClearColorImage(commands, image, VK_IMAGE_LAYOUT_GENERAL, &color, 1, &range);
  }
}

}  // namespace satura::isa
