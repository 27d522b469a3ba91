#include "tests/device/lavapipe.h"

#include <vulkan/vulkan.h>

#include <algorithm>
#include <array>
#include <functional>
#include <string_view>

#include "support/error.h"

namespace satura::test {
namespace {

void check(VkResult result, std::string_view action) {
  if (result != VK_SUCCESS)
    fail<std::runtime_error>("Vulkan cannot {}: error {}", action, static_cast<int>(result));
}

uint32_t count_of(const auto& items) { return static_cast<uint32_t>(items.size()); }

// It lives as long as the process, with all the features that it has.
struct Device {
  Device() {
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

    VkPhysicalDeviceVulkan12Features newer{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    VkPhysicalDeviceFeatures2 features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                       .pNext = &newer};
    vkGetPhysicalDeviceFeatures2(*physical, &features);
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue_info{
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .pNext = &features,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue_info};
    check(vkCreateDevice(*physical, &info, nullptr, &handle), "open lavapipe");
    vkGetDeviceQueue(handle, 0, 0, &queue);
  }

  VkInstance instance = VK_NULL_HANDLE;
  VkDevice handle = VK_NULL_HANDLE;
  VkQueue queue = VK_NULL_HANDLE;
};

// The objects of one dispatch.
class Job {
 public:
  explicit Job(const Device& device) : device_(device.handle), queue_(device.queue) {}
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job() {
    std::for_each(cleanups_.rbegin(), cleanups_.rend(), [](const auto& cleanup) { cleanup(); });
  }

  std::vector<Buffer> run(std::span<const uint32_t> module, const Dispatch& dispatch) {
    for (const Buffer& buffer : dispatch.buffers) upload(buffer);
    describe_buffers();
    submit(compile(module, dispatch.constants), dispatch.groups);
    std::vector<Buffer> results;
    results.reserve(mapped_.size());
    for (const std::span<const uint32_t> words : mapped_) results.emplace_back(words.begin(), words.end());
    return results;
  }

 private:
  template <class Info, class Object>
  Object create(VkResult (*make)(VkDevice, const Info*, const VkAllocationCallbacks*, Object*),
                void (*destroy)(VkDevice, Object, const VkAllocationCallbacks*),
                const std::type_identity_t<Info>& info) {
    Object object{};
    check(make(device_, &info, nullptr, &object), "create an object");
    cleanups_.emplace_back([=, this] { destroy(device_, object, nullptr); });
    return object;
  }

  // Lavapipe has one type of memory, which the host sees.
  void upload(const Buffer& words) {
    const VkDeviceSize size = words.size() * sizeof(uint32_t);
    VkBuffer buffer = create(vkCreateBuffer, vkDestroyBuffer,
                             {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                              .size = size,
                              .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT});
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device_, buffer, &needs);
    VkDeviceMemory memory =
        create(vkAllocateMemory, vkFreeMemory,
               {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size});
    check(vkBindBufferMemory(device_, buffer, memory, 0), "bind memory");
    void* data = nullptr;
    check(vkMapMemory(device_, memory, 0, size, 0, &data), "map memory");
    std::ranges::copy(words, mapped_.emplace_back(static_cast<uint32_t*>(data), words.size()).begin());
    buffers_.push_back({buffer, 0, size});
  }

  void describe_buffers() {
    constexpr VkDescriptorType kType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    while (bindings.size() < buffers_.size())
      bindings.push_back({count_of(bindings), kType, 1, VK_SHADER_STAGE_COMPUTE_BIT});
    VkDescriptorSetLayout set_layout = create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                                              {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                               .bindingCount = count_of(bindings),
                                               .pBindings = bindings.data()});
    layout_ = create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                     {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                      .setLayoutCount = 1,
                      .pSetLayouts = &set_layout});
    const VkDescriptorPoolSize room{kType, count_of(bindings)};
    VkDescriptorPool pool = create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                   {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                    .maxSets = 1,
                                    .poolSizeCount = 1,
                                    .pPoolSizes = &room});
    const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                           .descriptorPool = pool,
                                           .descriptorSetCount = 1,
                                           .pSetLayouts = &set_layout};
    check(vkAllocateDescriptorSets(device_, &info, &set_), "allocate descriptors");
    for (uint32_t i = 0; i < buffers_.size(); ++i) {
      const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                       .dstSet = set_,
                                       .dstBinding = i,
                                       .descriptorCount = 1,
                                       .descriptorType = kType,
                                       .pBufferInfo = &buffers_[i]};
      vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);
    }
  }

  VkPipeline compile(std::span<const uint32_t> module, const std::map<uint32_t, uint32_t>& constants) {
    std::vector<VkSpecializationMapEntry> entries;
    Buffer values;
    for (const auto& [id, value] : constants) {
      entries.push_back({id, count_of(values) * uint32_t{sizeof(value)}, sizeof(value)});
      values.push_back(value);
    }
    const VkSpecializationInfo specialization{count_of(entries), entries.data(),
                                              std::span(values).size_bytes(), values.data()};
    VkShaderModule shader = create(vkCreateShaderModule, vkDestroyShaderModule,
                                   {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                    .codeSize = module.size_bytes(),
                                    .pCode = module.data()});
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = shader,
                  .pName = "main",
                  .pSpecializationInfo = &specialization},
        .layout = layout_};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vkCreateComputePipelines(device_, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
          "compile the shader");
    cleanups_.emplace_back([=, this] { vkDestroyPipeline(device_, pipeline, nullptr); });
    return pipeline;
  }

  void submit(VkPipeline pipeline, uint32_t groups) {
    VkCommandPool pool = create(vkCreateCommandPool, vkDestroyCommandPool,
                                {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO});
    const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = pool,
                                           .commandBufferCount = 1};
    VkCommandBuffer commands = VK_NULL_HANDLE;
    check(vkAllocateCommandBuffers(device_, &info, &commands), "allocate commands");
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(commands, &begin), "record commands");
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &set_, 0, nullptr);
    vkCmdDispatch(commands, groups, 1, 1);
    check(vkEndCommandBuffer(commands), "record commands");
    const VkSubmitInfo submission{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    check(vkQueueSubmit(queue_, 1, &submission, VK_NULL_HANDLE), "submit commands");
    check(vkQueueWaitIdle(queue_), "run the shader");
  }

  VkDevice device_;
  VkQueue queue_;
  std::vector<std::function<void()>> cleanups_;
  std::vector<VkDescriptorBufferInfo> buffers_;
  std::vector<std::span<uint32_t>> mapped_;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
};

}  // namespace

std::vector<Buffer> run_on_lavapipe(std::span<const uint32_t> module, const Dispatch& dispatch) {
  static const Device kDevice;
  return Job(kDevice).run(module, dispatch);
}

}  // namespace satura::test
