#include "isa_stats/device.h"

#include <array>
#include <deque>
#include <set>
#include <vector>

#include "isa_stats/errors.h"

namespace satura::isa {
namespace {

// Room for any feature structure: a header followed by booleans.
struct FeatureBlock {
  VkStructureType sType;
  void* pNext;
  std::array<VkBool32, 64> flags;
};

struct Extension {
  const char* name;
  VkStructureType features;
};

#define FEATURES(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name
constexpr VkStructureType kCoreFeatures[] = {FEATURES(VULKAN_1_1_FEATURES), FEATURES(VULKAN_1_2_FEATURES),
                                             FEATURES(VULKAN_1_3_FEATURES)};
constexpr Extension kExtensions[] = {
    {"VK_KHR_pipeline_executable_properties", FEATURES(PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR)},
    {"VK_KHR_shader_clock", FEATURES(SHADER_CLOCK_FEATURES_KHR)},
    {"VK_KHR_workgroup_memory_explicit_layout", FEATURES(WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR)},
    {"VK_EXT_fragment_shader_interlock", FEATURES(FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT)},
    {"VK_EXT_shader_atomic_float", FEATURES(SHADER_ATOMIC_FLOAT_FEATURES_EXT)},
    {"VK_EXT_shader_image_atomic_int64", FEATURES(SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT)},
};
#undef FEATURES

std::set<std::string> offeredExtensions(VkPhysicalDevice physical) {
  uint32_t count = 0;
  vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> extensions(count);
  vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, extensions.data());
  std::set<std::string> names;
  for (const auto& extension : extensions) names.insert(extension.extensionName);
  return names;
}

}  // namespace

VkPhysicalDevice findDevice(const std::string& namePart) {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application};
  VkInstance instance;
  check(vkCreateInstance(&info, nullptr, &instance), "vkCreateInstance");
  std::array<VkPhysicalDevice, 16> devices;
  uint32_t count = devices.size();
  check(vkEnumeratePhysicalDevices(instance, &count, devices.data()), "vkEnumeratePhysicalDevices");
  for (uint32_t i = 0; i < count; ++i) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(devices[i], &properties);
    if (std::string(properties.deviceName).find(namePart) != std::string::npos) return devices[i];
  }
  throw Refused("no Vulkan device with '" + namePart + "' in its name");
}

Device::Device(VkPhysicalDevice device, bool isRobust) : physical(device) {
  vkGetPhysicalDeviceProperties(physical, &properties);

  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  std::deque<FeatureBlock> blocks;
  const auto chain = [&](VkStructureType type) {
    features.pNext = &blocks.emplace_back(FeatureBlock{type, features.pNext, {}});
  };
  std::vector<const char*> enabled;
  const auto enable = [&, offered = offeredExtensions(physical)](const Extension& extension) {
    if (!offered.contains(extension.name)) return;
    enabled.push_back(extension.name);
    chain(extension.features);
  };
  for (VkStructureType type : kCoreFeatures) chain(type);
  for (const Extension& extension : kExtensions) enable(extension);
  vkGetPhysicalDeviceFeatures2(physical, &features);
  features.features.robustBufferAccess = isRobust;

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = uint32_t(enabled.size()),
                                .ppEnabledExtensionNames = enabled.data()};
  check(vkCreateDevice(physical, &info, nullptr, &handle), "vkCreateDevice");
}

void check(VkResult result, const char* what) {
  if (result != VK_SUCCESS) throw Refused(what + (" returned " + std::to_string(result)));
}

}  // namespace satura::isa
