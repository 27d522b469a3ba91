#include "isa_stats/executable.h"

#include <vector>

#include "isa_stats/errors.h"

#define DEVICE_FUNCTION(name) reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr(device_, #name))

namespace satura::isa {
namespace {

template <class Item, class Query, class Info>
std::vector<Item> enumerate(Query query, VkDevice device, const Info& info, VkStructureType type) {
  if (!query) throw Refused("the driver lacks VK_KHR_pipeline_executable_properties");
  uint32_t count = 0;
  check(query(device, &info, &count, nullptr), "executable query");
  std::vector<Item> items(count, Item{type});
  check(query(device, &info, &count, items.data()), "executable query");
  return items;
}

}  // namespace

Executable::Executable(const Device& device, VkPipeline pipeline, VkShaderStageFlagBits stage)
    : device_(device.handle) {
  info_.pipeline = pipeline;
  const VkPipelineInfoKHR info{VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, nullptr, pipeline};
  for (const auto& executable : enumerate<VkPipelineExecutablePropertiesKHR>(
           DEVICE_FUNCTION(vkGetPipelineExecutablePropertiesKHR), device_, info,
           VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR)) {
    if (executable.stages & stage) return;
    ++info_.executableIndex;
  }
  throw Refused("the pipeline has no executable for the stage");
}

std::map<std::string, uint64_t> Executable::statistics() const {
  std::map<std::string, uint64_t> result;
  for (const auto& statistic : enumerate<VkPipelineExecutableStatisticKHR>(
           DEVICE_FUNCTION(vkGetPipelineExecutableStatisticsKHR), device_, info_,
           VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR))
    result[statistic.name] = statistic.value.u64;
  return result;
}

std::string Executable::disassembly() const {
  const auto query = DEVICE_FUNCTION(vkGetPipelineExecutableInternalRepresentationsKHR);
  auto forms = enumerate<VkPipelineExecutableInternalRepresentationKHR>(
      query, device_, info_, VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR);
  uint32_t count = forms.size();
  std::vector<std::string> texts(count);
  for (uint32_t i = 0; i < count; ++i) {
    texts[i].resize(forms[i].dataSize);
    forms[i].pData = texts[i].data();
  }
  check(query(device_, &info_, &count, forms.data()), "executable query");
  std::string result;
  for (uint32_t i = 0; i < count; ++i) {
    const std::string name = forms[i].name;
    if (name != "ACO IR") result += "=== " + name + " ===\n" + texts[i].substr(0, texts[i].find('\0')) + "\n";
  }
  return result;
}

}  // namespace satura::isa
