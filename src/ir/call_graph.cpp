#include "ir/call_graph.h"

#include "support/error.h"

namespace satura {

std::vector<FunctionId> callees_first(const Module& module) {
  Table<FunctionId, SmallVector<FunctionId, 4>> callers(module.functions.size());
  Table<FunctionId, uint32_t> callees_left(module.functions.size());
  std::vector<FunctionId> order;
  size_t count = 0;
  for (const FunctionId id : module.functions.keys()) {
    const Function& function = module.functions[id];
    if (function.is_removed) continue;
    ++count;
    const auto note = [&](FunctionId callee, bool) {
      callers[callee].push_back(id);
      ++callees_left[id];
    };
    for (const Value value : function.body.landmarks()) for_each_callee(module, function.body[value], note);
    if (callees_left[id] == 0) order.push_back(id);
  }
  for (size_t i = 0; i < order.size(); ++i) {
    for (const FunctionId caller : callers[order[i]]) {
      if (--callees_left[caller] == 0) order.push_back(caller);
    }
  }
  if (order.size() != count) fail("a function calls itself, directly or through others");
  return order;
}

}  // namespace satura
