#include "passes/preserve.h"

#include "ir/spirv_names.h"

namespace satura {

void preserve(Module& module, Preserved preserved) {
  for (const Global global : module.globals.keys()) {
    GlobalInfo& info = module.globals.edit(global);
    info.is_kept |= preserved.bindings && (has_decoration(info.annotations, spv::DecorationBinding) ||
                                           has_decoration(info.annotations, spv::DecorationDescriptorSet));
    info.is_kept |= preserved.spec_constants && info.carried.opcode >= spv::OpSpecConstantTrue &&
                    info.carried.opcode <= spv::OpSpecConstant;
  }
  if (!preserved.entry_variables) return;
  for (const EntryPoint& entry : module.entry_points) {
    for (const Global global : entry.interface) {
      GlobalInfo& info = module.globals.edit(global);
      const uint32_t storage = info.type ? module.types[info.type].storage : 0;
      info.is_kept |= storage != spv::StorageClassPrivate && storage != spv::StorageClassWorkgroup;
    }
  }
}

}  // namespace satura
