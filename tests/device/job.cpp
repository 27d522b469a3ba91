#include "tests/device/job.h"

#include <algorithm>
#include <array>

#include "support/error.h"

namespace satura::test {
namespace {

// It lives as long as the process, with all the features that it has.
struct Device {
  Device();

  VkInstance instance = VK_NULL_HANDLE;
  VkDevice handle = VK_NULL_HANDLE;
  VkQueue queue = VK_NULL_HANDLE;
};

Device::Device() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo instance_info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                           .pApplicationInfo = &application};
  check(vkCreateInstance(&instance_info, nullptr, &instance), "start");
  std::array<VkPhysicalDevice, 16> all{};
  uint32_t count = all.size();
  check(vkEnumeratePhysicalDevices(instance, &count, all.data()), "list its devices");
  const auto* physical = std::find_if(all.begin(), all.begin() + count, [](VkPhysicalDevice candidate) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(candidate, &properties);
    return std::string_view(properties.deviceName).starts_with("llvmpipe");
  });
  if (physical == all.begin() + count)
    fail<std::runtime_error>("lavapipe is missing: install mesa-vulkan-drivers");

  VkPhysicalDeviceTransformFeedbackFeaturesEXT feedback{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT};
  VkPhysicalDeviceVulkan13Features newest{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                          .pNext = &feedback};
  VkPhysicalDeviceVulkan12Features newer{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                         .pNext = &newest};
  const char* const extension = VK_EXT_TRANSFORM_FEEDBACK_EXTENSION_NAME;
  VkPhysicalDeviceFeatures2 features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &newer};
  vkGetPhysicalDeviceFeatures2(*physical, &features);
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue_info{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue_info,
                                .enabledExtensionCount = 1,
                                .ppEnabledExtensionNames = &extension};
  check(vkCreateDevice(*physical, &info, nullptr, &handle), "open lavapipe");
  vkGetDeviceQueue(handle, 0, 0, &queue);
}

const Device& lavapipe() {
  static const Device kDevice;
  return kDevice;
}

}  // namespace

void check(VkResult result, std::string_view action) {
  if (result != VK_SUCCESS)
    fail<std::runtime_error>("Vulkan cannot {}: error {}", action, static_cast<int>(result));
}

Job::Job() : device_(lavapipe().handle), queue_(lavapipe().queue) {}

Job::~Job() {
  std::for_each(cleanups_.rbegin(), cleanups_.rend(), [](const auto& cleanup) { cleanup(); });
}

void Job::own(VkPipeline pipeline) {
  cleanups_.emplace_back([=, this] { vkDestroyPipeline(device_, pipeline, nullptr); });
}

VkDeviceMemory Job::allocate(VkDeviceSize size) {
  return create(vkAllocateMemory, vkFreeMemory,
                {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = size});
}

Job::HostBuffer Job::upload(std::span<const uint32_t> words, VkBufferUsageFlags usage) {
  VkBuffer buffer =
      create(vkCreateBuffer, vkDestroyBuffer,
             {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = words.size_bytes(), .usage = usage});
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device_, buffer, &needs);
  VkDeviceMemory memory = allocate(needs.size);
  check(vkBindBufferMemory(device_, buffer, memory, 0), "bind memory");
  void* data = nullptr;
  check(vkMapMemory(device_, memory, 0, words.size_bytes(), 0, &data), "map memory");
  const std::span mapped(static_cast<uint32_t*>(data), words.size());
  std::ranges::copy(words, mapped.begin());
  return {buffer, mapped};
}

VkShaderModule Job::load(std::span<const uint32_t> module) {
  return create(vkCreateShaderModule, vkDestroyShaderModule,
                {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                 .codeSize = module.size_bytes(),
                 .pCode = module.data()});
}

void Job::submit(const std::function<void(VkCommandBuffer)>& record) {
  VkCommandPool pool = create(vkCreateCommandPool, vkDestroyCommandPool,
                              {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO});
  const VkCommandBufferAllocateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
  VkCommandBuffer commands = VK_NULL_HANDLE;
  check(vkAllocateCommandBuffers(device_, &info, &commands), "allocate commands");
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(commands, &begin), "record commands");
  record(commands);
  check(vkEndCommandBuffer(commands), "record commands");
  const VkSubmitInfo submission{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  check(vkQueueSubmit(queue_, 1, &submission, VK_NULL_HANDLE), "submit commands");
  check(vkQueueWaitIdle(queue_), "run the shader");
}

}  // namespace satura::test
