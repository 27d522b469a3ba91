#include "tests/device/lavapipe.h"

#include "tests/device/job.h"

namespace satura::test {
namespace {

class ComputeJob : Job {
 public:
  std::vector<Buffer> run(std::span<const uint32_t> module, const Dispatch& dispatch) {
    for (const Buffer& words : dispatch.buffers) {
      const HostBuffer buffer = upload(words, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
      buffers_.push_back({buffer.handle, 0, buffer.words.size_bytes()});
      mapped_.push_back(buffer.words);
    }
    describe_buffers();
    VkPipeline pipeline = compile(module, dispatch.constants);
    submit([&](VkCommandBuffer commands) {
      vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
      vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &set_, 0, nullptr);
      vkCmdDispatch(commands, dispatch.groups, 1, 1);
    });
    std::vector<Buffer> results;
    results.reserve(mapped_.size());
    for (const std::span<const uint32_t> words : mapped_) results.emplace_back(words.begin(), words.end());
    return results;
  }

 private:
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
    check(vkAllocateDescriptorSets(device(), &info, &set_), "allocate descriptors");
    for (uint32_t i = 0; i < buffers_.size(); ++i) {
      const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                       .dstSet = set_,
                                       .dstBinding = i,
                                       .descriptorCount = 1,
                                       .descriptorType = kType,
                                       .pBufferInfo = &buffers_[i]};
      vkUpdateDescriptorSets(device(), 1, &write, 0, nullptr);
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
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = load(module),
                  .pName = "main",
                  .pSpecializationInfo = &specialization},
        .layout = layout_};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vkCreateComputePipelines(device(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
          "compile the shader");
    own(pipeline);
    return pipeline;
  }

  std::vector<VkDescriptorBufferInfo> buffers_;
  std::vector<std::span<uint32_t>> mapped_;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
};

}  // namespace

std::vector<Buffer> run_on_lavapipe(std::span<const uint32_t> module, const Dispatch& dispatch) {
  return ComputeJob().run(module, dispatch);
}

}  // namespace satura::test
