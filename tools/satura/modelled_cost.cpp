#include "satura/modelled_cost.h"

#include <cmath>

#include "api/pipeline.h"
#include "egraph/saturate.h"
#include "spirv/reader.h"
#include "support/error.h"

namespace satura::tool {

std::optional<uint64_t> modelled_cost(std::span<const uint32_t> words) {
  try {
    // Every driver inlines, takes locals out of memory and folds, so none of that may count as a gain.
    Module module = read_spirv(words);
    run_pipeline(module, {.level = Level::simplify,
                          .inlining = Inlining::nearly_always,
                          .unrolls_marked = true,
                          .is_recipe = true});
    double cost = 0;
    for (const FunctionId id : module.functions.keys()) {
      if (module.functions[id].has_body()) cost += estimate_cost(module, id).machine;
    }
    return std::llround(cost);
  } catch (const Unsupported&) {
    return std::nullopt;
  } catch (const InvalidInput&) {
    return std::nullopt;  // An input that is yet to be legalized, or a baseline of another tool's.
  }
}

}  // namespace satura::tool
