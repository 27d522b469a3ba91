#include "analysis/guards.h"

#include <algorithm>

#include "ir/regions.h"

namespace satura {
namespace {

struct State {
  size_t reach = SIZE_MAX;  // The depth of the outermost construct that its code leaves; 0 for the function.
};

}  // namespace

Table<Value, Value> find_guards(const Module& module, const Body& body) {
  Table<Value, Value> guards(body.size());
  OpenConstructs<State> open;
  Value guard;
  auto next = guards.begin();
  const auto reach_out_to = [&](size_t depth) {
    open.innermost().reach = std::min(open.innermost().reach, depth);
  };
  for (const Value value : body.landmarks()) {
    const Inst& inst = body[value];
    next = std::fill_n(next, guards.begin() + value.index + 1 - next, guard);
    if (has(inst.op, kOpens)) {
      open.open(guard = value);
    } else if (has(inst.op, kArm)) {
      guards[value] = guards[open.innermost().opener];
      guard = value;
    } else if (inst.op == Op::end) {
      const auto closed = open.close();
      guards[value] = guards[closed.opener];
      guard = closed.reach <= open.depth() ? value : guards[value];
      reach_out_to(closed.reach);
    } else if (inst.op == Op::exit) {
      reach_out_to(open.depth_of(inst.link()));
    } else if (inst.op == Op::return_ || module.declared_effects(inst).has(effect::kEndsInvocation)) {
      reach_out_to(0);
      guard = value;
    }
  }
  return guards;
}

}  // namespace satura
