// Buffers and images in the device's own memory, which can be put back as they were.
#pragma once

#include "isa_stats/device.h"
#include "isa_stats/reflect.h"

namespace satura::isa {

class Storage {
 public:
  explicit Storage(const Device& device) : device_(device) {}

  VkBuffer addBuffer(const std::string& contents);
  // `size` is its width and height. Throws Unsupported for a format that the device cannot use so.
  VkImageView addImage(const ImageType& type, VkFormat format, VkImageUsageFlags usage, uint32_t size);
  void recordReset(VkCommandBuffer commands) const;

 private:
  struct Buffer {
    VkBuffer staged, used;
    VkDeviceSize size;
  };
  struct Image {
    VkImage image;
    VkImageSubresourceRange range;
    bool isFloat;
  };

  VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags properties) const;
  // With contents, it is one that the host can see.
  VkBuffer createBuffer(VkDeviceSize size, const char* contents) const;

  const Device& device_;
  std::vector<Buffer> buffers_;
  std::vector<Image> images_;
};

}  // namespace satura::isa
