#include "api/write.h"

#include "passes/lower_exits.h"
#include "passes/place/place.h"
#include "passes/place/verify.h"
#include "spirv/writer.h"

namespace satura {

std::vector<uint32_t> write_spirv(Module& module, Unused unused) {
  for (Function& function : module.functions) {
    if (!function.has_body()) continue;
    if (!function.body.analyses().is_placed) place(module, function, {.unused = unused});
    // After placement, since the exits that SPIR-V allows depend on what stands in a loop's last branch.
    lower_exits(module, function.body);
    verify_placed(module, function.body);
  }
  return write_placed(module, unused);
}

}  // namespace satura
