#include "passes/dead_code.h"

#include "ir/liveness.h"
#include "passes/cloner.h"
#include "spirv/write/constructs.h"

namespace satura {

void remove_dead_code(Module& module) {
  for (Function& function : module.functions) {
    const Body& old = function.body;
    const Liveness live = find_live(module, old);
    const Constructs constructs(old);
    Body body(old.size());
    Cloner cloner(old, body);
    for (const Value value : old.values()) {
      if (live[value] == 0 && value.index >= function.parameters.size()) continue;
      Inst inst = old[value];
      const HandleRange<Value> params = constructs.params_of(value);
      Values args;
      for (size_t i = 0; i < inst.arg_count; ++i) {
        if (params.empty() || live[params[i]] != 0) args.push_back(cloner(inst.arg(i)));
      }
      if (is_edge_terminator(inst.op)) inst.imm = cloner(inst.link()).index;
      cloner.bind(value, body.add(inst, args));
    }
    function.body = std::move(body);
  }
}

}  // namespace satura
