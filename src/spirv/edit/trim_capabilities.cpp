#include "spirv/edit/trim_capabilities.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "ir/spirv_names.h"
#include "spirv/edit/operand_walk.h"
#include "spirv/grammar.h"
#include "spirv/instruction_sets.h"

namespace satura {
namespace {

using Capabilities = std::set<uint32_t>;

// The user needs one of its rows' capabilities, and in older versions one of their extensions. A capability
// implies those that it needs.
struct Requirement {
  std::pair<std::string_view, uint32_t> user() const { return {kind, value}; }

  std::string_view kind;  // "Op", "Glsl", or the name of an enumeration.
  uint32_t value, capability;
  std::string_view extension;  // If there is one, there is no capability.
};

constexpr Requirement kRequirements[] = {
#include "requirements.inc"
};

std::span<const Requirement> requirements_of(std::string_view kind, uint32_t value) {
  return {std::ranges::lower_bound(kRequirements, std::pair(kind, value), {}, &Requirement::user),
          std::ranges::upper_bound(kRequirements, std::pair(kind, value), {}, &Requirement::user)};
}

constexpr uint32_t kCapabilityQuadControl = 5087;  // The oldest headers lack it.
constexpr uint32_t kCandidates[] = {spv::CapabilityFloat16,
                                    spv::CapabilityFloat64,
                                    spv::CapabilityInt8,
                                    spv::CapabilityInt16,
                                    spv::CapabilityInt64,
                                    spv::CapabilityStorageBuffer16BitAccess,
                                    spv::CapabilityUniformAndStorageBuffer16BitAccess,
                                    spv::CapabilityStoragePushConstant16,
                                    spv::CapabilityStorageInputOutput16,
                                    spv::CapabilityStorageBuffer8BitAccess,
                                    spv::CapabilityUniformAndStorageBuffer8BitAccess,
                                    spv::CapabilityStoragePushConstant8,
                                    spv::CapabilityStorageImageReadWithoutFormat,
                                    spv::CapabilityStorageImageWriteWithoutFormat,
                                    spv::CapabilityImageMSArray,
                                    spv::CapabilityImageQuery,
                                    spv::CapabilityMinLod,
                                    spv::CapabilitySparseResidency,
                                    spv::CapabilityDerivativeControl,
                                    spv::CapabilityInterpolationFunction,
                                    spv::CapabilityDrawParameters,
                                    spv::CapabilityGroups,
                                    spv::CapabilityGroupNonUniform,
                                    spv::CapabilityGroupNonUniformVote,
                                    spv::CapabilityGroupNonUniformArithmetic,
                                    spv::CapabilityGroupNonUniformBallot,
                                    spv::CapabilityGroupNonUniformShuffle,
                                    spv::CapabilityGroupNonUniformShuffleRelative,
                                    spv::CapabilityGroupNonUniformClustered,
                                    spv::CapabilityGroupNonUniformQuad,
                                    spv::CapabilityGroupNonUniformPartitionedNV,
                                    spv::CapabilityFragmentShaderSampleInterlockEXT,
                                    spv::CapabilityFragmentShaderPixelInterlockEXT,
                                    spv::CapabilityFragmentShaderShadingRateInterlockEXT,
                                    spv::CapabilityComputeDerivativeGroupQuadsNV,
                                    spv::CapabilityComputeDerivativeGroupLinearNV,
                                    spv::CapabilityShaderClockKHR,
                                    spv::CapabilityRayQueryKHR,
                                    spv::CapabilityDemoteToHelperInvocationEXT,
                                    spv::CapabilityPhysicalStorageBufferAddresses,
                                    spv::CapabilityVulkanMemoryModelDeviceScope,
                                    spv::CapabilityLinkage,
                                    spv::CapabilityVariablePointers,
                                    spv::CapabilityVariablePointersStorageBuffer,
                                    kCapabilityQuadControl};

// Of one narrow width.
struct StorageCapabilities {
  uint32_t bits, buffer, uniform, push_constant, input_output;
};
// No capability lets 8 bits into an input or an output.
constexpr std::array<StorageCapabilities, 2> kStorage = {
    {{8, spv::CapabilityStorageBuffer8BitAccess, spv::CapabilityUniformAndStorageBuffer8BitAccess,
      spv::CapabilityStoragePushConstant8, spv::CapabilityInt8},
     {16, spv::CapabilityStorageBuffer16BitAccess, spv::CapabilityUniformAndStorageBuffer16BitAccess,
      spv::CapabilityStoragePushConstant16, spv::CapabilityStorageInputOutput16}}};

Capabilities with_implied(Capabilities all) {
  for (std::vector<uint32_t> work(all.begin(), all.end()); !work.empty();) {
    const auto rows = requirements_of("Capability", work.back());
    work.pop_back();
    for (const Requirement& row : rows) {
      if (row.extension.empty() && all.insert(row.capability).second) work.push_back(row.capability);
    }
  }
  return all;
}

class Needs {
 public:
  Needs(const RawModule& module, const Capabilities& available) : walk_(module), available_(available) {
    for (const RawInstruction& inst : module.instructions) {
      if (inst.opcode() == spv::OpCapability) continue;
      note_opcode(inst);
      note_types(inst);
      note_narrow_values(inst);
      note_pointers(inst);
      walk_.visit(inst, {.enumerant = [&](std::string_view kind, uint32_t value) { note(kind, value); }});
    }
    if (std::ranges::count(module.instructions, uint32_t{spv::OpEntryPoint}, &RawInstruction::opcode) == 0)
      capabilities.insert(spv::CapabilityLinkage);
    note_unstored_numbers();
    if (available.contains(spv::CapabilityVulkanMemoryModel))
      note_scope(module, spv::ScopeDevice, spv::CapabilityVulkanMemoryModelDeviceScope);
    // Vulkan's rule, which the grammar lacks: VUID-StandaloneSpirv-SubgroupVoteKHR-07951.
    note_scope(module, spv::ScopeSubgroup, spv::CapabilityGroupNonUniform);
  }

  Capabilities capabilities;
  std::set<std::string_view> extensions;

 private:
  // Of several that would do, all stay.
  void note(std::string_view kind, uint32_t value) {
    for (const Requirement& row : requirements_of(kind, value)) {
      if (row.extension.empty()) {
        capabilities.insert(row.capability);
      } else {
        extensions.insert(row.extension);
      }
    }
  }

  void note_opcode(const RawInstruction& inst) {
    const uint32_t opcode = inst.opcode();
    // For these the grammar lists three, and an operand or an execution mode says which is meant.
    if (opcode >= spv::OpGroupNonUniformIAdd && opcode <= spv::OpGroupNonUniformLogicalXor &&
        (inst[4] > spv::GroupOperationExclusiveScan ||
         available_.contains(spv::CapabilityGroupNonUniformArithmetic)))
      return;
    const bool is_interlock =
        opcode == spv::OpBeginInvocationInterlockEXT || opcode == spv::OpEndInvocationInterlockEXT;
    if (is_interlock && has_interlock_mode_) return;
    has_interlock_mode_ |= opcode == spv::OpExecutionMode &&
                           inst[2] >= spv::ExecutionModePixelInterlockOrderedEXT &&
                           inst[2] <= spv::ExecutionModeShadingRateInterlockUnorderedEXT;
    // The grammar lists both kinds of pointer for it, and `note_pointers` tells which is meant.
    if (opcode == spv::OpPtrAccessChain) return;
    note("Op", opcode);
    if (opcode == spv::OpExtInst) {
      const ExtendedSet set = classify_instruction_set(walk_.definition(inst[3]).string_at(2));
      if (set == ExtendedSet::glsl) note("Glsl", inst[4]);
      // Those of AMD's sets that need one are not told apart.
      if (set == ExtendedSet::vendor)
        capabilities.insert({spv::CapabilityGroups, spv::CapabilityInterpolationFunction});
    }
    if ((opcode == spv::OpImageRead || opcode == spv::OpImageSparseRead) && has_no_format(inst[3]))
      capabilities.insert(spv::CapabilityStorageImageReadWithoutFormat);
    if (opcode == spv::OpImageWrite && has_no_format(inst[1]))
      capabilities.insert(spv::CapabilityStorageImageWriteWithoutFormat);
  }

  bool has_no_format(uint32_t image) const {
    const RawInstruction type = walk_.type_of(image);
    return type[8] == spv::ImageFormatUnknown && type[3] != spv::DimSubpassData;
  }

  // A scope is an id like any other to the grammar, so each use of its number in an operand that may be a
  // scope counts, and so does any constant whose value is not known yet.
  void note_scope(const RawModule& module, spv::Scope scope, spv::Capability capability) {
    if (!available_.contains(capability)) return;
    for (const RawInstruction& inst : module.instructions) {
      const auto note_operand = [&](size_t at) {
        const RawInstruction value = walk_.definition(inst[at]);
        const bool is_specialized =
            value.opcode() == spv::OpSpecConstant || value.opcode() == spv::OpSpecConstantOp;
        if (is_specialized || (value.opcode() == spv::OpConstant && value[3] == scope))
          capabilities.insert(capability);
      };
      if (inst.opcode() >= spv::OpAtomicLoad && inst.opcode() <= spv::OpAtomicXor) {
        note_operand(inst.opcode() == spv::OpAtomicStore ? 2 : 4);
      } else if (may_take_scope(inst)) {
        walk_.visit(inst, {.id = note_operand});
      }
    }
  }

  static bool may_take_scope(const RawInstruction& inst) {
    constexpr uint32_t kPlainAccessWords = 4;
    const uint32_t opcode = inst.opcode();
    if (opcode == spv::OpLoad || opcode == spv::OpStore) return inst.words.size() > kPlainAccessWords;
    return (opcode >= spv::OpImageRead && opcode <= spv::OpImageWrite) || opcode == spv::OpCopyMemory ||
           opcode == spv::OpCopyMemorySized || opcode == spv::OpControlBarrier ||
           opcode == spv::OpMemoryBarrier ||
           (opcode >= spv::OpAtomicFlagTestAndSet && opcode != spv::OpExecutionModeId);
  }

  void note_types(const RawInstruction& inst) {
    switch (inst.opcode()) {
      case spv::OpTypeInt:
        return note_number(inst, inst[2] == 8    ? spv::CapabilityInt8
                                 : inst[2] == 16 ? spv::CapabilityInt16
                                                 : spv::CapabilityInt64);
      case spv::OpTypeFloat:
        return note_number(inst, inst[2] == 64 ? spv::CapabilityFloat64 : spv::CapabilityFloat16);
      case spv::OpTypePointer:
        note_storage(inst[2], widths_[inst[3]]);
        if (!can_store(inst[2], widths_[inst[3]])) need_arithmetic(inst[3]);
        return;
      case newer::kOpTypeUntypedPointer: return note_storage(inst[2], 8 | 16);
      case spv::OpTypeImage:
        if (inst[5] != 0 && inst[6] != 0 && inst[7] != 1) capabilities.insert(spv::CapabilityImageMSArray);
        return;
      default:
        if (!grammar::find_instruction(inst.opcode())->name.starts_with("OpType")) return;
        walk_.visit(inst, {.id = [&](size_t at) {
                      widths_[inst[1]] |= widths_[inst[at]];
                      narrow_[inst[1]].insert(narrow_[inst[at]].begin(), narrow_[inst[at]].end());
                    }});
        if (!is_data_type(inst.opcode())) need_arithmetic(inst[1]);
    }
  }

  void note_number(const RawInstruction& type, uint32_t arithmetic) {
    if (type[2] == 32) return;
    widths_[type[1]] = type[2];
    // A float with an encoding has a capability of its own.
    const bool is_narrow = type[2] < 32 && (type.opcode() == spv::OpTypeInt || type.words.size() == 3);
    (is_narrow ? narrow_[type[1]] : capabilities).insert(arithmetic);
    if (is_narrow) numbers_.emplace_back(arithmetic, type[2]);
    if (available_.contains(arithmetic)) return;
    // Then it is a storage capability that allows the type at all.
    for (const StorageCapabilities& storage : kStorage) {
      if (storage.bits == type[2])
        capabilities.insert({storage.buffer, storage.uniform, storage.push_constant, storage.input_output});
    }
  }

  static bool is_data_type(uint32_t opcode) {
    return opcode == spv::OpTypeVector || opcode == spv::OpTypeMatrix ||
           (opcode >= spv::OpTypeArray && opcode <= spv::OpTypeStruct);
  }

  void need_arithmetic(uint32_t type) { capabilities.insert(narrow_[type].begin(), narrow_[type].end()); }

  // Whether a capability for storage alone lets such numbers into the storage class.
  bool can_store(uint32_t storage_class, uint32_t widths) const {
    return std::ranges::all_of(kStorage, [&](const StorageCapabilities& storage) {
      const bool is_buffer = storage_class == spv::StorageClassStorageBuffer ||
                             storage_class == spv::StorageClassPhysicalStorageBuffer;
      const bool is_varying =
          storage_class == spv::StorageClassInput || storage_class == spv::StorageClassOutput;
      return (widths & storage.bits) == 0 || (is_buffer && available_.contains(storage.buffer)) ||
             (storage_class == spv::StorageClassUniform && available_.contains(storage.uniform)) ||
             (storage_class == spv::StorageClassPushConstant && available_.contains(storage.push_constant)) ||
             (is_varying && storage.bits == 16 && available_.contains(storage.input_output));
    });
  }

  // Storage alone allows a scalar or a vector to be loaded, stored, copied and converted to another width.
  void note_narrow_values(const RawInstruction& inst) {
    const grammar::InstructionSpec& spec = *grammar::find_instruction(inst.opcode());
    const uint32_t opcode = inst.opcode();
    if (spec.name.starts_with("OpType") || opcode == spv::OpName || opcode == spv::OpDecorate) return;
    const bool only_moves = opcode == spv::OpLoad || opcode == spv::OpStore || opcode == spv::OpCopyObject ||
                            (opcode >= spv::OpUConvert && opcode <= spv::OpFConvert);
    walk_.visit(inst, {.id = [&](size_t at) {
                  const RawInstruction operand = walk_.definition(inst[at]);
                  if (!grammar::find_instruction(operand.opcode())->has_type) return;
                  const uint32_t kind = walk_.definition(operand[1]).opcode();
                  if (!only_moves || kind > spv::OpTypeVector) need_arithmetic(operand[1]);
                }});
  }

  bool is_logical_pointer(uint32_t type) const {
    const RawInstruction pointer = walk_.definition(type);
    return (pointer.opcode() == spv::OpTypePointer || pointer.opcode() == newer::kOpTypeUntypedPointer) &&
           pointer[2] != spv::StorageClassPhysicalStorageBuffer;
  }

  // A logical pointer that is not simply a variable, or a part of one.
  void note_pointers(const RawInstruction& inst) {
    bool varies = false;
    switch (inst.opcode()) {
      case spv::OpVariable:
      case newer::kOpUntypedVariable:
      case spv::OpAccessChain:
      case spv::OpInBoundsAccessChain:
      case newer::kOpUntypedAccessChain:
      case newer::kOpUntypedInBoundsAccessChain:
      case spv::OpCopyObject:
      case spv::OpImageTexelPointer: return;
      case spv::OpPtrEqual:
      case spv::OpPtrNotEqual: varies = true; break;
      case spv::OpTypePointer: varies = is_logical_pointer(inst[3]); break;
      case spv::OpTypeArray:
      case spv::OpTypeStruct:
        varies = std::ranges::any_of(inst.from(2), [&](uint32_t id) { return is_logical_pointer(id); });
        break;
      case spv::OpFunctionParameter: {
        const uint32_t storage = walk_.definition(inst[1])[2];
        varies = is_logical_pointer(inst[1]) && storage != spv::StorageClassFunction &&
                 storage != spv::StorageClassPrivate && storage != spv::StorageClassUniformConstant;
        break;
      }
      default: varies = grammar::find_instruction(inst.opcode())->has_type && is_logical_pointer(inst[1]);
    }
    if (varies)
      capabilities.insert({spv::CapabilityVariablePointers, spv::CapabilityVariablePointersStorageBuffer});
  }

  // A type that lies in no memory is allowed by arithmetic alone.
  void note_unstored_numbers() {
    for (const auto& [arithmetic, bits] : numbers_) {
      const StorageCapabilities& storage = kStorage[bits == 8 ? 0 : 1];
      const auto allows = [&](uint32_t capability) {
        return capabilities.contains(capability) && available_.contains(capability);
      };
      if (std::ranges::none_of(
              std::array{storage.buffer, storage.uniform, storage.push_constant, storage.input_output},
              allows))
        capabilities.insert(arithmetic);
    }
  }

  void note_storage(uint32_t storage_class, uint32_t widths) {
    for (const StorageCapabilities& storage : kStorage) {
      if ((widths & storage.bits) == 0) continue;
      switch (storage_class) {
        case spv::StorageClassFunction:
        case spv::StorageClassPrivate:
        case spv::StorageClassWorkgroup: break;
        case spv::StorageClassInput:
        case spv::StorageClassOutput: capabilities.insert(storage.input_output); break;
        case spv::StorageClassPushConstant: capabilities.insert(storage.push_constant); break;
        case spv::StorageClassStorageBuffer:
        case spv::StorageClassPhysicalStorageBuffer: capabilities.insert(storage.buffer); break;
        default: capabilities.insert({storage.buffer, storage.uniform});
      }
    }
  }

  OperandWalk walk_;
  const Capabilities& available_;
  std::map<uint32_t, uint32_t> widths_;  // For each type, the widths of the numbers in it, or-ed together.
  std::map<uint32_t, Capabilities>
      narrow_;  // For each type, what computing with its 8- and 16-bit numbers needs.
  std::vector<std::pair<uint32_t, uint32_t>> numbers_;  // That and the width, of each such scalar type.
  bool has_interlock_mode_ = false;
};

}  // namespace

std::vector<uint32_t> trim_capabilities(std::span<const uint32_t> words) {
  RawModule module(words);
  Capabilities declared;
  for (const RawInstruction& inst : module.instructions) {
    if (inst.opcode() == spv::OpCapability) declared.insert(inst[1]);
  }
  const Capabilities available = with_implied(declared);
  Needs needs(module, available);
  const auto stays = [&](uint32_t capability) {
    return std::ranges::count(kCandidates, capability) == 0 || needs.capabilities.contains(capability);
  };

  // What a removed capability implied is now declared, if it stays.
  std::erase_if(declared, [&](uint32_t capability) { return !stays(capability); });
  Capabilities implied;
  for (const uint32_t capability : available) {
    for (const uint32_t other : with_implied({capability})) {
      if (stays(capability) && other != capability) implied.insert(other);
    }
  }
  std::vector<std::array<uint32_t, 2>> added;
  for (const uint32_t capability : available) {
    if (!stays(capability) || implied.contains(capability) || !declared.insert(capability).second) continue;
    added.push_back({2 << spv::WordCountShift | spv::OpCapability, capability});
  }

  std::set<std::string_view> orphans;
  const Capabilities left = with_implied(declared);
  for (const uint32_t capability : available) {
    for (const Requirement& row : requirements_of("Capability", capability))
      (left.contains(capability) ? needs.extensions : orphans).insert(row.extension);
  }
  // An extension may also be what allows an instruction set of its name.
  std::set<std::string> imports;
  for (const RawInstruction& inst : module.instructions) {
    if (inst.opcode() == spv::OpExtInstImport) imports.insert(inst.string_at(2));
  }
  std::erase_if(module.instructions, [&](const RawInstruction& inst) {
    if (inst.opcode() == spv::OpCapability) return !declared.contains(inst[1]);
    if (inst.opcode() != spv::OpExtension) return false;
    const std::string name = inst.string_at(1);
    return orphans.contains(name) && !needs.extensions.contains(name) && !imports.contains(name);
  });
  for (const auto& inst : added) module.instructions.insert(module.instructions.begin(), {inst});
  return module.assemble();
}

}  // namespace satura
