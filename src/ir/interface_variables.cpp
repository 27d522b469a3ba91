#include "ir/interface_variables.h"

#include <algorithm>
#include <set>

#include "ir/spirv_names.h"

namespace satura {
namespace {

// For a name or decoration of an input, or of a member of one.
bool has_effect(const Carried& note) {
  if (note.opcode != spv::OpDecorate && note.opcode != spv::OpMemberDecorate) return false;
  const auto operands = std::span(note.operands).subspan(note.opcode == spv::OpDecorate ? 0 : 1);
  switch (operands[0].word) {
    case spv::DecorationSample:                      // Turns on sample shading.
    case spv::DecorationPassthroughNV: return true;  // Is an output as well.
    case spv::DecorationBuiltIn:
      // The first two turn on sample shading, and the mask may turn off coarse shading.
      return operands[1].word == spv::BuiltInSampleId || operands[1].word == spv::BuiltInSamplePosition ||
             operands[1].word == spv::BuiltInSampleMask;
    default: return false;
  }
}

bool input_has_effect(const Module& module, const GlobalInfo& variable) {
  if (std::ranges::any_of(variable.annotations, has_effect)) return true;
  std::set<Type> seen;
  for (SmallVector<Type> work = {module.types[variable.type].element}; !work.empty();) {
    const Type type = work.back();
    work.pop_back();
    if (!type || module.types[type].sort != Sort::none || !seen.insert(type).second) continue;
    const TypeInfo& info = module.types[type];
    if (std::ranges::any_of(info.annotations, has_effect)) return true;
    work.push_back(info.element);
    work.insert(work.end(), info.members.begin(), info.members.end());
  }
  return false;
}

}  // namespace

bool matters_when_unused(const Module& module, const GlobalInfo& variable) {
  switch (module.types[variable.type].storage) {
    case spv::StorageClassOutput:
    case spv::StorageClassRayPayloadKHR:
    case spv::StorageClassIncomingRayPayloadKHR:
    case spv::StorageClassCallableDataKHR:
    case spv::StorageClassIncomingCallableDataKHR:
    case spv::StorageClassHitAttributeKHR:
    case spv::StorageClassTaskPayloadWorkgroupEXT: return true;
    case spv::StorageClassInput: return input_has_effect(module, variable);
    default: return false;
  }
}

}  // namespace satura
