#include "passes/merge_returns.h"

#include <algorithm>

#include "ir/editor.h"
#include "ir/opaque_types.h"
#include "support/error.h"

namespace satura {

void merge_returns(Module& module, FunctionId id) {
  const Body& old = module.functions[id].body;
  const auto is_return = [&](Value value) { return old[value].op == Op::return_; };
  if (std::ranges::count_if(old.landmarks(), is_return) < 2) return;
  const Type declared = module.functions[id].result;
  const bool has_result = module.types[declared].kind != TypeKind::void_;
  if (has_result && !is_plain_data(module.types, declared))
    fail("cannot merge the returns of a function that returns a resource");

  Editor edit(module, id);
  Value block;
  edit.run([&](Value value) {
    if (value == old.parameters().past()) block = edit.add(Op::block, {}, {});
    if (is_return(value)) {
      edit.add(Op::exit, {}, edit.copy_of.args(old[value]), block.index);
    } else {
      edit.copy_of.copy(value);
    }
    if (value.next() != old.values().past()) return true;
    edit.add(Op::end, {}, {});
    const Value result = has_result ? edit.add(Op::param, declared, {}) : Value();
    edit.add(Op::return_, {}, std::span(&result, has_result ? 1 : 0));
    return true;
  });
}

bool has_costly_returns(const Module& module, const Function& function) {
  constexpr uint32_t kFewReturns = 3;
  if (module.types[function.result].kind != TypeKind::void_ && !is_plain_data(module.types, function.result))
    return false;
  const Body& body = function.body;
  uint32_t returns = 0;
  Value nested_until(0);
  for (const Value value : body.landmarks()) {
    const Op op = body[value].op;
    if (value > nested_until && (op == Op::loop || op == Op::switch_ || op == Op::block))
      nested_until = body.end_of(value);
    if (op != Op::return_) continue;
    if (value < nested_until) return false;
    ++returns;
  }
  return returns > kFewReturns;
}

}  // namespace satura
