// What the driver reports about one compiled stage (VK_KHR_pipeline_executable_properties).
#pragma once

#include <map>
#include <string>

#include "isa_stats/device.h"

namespace satura::isa {

class Executable {
 public:
  Executable(const Device& device, VkPipeline pipeline, VkShaderStageFlagBits stage);

  std::map<std::string, uint64_t> statistics() const;
  // The final NIR and the machine code.
  std::string disassembly() const;

 private:
  VkDevice device_;
  VkPipelineExecutableInfoKHR info_{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR};
};

}  // namespace satura::isa
