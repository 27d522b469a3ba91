// What a dispatch and a draw on lavapipe have in common.
#pragma once

#include <vulkan/vulkan.h>

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace satura::test {

// Throws std::runtime_error.
void check(VkResult result, std::string_view action);

inline uint32_t count_of(const auto& items) { return static_cast<uint32_t>(items.size()); }

// It owns the objects of one submission.
class Job {
 public:
  struct HostBuffer {
    VkBuffer handle = VK_NULL_HANDLE;
    std::span<uint32_t> words;
  };

  Job();
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job();

  VkDevice device() const { return device_; }
  template <class Info, class Object>
  Object create(VkResult (*make)(VkDevice, const Info*, const VkAllocationCallbacks*, Object*),
                void (*destroy)(VkDevice, Object, const VkAllocationCallbacks*),
                const std::type_identity_t<Info>& info) {
    Object object{};
    check(make(device_, &info, nullptr, &object), "create an object");
    cleanups_.emplace_back([=, this] { destroy(device_, object, nullptr); });
    return object;
  }
  void own(VkPipeline pipeline);
  // Lavapipe has one type of memory, which the host sees.
  VkDeviceMemory allocate(VkDeviceSize size);
  HostBuffer upload(std::span<const uint32_t> words, VkBufferUsageFlags usage);
  VkShaderModule load(std::span<const uint32_t> module);
  // Waits for the commands.
  void submit(const std::function<void(VkCommandBuffer)>& record);

 private:
  VkDevice device_;
  VkQueue queue_;
  std::vector<std::function<void()>> cleanups_;
};

}  // namespace satura::test
