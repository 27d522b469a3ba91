// What the memory operands of a load or a store say.
#pragma once

#include "ir/module.h"
#include "ir/spirv_names.h"

namespace satura {

// Whether the store is ordered only so that other invocations can read it. The Vulkan memory model has no
// `Volatile` decoration, so there the operands tell.
inline bool only_publishes(const Module& module, const Inst& inst) {
  if (inst.op != Op::store || !inst.flags.has(flag::kOrdered) || !inst.form() ||
      !module.has_capability(spv::CapabilityVulkanMemoryModel))
    return false;
  const uint32_t mask = module.forms[inst.form()].inst.operands[0].word;
  return (mask & spv::MemoryAccessNonPrivatePointerMask) != 0 && (mask & spv::MemoryAccessVolatileMask) == 0;
}

}  // namespace satura
