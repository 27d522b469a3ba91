#include "isa_stats/reflect.h"

#include <algorithm>

#include "isa_stats/errors.h"

namespace satura::isa {
namespace {

constexpr uint32_t kRuntimeDescriptorCount = 48;

class Reflector {
 public:
  explicit Reflector(const ModuleIndex& index)
      : index_(index), entry_(index.firstEntryPoint()), code_(index.reachableCode(entry_.function)) {
    // Literals are counted as ids too. That errs towards "used", which is harmless.
    for (const Inst* inst : code_)
      if (inst->op != spv::OpLine) used_.insert(inst->args.begin(), inst->args.end());
  }

  Interface run() {
    result_.stage = stageOf(entry_.model);
    result_.multiview = index_.hasCapability(spv::CapabilityMultiView);
    result_.perSample = index_.hasCapability(spv::CapabilitySampleRateShading) ||
                        index_.hasCapability(spv::CapabilityInterpolationFunction);
    for (const Inst& inst : index_.module().globals)
      if (inst.op == spv::OpVariable) addVariable(inst);
    std::ranges::sort(result_.resources, {}, [](const Resource& r) { return std::pair(r.set, r.binding); });
    findLocalSize();
    return result_;
  }

 private:
  void addVariable(const Inst& variable) {
    const Id type = index_.pointee(variable.type);
    switch (variable.args.at(0)) {
      case spv::StorageClassInput:
      case spv::StorageClassOutput:
        if (std::ranges::count(entry_.interface, variable.id)) addVarying(variable, type);
        break;
      case spv::StorageClassPushConstant:
        if (used_.contains(variable.id)) result_.pushConstantType = type;
        break;
      case spv::StorageClassUniformConstant:
      case spv::StorageClassUniform:
      case spv::StorageClassStorageBuffer:
        if (used_.contains(variable.id)) addResource(variable, type);
        break;
    }
  }

  void addVarying(const Inst& variable, Id type) {
    const bool output = variable.args[0] == spv::StorageClassOutput;
    if (const auto builtIn = index_.decoration(variable.id, spv::DecorationBuiltIn)) {
      if (*builtIn == spv::BuiltInSampleMask) result_.perSample = true;
      if (output && used_.contains(variable.id)) addBuiltInOutput(*builtIn, type);
    } else if (index_.decoration(type, spv::DecorationBuiltIn, 0)) {
      const Words& members = index_.def(type).args;
      for (uint32_t m = 0; m < members.size(); ++m)
        if (output && memberUsed(variable.id, m))
          addBuiltInOutput(index_.decoration(type, spv::DecorationBuiltIn, m).value(), members[m]);
    } else {
      if (index_.decoration(variable.id, spv::DecorationPerVertexKHR))
        throw Unsupported("per-vertex fragment input");
      Slot next{index_.decoration(variable.id, spv::DecorationLocation).value_or(0),
                index_.decoration(variable.id, spv::DecorationComponent).value_or(0)};
      next.blendIndex = index_.decoration(variable.id, spv::DecorationIndex).value_or(0);
      addSlots(type, next, output ? result_.outputs : result_.inputs);
    }
  }

  bool memberUsed(Id variable, uint32_t member) const {
    return std::ranges::any_of(code_, [&](const Inst* inst) {
      if (inst->args.size() < 2 || inst->args[0] != variable) return false;
      if (inst->op == spv::OpAccessChain || inst->op == spv::OpInBoundsAccessChain)
        return index_.evaluate(inst->args[1]) == member;
      return inst->op == spv::OpStore || inst->op == spv::OpCopyMemory;
    });
  }

  void addBuiltInOutput(uint32_t which, Id type) {
    const Inst& t = index_.def(type);
    const uint32_t count = t.op == spv::OpTypeVector  ? t.args[1]
                           : t.op == spv::OpTypeArray ? index_.evaluate(t.args[1])
                                                      : 1;
    result_.builtInOutputs.push_back({spv::BuiltIn(which), count});
  }

  void addSlots(Id type, Slot& next, std::vector<Slot>& slots) const {
    const Inst& t = index_.def(type);
    if (t.op == spv::OpTypeStruct) {
      for (uint32_t m = 0; m < t.args.size(); ++m) {
        next.location = index_.decoration(type, spv::DecorationLocation, m).value_or(next.location);
        next.component = index_.decoration(type, spv::DecorationComponent, m).value_or(0);
        addSlots(t.args[m], next, slots);
      }
    } else if (t.op == spv::OpTypeArray || t.op == spv::OpTypeMatrix) {
      const uint32_t n = t.op == spv::OpTypeArray ? index_.evaluate(t.args[1]) : t.args[1];
      for (uint32_t i = 0; i < n; ++i) addSlots(t.args[0], next, slots);
    } else {
      next.count = t.op == spv::OpTypeVector ? t.args[1] : 1;
      next.scalar = index_.scalarOf(type);
      if (next.scalar.bytes == 8) throw Unsupported("64-bit input or output");
      if (next.location >= 32) throw Unsupported("location above 31");
      slots.push_back(next);
      ++next.location;
    }
  }

  void addResource(const Inst& variable, Id type) {
    Resource r{index_.decoration(variable.id, spv::DecorationDescriptorSet).value_or(0),
               index_.decoration(variable.id, spv::DecorationBinding).value_or(0), 1};
    const Inst* t = &index_.def(type);
    for (; t->op == spv::OpTypeArray || t->op == spv::OpTypeRuntimeArray; t = &index_.def(t->args[0]))
      r.count *= t->op == spv::OpTypeArray ? index_.evaluate(t->args[1]) : kRuntimeDescriptorCount;
    r.type = t->id;
    r.name = index_.name(variable.id).empty() ? index_.name(t->id) : index_.name(variable.id);
    r.attachmentIndex = index_.decoration(variable.id, spv::DecorationInputAttachmentIndex).value_or(0);
    r.descriptor = descriptorOf(*t, variable.args[0]);
    if (t->op == spv::OpTypeSampledImage) t = &index_.def(t->args[0]);
    if (t->op == spv::OpTypeImage)
      r.image = {index_.scalarOf(t->args[0]), spv::Dim(t->args[1]), t->args[3] != 0, t->args[4] != 0,
                 spv::ImageFormat(t->args[6])};
    for (Resource& other : result_.resources)
      if (other.set == r.set && other.binding == r.binding) return mergeAlias(other, r);
    result_.resources.push_back(r);
  }

  VkDescriptorType descriptorOf(const Inst& t, uint32_t storageClass) const {
    switch (t.op) {
      case spv::OpTypeStruct:
        return storageClass == spv::StorageClassStorageBuffer ||
                       index_.decoration(t.id, spv::DecorationBufferBlock)
                   ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
                   : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
      case spv::OpTypeSampler: return VK_DESCRIPTOR_TYPE_SAMPLER;
      case spv::OpTypeSampledImage:
        return index_.def(t.args[0]).args[1] == spv::DimBuffer ? VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER
                                                               : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
      case spv::OpTypeImage: {
        const bool storage = t.args[5] == 2;
        if (t.args[1] == spv::DimSubpassData) return VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
        if (t.args[1] == spv::DimBuffer)
          return storage ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
        return storage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
      }
      case spv::OpTypeAccelerationStructureKHR: throw Unsupported("acceleration structure");
      default: throw Unsupported("uniform outside a block");
    }
  }

  // Several variables may share a binding: views of one buffer, or an image and its sampler.
  static void mergeAlias(Resource& kept, const Resource& alias) {
    const auto combinable = [](const Resource& r) {
      return r.descriptor == VK_DESCRIPTOR_TYPE_SAMPLER || r.descriptor == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE ||
             r.descriptor == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    };
    kept.count = std::max(kept.count, alias.count);
    if (kept.descriptor == alias.descriptor) return;
    if (!combinable(kept) || !combinable(alias))
      throw Unsupported("descriptors of different types share a binding");
    if (kept.descriptor == VK_DESCRIPTOR_TYPE_SAMPLER) kept.image = alias.image;
    kept.descriptor = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  }

  void findLocalSize() {
    for (const Inst& inst : index_.module().preamble) {
      if (inst.op != spv::OpExecutionMode && inst.op != spv::OpExecutionModeId) continue;
      if (inst.args.at(0) != entry_.function) continue;
      for (int axis = 0; axis < 3; ++axis) {
        if (inst.args.at(1) == spv::ExecutionModeLocalSize) result_.localSize[axis] = inst.args.at(2 + axis);
        if (inst.args[1] == spv::ExecutionModeLocalSizeId)
          result_.localSize[axis] = index_.evaluate(inst.args.at(2 + axis));
      }
    }
    for (const Inst& inst : index_.module().globals)
      if (inst.op != spv::OpVariable &&
          index_.decoration(inst.id, spv::DecorationBuiltIn) == spv::BuiltInWorkgroupSize)
        for (int axis = 0; axis < 3; ++axis) result_.localSize[axis] = index_.evaluate(inst.args.at(axis));
  }

  const ModuleIndex& index_;
  EntryPoint entry_;
  std::vector<const Inst*> code_;
  std::set<Id> used_;
  Interface result_{};
};

}  // namespace

VkShaderStageFlagBits stageOf(spv::ExecutionModel model) {
  switch (model) {
    case spv::ExecutionModelVertex: return VK_SHADER_STAGE_VERTEX_BIT;
    case spv::ExecutionModelFragment: return VK_SHADER_STAGE_FRAGMENT_BIT;
    case spv::ExecutionModelGLCompute: return VK_SHADER_STAGE_COMPUTE_BIT;
    case spv::ExecutionModelGeometry: throw Unsupported("geometry stage");
    case spv::ExecutionModelTessellationControl:
    case spv::ExecutionModelTessellationEvaluation: throw Unsupported("tessellation stage");
    default: throw Unsupported("mesh, ray-tracing or kernel stage");
  }
}

Interface reflect(const ModuleIndex& index) { return Reflector(index).run(); }

std::map<uint32_t, Scalar::Kind> locationKinds(const std::vector<Slot>& slots) {
  std::map<uint32_t, Scalar::Kind> kinds;
  for (const Slot& slot : slots)
    if (slot.blendIndex == 0) kinds[slot.location] = slot.scalar.kind;
  return kinds;
}

}  // namespace satura::isa
