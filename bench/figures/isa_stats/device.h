// A Vulkan device with every optional feature that it offers switched on.
// Each job runs in a child process (see isolate.h), so Vulkan objects are never destroyed.
#pragma once

#include <vulkan/vulkan.h>

#include <string>

namespace satura::isa {

// The first physical device whose name contains `namePart`.
VkPhysicalDevice findDevice(const std::string& namePart);

struct Device {
  // A robust one survives a shader that reads or writes out of bounds.
  explicit Device(VkPhysicalDevice device, bool isRobust = false);

  VkPhysicalDevice physical;
  VkPhysicalDeviceProperties properties;
  VkDevice handle;
};

// Throws Refused unless `result` is VK_SUCCESS.
void check(VkResult result, const char* what);

}  // namespace satura::isa
